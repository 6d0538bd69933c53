"""Viterbi and forward-backward over pairs of labels, within a beam.

A sentence is laid out as mark, mark, its words, mark. At position t the state (j, k) pairs the
j-th candidate of position t - 1 with the k-th of t. Scores are probabilities, rescaled at each
position so that the best is 1; a state outside the beam has the score 0.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.models.tnt.candidates import MOST_CANDIDATES
from chunkstudio.models.tnt.transitions import TransitionTables


class Emissions(NamedTuple):
    """Each word type's labels and P(word | label) up to a factor. The last row is the mark's."""

    starts: Longs
    labels: Ints
    weights: Doubles


@kernel
def best_labels(
    words: Ints, offsets: Ints, emit: Emissions, move: TransitionTables, beam: float, out: Ints
) -> None:
    """Write the likeliest labels of the sentences between `offsets` into `out` (tokens,)."""
    size = len(move.short)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        first, count, cells, scores = _forward(words[start:stop], emit, move, beam, True)
        t = len(first) - 1
        j = k = 0
        for candidate in range(count[t - 1]):
            if scores[cells[t] + candidate] > scores[cells[t] + j]:
                j = candidate
        while t > 2:
            b, c = emit.labels[first[t - 1] + j], emit.labels[first[t] + k]
            out[start + t - 3] = b
            best, best_i = 0.0, 0
            for i in range(count[t - 2]):
                score = scores[cells[t - 1] + i * count[t - 1] + j]
                if score > 0:
                    context = emit.labels[first[t - 2] + i] * size + b
                    chance = move.short[b, c]
                    for e in range(move.context_starts[context], move.context_starts[context + 1]):
                        if move.labels[e] == c:
                            chance += move.weights[e]
                    if score * chance > best:
                        best, best_i = score * chance, i
            t, j, k = t - 1, best_i, j


@kernel
def add_posteriors(
    words: Ints, offsets: Ints, emit: Emissions, move: TransitionTables, beam: float, out: Floats
) -> None:
    """Add P(label | sentence) for the sentences between `offsets` to `out` (tokens, labels)."""
    size = len(move.short)
    ahead, here = np.empty(MOST_CANDIDATES**2), np.empty(MOST_CANDIDATES**2)
    onward = np.zeros(size)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        first, count, cells, scores = _forward(words[start:stop], emit, move, beam, False)
        for j in range(count[-2]):
            ahead[j] = 1.0
        # backward(a, b) = the sum over c of P(c | a, b) emission(c) backward(b, c)
        for t in range(len(first) - 1, 2, -1):
            total = 0.0
            for j in range(count[t - 1]):
                b = emit.labels[first[t - 1] + j]
                shared = 0.0
                for k in range(count[t]):
                    c = emit.labels[first[t] + k]
                    onward[c] = emit.weights[first[t] + k] * ahead[j * count[t] + k]
                    shared += move.short[b, c] * onward[c]
                for i in range(count[t - 2]):
                    state = i * count[t - 1] + j
                    here[state] = 0.0
                    if scores[cells[t - 1] + state] > 0:
                        context = emit.labels[first[t - 2] + i] * size + b
                        here[state] = shared + _row_product(move, context, onward)
                        total += here[state] * scores[cells[t - 1] + state]
            for k in range(count[t]):
                onward[emit.labels[first[t] + k]] = 0.0
            for state in range(count[t - 2] * count[t - 1]):
                ahead[state] = here[state] / total
                b = emit.labels[first[t - 1] + state % count[t - 1]]
                out[start + t - 3, b] += ahead[state] * scores[cells[t - 1] + state]


@kernel
def _row_product(move: TransitionTables, context: int, values: Doubles) -> float:
    """The context's trigram weights times `values` (labels + 1,)."""
    total = 0.0
    for e in range(move.context_starts[context], move.context_starts[context + 1]):
        total += move.weights[e] * values[move.labels[e]]
    return total


@kernel
def _lay_out(words: Ints, emit: Emissions) -> tuple[Longs, Longs, Longs]:
    """For each position, its first candidate, how many it has, and its first cell of scores."""
    length = len(words) + 3
    first, count = np.empty(length, dtype=np.int64), np.empty(length, dtype=np.int64)
    cells = np.zeros(length + 1, dtype=np.int64)
    for t in range(length):
        word = words[t - 2] if 2 <= t < length - 1 else len(emit.starts) - 2
        first[t], count[t] = emit.starts[word], emit.starts[word + 1] - emit.starts[word]
        cells[t + 1] = cells[t] + count[t] * count[max(t - 1, 0)]
    return first, count, cells


@kernel
def _forward(
    words: Ints, emit: Emissions, move: TransitionTables, beam: float, best_only: bool
) -> tuple[Longs, Longs, Longs, Floats]:
    """The layout of one sentence, and each state's best path or the sum of its paths.

    Indexes are unsigned, which spares numba a test of their sign and nearly halves the time.
    """
    first, count, cells = _lay_out(words, emit)
    scores = np.zeros(cells[-1], dtype=np.float32)
    scores[cells[1]] = 1.0
    size = len(move.short)
    reach = np.zeros(size)
    # forward(b, c) = emission(c) times the best, or the sum, over a of forward(a, b) P(c | a, b)
    for t in range(2, len(first)):
        befores = emit.labels[first[t - 2] : first[t - 2] + count[t - 2]]
        labels = emit.labels[first[t] : first[t] + count[t]]
        emitted = emit.weights[first[t] : first[t] + count[t]]
        old = scores[cells[t - 1] : cells[t]].reshape(count[t - 2], count[t - 1])
        new = scores[cells[t] : cells[t + 1]]
        top = 0.0
        for j in range(count[t - 1]):
            b = np.uint32(emit.labels[first[t - 1] + j])
            mass = 0.0
            for i in range(len(befores)):
                mass = max(mass, old[i, j]) if best_only else mass + old[i, j]
            if mass == 0:
                continue
            for c in labels:
                reach[np.uint32(c)] = 0.0
            for i in range(len(befores)):
                score, context = old[i, j], np.uint32(befores[i] * size + b)
                # No trigram can lift this state above the best one's backed-off path.
                if score == 0 or (best_only and score * move.boosts[context] < mass):
                    continue
                start, stop = move.context_starts[context], move.context_starts[context + 1]
                for e in range(np.uint64(start), np.uint64(stop)):
                    c = np.uint32(move.labels[e])
                    if best_only:
                        reach[c] = max(reach[c], score * (move.short[b, c] + move.weights[e]))
                    else:
                        reach[c] += score * move.weights[e]
            for k in range(len(labels)):
                c = np.uint32(labels[k])
                backed_off = mass * move.short[b, c]
                path = max(reach[c], backed_off) if best_only else reach[c] + backed_off
                path *= emitted[k]
                new[j * len(labels) + k] = path
                top = max(top, path)
        for cell in range(len(new)):
            new[cell] = new[cell] / top if new[cell] * beam >= top else 0.0
    return first, count, cells, scores

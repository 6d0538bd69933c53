"""The compiled loops of a CRF with hundreds of states, in time linear in their number.

The S states lie in four blocks: a chunk's last word, its only word (with O, or tags), its first
word and its inner words. All but the second have the same L types in the same order. So the
states that close a chunk are adjacent, as are those that open one, and a step inside a chunk is
exact at the cost of four products of length L. A step between chunks would cost S squared, and is
taken from the likely states alone, but to every state. T is the length of a sentence.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.models.crf.lattice import AdaGrad, Text

_ZERO, _ONE = np.float32(0), np.float32(1)
_LOWEST_SCORE = np.float32(-25)
# No share is smaller, so some path always survives and no product is subnormal, which is slow.
_FLOOR = np.float32(1e-15)
_LEAST_GRADIENT = np.float32(2e-3)
# In training, the likely states share out the mass of the others, less this part. With none held
# back, nothing lowers the many states just outside the beam. With all, rare ones are learned late.
_WITHHELD = np.float32(0.3)
# As literals, each would have `_forward` compiled anew.
_SUMMED, _BEST_ONLY = np.bool_(False), np.bool_(True)

_fast = kernel(fastmath=True, error_model="numpy")


class WideChain(NamedTuple):
    """The parameters. A factor is exp(weight), or 0 for what is not allowed."""

    starts: Longs  # The three arrays of `SparseWeights`.
    columns: Ints
    weights: Floats
    transitions: Floats  # (S, S) factors, from row to column
    arrivals: Floats  # (S, S) the same, from column to row
    inside: Floats  # (2, 2, L) the same, from a first or inner word to a last or inner one


class Beam(NamedTuple):
    """The likely states of a token: at most `size`, each with over `least_share` of its mass."""

    size: int
    least_share: float


class _Likely(NamedTuple):
    """The likely states of each token."""

    counts: Ints  # (T,)
    states: Ints  # (T, beam size)
    shares: Floats  # (T, beam size): P(state at t)
    # P(i at t, then j) = behind[t, i] * transitions[i, j] * ahead[t + 1, j], by places in `states`.
    behind: Floats
    ahead: Floats


@_fast
def _exp(score: np.float32) -> np.float32:
    """exp(score) to four digits from -25 to 0. Unlike the library's, it runs on whole vectors."""
    x = score * np.float32(1 / 64)
    power = np.float32(1 / 24) + x * (np.float32(1 / 120) + x * np.float32(1 / 720))
    power = _ONE + x * (_ONE + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * power)))
    for _ in range(6):
        power *= power
    return power


@_fast
def _total(shares: Floats) -> np.float32:
    total = _ZERO
    for j in range(len(shares)):
        total += shares[j]
    return total


@_fast
def _largest(values: Floats) -> np.float32:
    """Compares them as integers, whose maximum runs on whole vectors."""
    top = np.int32(-(2**31))
    for j in range(len(values)):
        bits = np.float32(values[j]).view(np.int32)
        # Flipping all but the sign puts negative numbers in order, and undoes itself.
        top = max(top, np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF)))
    return np.int32(top ^ ((top >> 31) & 0x7FFFFFFF)).view(np.float32)


@_fast
def _place_of_largest(shares: Floats) -> int:
    largest = _largest(shares)
    for j in range(len(shares)):
        if shares[j] == largest:
            return j
    return 0


@_fast
def _normalise(shares: Floats) -> None:
    scale = _ONE / _total(shares)
    for j in range(len(shares)):
        shares[j] = max(shares[j] * scale, _FLOOR)


@_fast
def _choose(shares: Floats, beam: Beam, chosen: Ints) -> int:
    """Write the places of the largest `shares` in order, and give their number."""
    least = np.float32(beam.least_share)
    while True:
        count = np.int32(0)
        for j in range(len(shares)):
            count = np.int32(count + (shares[j] > least))
        if count <= beam.size or least > _ONE:
            break
        least *= np.float32(2)
    if count == 0:
        # The shares are level, and any of the largest will do.
        chosen[0] = _place_of_largest(shares)
        return 1
    place = 0
    for j in range(len(shares)):
        if shares[j] > least:
            chosen[place] = j
            place += 1
            if place == min(count, beam.size):
                break
    return place


@_fast
def _emissions(chain: WideChain, active: Ints, scale: float) -> Floats:
    """(T, S): exp(score) of each state at each token, relative to the token's best."""
    starts, columns, weights = chain.starts, chain.columns, chain.weights
    width = len(chain.transitions)
    emissions = np.zeros((len(active), width), dtype=np.float32)
    for t in range(len(active)):
        scores = emissions[t]
        for row in active[t]:
            if row < 0:
                break
            start, stop = starts[row], starts[row + 1]
            # Unsigned places spare numba its test for negative ones, which prevents vectors.
            if stop - start == width:
                for j in range(width):
                    scores[j] += weights[np.uint64(start + j)]
            else:
                for entry in range(np.uint64(start), np.uint64(stop)):
                    scores[np.uint32(columns[entry])] += weights[entry]
        best = _largest(scores)
        for j in range(width):
            scores[j] = _exp(max((scores[j] - best) * np.float32(scale), _LOWEST_SCORE))
    return emissions


@_fast
def _weighed(emissions: Floats, evidence: Floats, observations: Ints) -> Floats:
    """The emissions (T, S) times the evidence of the given labels."""
    weighed = np.empty_like(emissions)
    for t in range(len(emissions)):
        factors = evidence[observations[t]]
        for j in range(emissions.shape[1]):
            weighed[t, j] = emissions[t, j] * factors[j]
    return weighed


@_fast
def _new_likely(length: int, size: int) -> _Likely:
    return _Likely(
        np.empty(length, dtype=np.int32),
        np.empty((length, size), dtype=np.int32),
        np.empty((length, size), dtype=np.float32),
        np.empty((length, size), dtype=np.float32),
        np.empty((length, size), dtype=np.float32),
    )


@_fast
def _forward(
    chain: WideChain, emissions: Floats, beam: Beam, best_only: np.bool_
) -> tuple[Floats, _Likely]:
    """Each state's share (T, S) of the paths up to it, which are summed unless `best_only`.

    Also gives the likely states, with only their `counts` and `states` filled in.
    """
    length, width = emissions.shape
    transitions, inside, types = chain.transitions, chain.inside, chain.inside.shape[2]
    first, inner = width - 2 * types, width - types
    alpha = np.zeros((length, width), dtype=np.float32)
    likely = _new_likely(length, beam.size)
    for j in range(types, inner):
        alpha[0, j] = _ONE
    for t in range(length):
        here = alpha[t]
        for j in range(width):
            here[j] *= emissions[t, j]
        # The states that a sentence cannot start or end with must not crowd out the others.
        start, stop = (types, inner) if t == 0 else (0, width)
        stop = first if t == length - 1 else stop
        here[stop:] = _ZERO
        _normalise(here[start:stop])
        likely.counts[t] = count = _choose(here, beam, likely.states[t])
        if t == length - 1:
            break
        opening = alpha[t + 1, types:inner]
        for i in likely.states[t, :count]:
            if i >= first:
                break
            share, factors = here[i], transitions[i, types:inner]
            for j in range(len(opening)):
                path = share * factors[j]
                opening[j] = max(opening[j], path) if best_only else opening[j] + path
        firsts, inners = here[first:inner], here[inner:]
        for goes_on in range(2):
            reached = alpha[t + 1, goes_on * inner :]
            for j in range(types):
                one, other = firsts[j] * inside[0, goes_on, j], inners[j] * inside[1, goes_on, j]
                reached[j] = max(one, other) if best_only else one + other
    return alpha, likely


@_fast
def _expected(chain: WideChain, emissions: Floats, beam: Beam) -> _Likely:
    """Forward, and then backward through the likely states alone."""
    alpha, likely = _forward(chain, emissions, beam, _SUMMED)
    counts, states, shares, behind, ahead = likely
    transitions, last = chain.transitions, len(emissions) - 1
    for t in range(last, -1, -1):
        total = onward = kept = _ZERO
        for place in range(counts[t]):
            i, beta = states[t, place], _FLOOR
            for after in range(counts[t + 1] if t < last else 0):
                beta += transitions[i, np.uint32(states[t + 1, after])] * ahead[t + 1, after]
            shares[t, place], ahead[t, place] = alpha[t, i] * beta, emissions[t, i] * beta
            total += shares[t, place]
            onward += ahead[t, place]
            kept += alpha[t, i]
        total /= _ONE - _WITHHELD * (_ONE - kept)
        for place in range(counts[t]):
            shares[t, place] /= total
            ahead[t, place] /= onward
            behind[t, place] = alpha[t, states[t, place]] / total
    return likely


@_fast
def _known(chain: WideChain, path: Ints) -> _Likely:
    """The states of `path`, each as certain."""
    known = _new_likely(len(path), 1)
    for t in range(len(path)):
        known.counts[t], known.states[t, 0] = 1, path[t]
        known.shares[t, 0] = known.behind[t, 0] = _ONE
        known.ahead[t, 0] = _ONE / chain.transitions[path[t - 1], path[t]] if t else _ONE
    return known


@_fast
def _marginals(chain: WideChain, emissions: Floats, beam: Beam) -> Floats:
    """(T, S): P(state at t). Unlike `_expected`, it goes back to every state."""
    shares, _ = _forward(chain, emissions, beam, _SUMMED)
    length, width = emissions.shape
    inside, types = chain.inside, chain.inside.shape[2]
    first, inner = width - 2 * types, width - types
    chosen = np.empty(beam.size, dtype=np.int32)
    beta = np.empty(width, dtype=np.float32)
    for t in range(length - 2, -1, -1):
        # beta[i] = sum over j of transitions[i, j] * ahead[j], where ahead = emissions * next beta.
        ahead = emissions[t + 1]
        if t == length - 2:
            ahead[first:] = _ZERO
        _normalise(ahead)
        beta[:first] = _ZERO
        for j in chosen[: _choose(shares[t + 1, types:inner], beam, chosen)]:
            share, factors = ahead[types + j], chain.arrivals[types + j]
            for i in range(first):
                beta[i] += share * factors[i]
        inners = ahead[inner:]
        for is_inner in range(2):
            left = beta[first + is_inner * types :]
            for i in range(types):
                left[i] = inside[is_inner, 0, i] * ahead[i] + inside[is_inner, 1, i] * inners[i]
        for i in range(width):
            shares[t, i] *= beta[i]
            emissions[t, i] *= beta[i]
        _normalise(shares[t])
    return shares


@_fast
def _step_weights(
    chain: WideChain, optimiser: AdaGrad, active: Ints, wanted: _Likely, expected: _Likely
) -> None:
    """Move the weights of each token's features towards the `wanted` states, from the others."""
    starts, columns, weights = chain.starts, chain.columns, chain.weights
    squares, rate = optimiser.weight_squares, np.float32(optimiser.rate)
    width = len(chain.transitions)
    gradient = np.zeros(width, dtype=np.float32)
    moved = np.empty(wanted.states.shape[1] + expected.states.shape[1], dtype=np.int32)
    for t in range(len(active)):
        count = 0
        for likely, sign in ((wanted, _ONE), (expected, -_ONE)):
            for place in range(likely.counts[t]):
                moved[count] = j = likely.states[t, place]
                count += gradient[j] == _ZERO
                gradient[j] += sign * likely.shares[t, place]
        size = _ZERO
        for place in range(count):
            size += abs(gradient[moved[place]])
        for row in active[t]:
            if row < 0 or size < _LEAST_GRADIENT:
                break
            start, entries = starts[row], starts[row + 1] - starts[row]
            is_full = entries == width
            for place in range(count if is_full else entries):
                entry = start + (moved[place] if is_full else place)
                slope = gradient[moved[place] if is_full else columns[entry]]
                if slope != _ZERO:
                    squares[entry] += slope * slope
                    weights[entry] += rate * slope / np.sqrt(squares[entry])
        for place in range(count):
            gradient[moved[place]] = _ZERO


@_fast
def _add_pairs(likely: _Likely, sign: np.float32, pairs: Floats) -> None:
    """Add sign * P(i then j) / transitions[i, j] to `pairs` (S, S), for likely i and j."""
    for t in range(1, len(likely.counts)):
        for before in range(likely.counts[t - 1]):
            i, share = likely.states[t - 1, before], sign * likely.behind[t - 1, before]
            for place in range(likely.counts[t]):
                pairs[i, likely.states[t, place]] += share * likely.ahead[t, place]


@_fast
def _step_transitions(chain: WideChain, optimiser: AdaGrad, likely: _Likely, pairs: Floats) -> None:
    """Move the transitions between likely states along the gradient in `pairs`, and clear that."""
    transitions, types = chain.transitions, chain.inside.shape[2]
    squares, rate = optimiser.transition_squares, np.float32(optimiser.rate)
    first, inner = len(pairs) - 2 * types, len(pairs) - types
    for t in range(1, len(likely.counts)):
        for before in range(likely.counts[t - 1]):
            i = likely.states[t - 1, before]
            for place in range(likely.counts[t]):
                j = likely.states[t, place]
                slope = pairs[i, j] * transitions[i, j]
                pairs[i, j] = _ZERO
                if abs(slope) > _LEAST_GRADIENT:
                    squares[i, j] += slope * slope
                    transitions[i, j] *= np.exp(rate * slope / np.sqrt(squares[i, j]))
                    chain.arrivals[j, i] = transitions[i, j]
                    if i >= first:
                        is_inner, goes_on = int(i >= inner), int(j >= inner)
                        chain.inside[is_inner, goes_on, j - goes_on * inner] = transitions[i, j]


@_fast
def learn(
    chain: WideChain,
    text: Text,
    sentences: Ints,
    active: Ints,
    optimiser: AdaGrad,
    beam: Beam,
    pairs: Floats,
    counts: Doubles,
) -> None:
    """As `lattice.learn`, given the sentences' `active` features and `pairs` (S, S) of zeros."""
    handicap = np.float32(1 - np.exp(-optimiser.margin))
    for sentence in sentences:
        start, stop = text.offsets[sentence], text.offsets[sentence + 1]
        features, active = active[: stop - start], active[stop - start :]
        observations = text.observations[start:stop]
        emissions = _emissions(chain, features, 1 / (1 - optimiser.dropout))
        if text.is_trusted:
            wanted = _known(chain, observations)
            for t in range(stop - start):
                emissions[t, observations[t]] *= _ONE - handicap
        else:
            wanted = _expected(chain, _weighed(emissions, text.evidence, observations), beam)
        for t in range(stop - start):
            for place in range(wanted.counts[t]):
                counts[observations[t], wanted.states[t, place]] += wanted.shares[t, place]
        expected = _expected(chain, emissions, beam)
        _step_weights(chain, optimiser, features, wanted, expected)
        _add_pairs(wanted, _ONE, pairs)
        _add_pairs(expected, -_ONE, pairs)
        _step_transitions(chain, optimiser, wanted, pairs)
        _step_transitions(chain, optimiser, expected, pairs)


@_fast
def fill_marginals(
    chain: WideChain,
    offsets: Ints,
    sentences: Ints,
    active: Ints,
    beam: Beam,
    label_ids: Ints,
    out: Floats,
) -> None:
    """Add P(label | words) to `out` (tokens, labels). `label_ids` has each state's label."""
    for sentence in sentences:
        start, stop = offsets[sentence], offsets[sentence + 1]
        features, active = active[: stop - start], active[stop - start :]
        emissions = _emissions(chain, features, 1.0)
        shares = _marginals(chain, emissions, beam)
        for t in range(stop - start):
            by_label = out[start + t]
            for j in range(len(label_ids)):
                by_label[np.uint32(label_ids[j])] += shares[t, j]


@_fast
def fill_best_paths(
    chain: WideChain, text: Text, sentences: Ints, active: Ints, beam: Beam, path: Ints
) -> None:
    """Write the likeliest sequence of states to the sentences' places in `path` (tokens,)."""
    for sentence in sentences:
        start, stop = text.offsets[sentence], text.offsets[sentence + 1]
        features, active = active[: stop - start], active[stop - start :]
        emissions = _emissions(chain, features, 1.0)
        weighed = _weighed(emissions, text.evidence, text.observations[start:stop])
        best, _ = _forward(chain, weighed, beam, _BEST_ONLY)
        path[stop - 1] = _place_of_largest(best[stop - start - 1])
        for token in range(stop - 1, start, -1):
            sources, factors = best[token - 1 - start], chain.arrivals[path[token]]
            for i in range(len(sources)):
                sources[i] *= factors[i]
            path[token - 1] = _place_of_largest(sources)

"""The compiled loops of the CRF: scores, forward-backward, Viterbi and the AdaGrad step.

Shapes are written with T for the tokens of a sentence and W for the padded number of states.
"""

from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Doubles, Floats, Ints
from chunkstudio.base.jit import kernel

_ZERO, _ONE = np.float32(0), np.float32(1)
# A state with a smaller share of the forward mass is dropped. Most are, which saves most work.
_BEAM = np.float32(1e-7)
# No score counts as further below the best than this, so that some path always survives.
_LOWEST_SCORE = np.float32(-25)
# A token that is labelled this well already moves no weights.
_LEAST_GRADIENT = np.float32(2e-3)
_TOKENS_PER_TRANSITION_STEP = 200

_fast = kernel(fastmath=True, error_model="numpy")


class Chain(NamedTuple):
    """The parameters. A factor is exp(weight), or 0 for what is not allowed and for padding."""

    weights: Floats  # (features, W)
    transitions: Floats  # (W, W) factors, from row to column
    opens: Floats  # (W,) factors for a sentence's first state
    closes: Floats  # (W,) and for its last


class Text(NamedTuple):
    """Sentences as features, and what their given labels say of the true ones."""

    rows: Ints  # (templates, tokens), negative for a feature with no weights
    offsets: Ints  # (sentences + 1,)
    observations: Ints  # (tokens,) rows of `evidence`
    evidence: Floats  # (observations, W): P(observation | state)
    is_trusted: bool = False  # whether each observation is the true state itself


class AdaGrad(NamedTuple):
    """The state of the optimiser."""

    weight_squares: Floats  # (features, W) sums of squared gradients
    transition_squares: Floats  # (W, W)
    rate: float
    dropout: float
    # How far, in score, the right state should lead the others.
    margin: float


@_fast
def _draw_features(rows: Ints, start: int, stop: int, dropout: float, seed: int) -> Ints:
    """(T, templates + 1): each token's rows that survive dropout, ended by a negative number."""
    active = np.empty((stop - start, len(rows) + 1), dtype=np.int32)
    threshold = int(dropout * 0x10000)
    for token in range(start, stop):
        count = 0
        state = (seed + token) * 0x2545F4914F6CDD1D
        for template in range(len(rows)):
            # A linear congruential generator, and no branch: half of them would be mispredicted.
            state = state * 6364136223846793005 + 1442695040888963407
            row = rows[template, token]
            active[token - start, count] = row
            count += (row >= 0) & (((state >> 48) & 0xFFFF) >= threshold)
        active[token - start, count] = -1
    return active


@_fast
def draw_batch(text: Text, sentences: Ints, dropout: float, seed: int) -> Ints:
    """What `_draw_features` gives for each of the sentences, one below the other."""
    count = 0
    for sentence in sentences:
        count += text.offsets[sentence + 1] - text.offsets[sentence]
    active = np.empty((count, len(text.rows) + 1), dtype=np.int32)
    place = 0
    for sentence in sentences:
        start, stop = text.offsets[sentence], text.offsets[sentence + 1]
        for drawn in _draw_features(text.rows, start, stop, dropout, seed):
            for template in range(len(drawn)):
                active[place, template] = drawn[template]
            place += 1
    return active


@_fast
def _emissions(chain: Chain, active: Ints, scale: float) -> Floats:
    """(T, W): exp(score) of each state at each token, relative to the token's best."""
    weights = chain.weights
    length, width = len(active), weights.shape[1]
    emissions = np.zeros((length, width), dtype=np.float32)
    for t in range(length):
        for row in active[t]:
            if row < 0:
                break
            for j in range(width):
                emissions[t, j] += weights[row, j]
    for t in range(length):
        best = emissions[t, 0]
        for j in range(width):
            best = max(best, emissions[t, j])
        for j in range(width):
            score = (emissions[t, j] - best) * np.float32(scale)
            emissions[t, j] = np.exp(max(score, _LOWEST_SCORE))
    for j in range(width):
        emissions[0, j] *= chain.opens[j]
        emissions[length - 1, j] *= chain.closes[j]
    return emissions


@_fast
def _weigh(emissions: Floats, text: Text, start: int) -> None:
    """Multiply the evidence of the given labels into the emissions (T, W)."""
    evidence = text.evidence
    for t in range(len(emissions)):
        observation = text.observations[start + t]
        for j in range(emissions.shape[1]):
            emissions[t, j] *= evidence[observation, j]


@_fast
def _forward_backward(emissions: Floats, transitions: Floats, pairs: Floats, sign: float) -> Floats:
    """(T, W): P(state at t). Adds sign * P(i then j) / transitions[i, j] to `pairs` (W, W)."""
    length, width = emissions.shape
    # alpha[t, j] = sum over i of alpha[t - 1, i] * transitions[i, j] * emissions[t, j] * scales[t],
    # where scales[t] makes the row sum to 1.
    alpha = np.zeros((length, width), dtype=np.float32)
    scales = np.empty(length, dtype=np.float32)
    live = np.empty((length, width + 1), dtype=np.int32)
    live_counts = np.empty(length, dtype=np.int32)
    for j in range(width):
        alpha[0, j] = _ONE
    for t in range(length):
        total = _ZERO
        for j in range(width):
            alpha[t, j] *= emissions[t, j]
            total += alpha[t, j]
        scales[t] = scale = _ONE / total
        for j in range(width):
            share = alpha[t, j] * scale
            alpha[t, j] = share if share > _BEAM else _ZERO
        count = 0
        for j in range(width):
            live[t, count] = j
            count += alpha[t, j] > _ZERO
        live_counts[t] = count
        for place in range(count if t + 1 < length else 0):
            i = live[t, place]
            share = alpha[t, i]
            for j in range(width):
                alpha[t + 1, j] += share * transitions[i, j]

    # beta[t, i] = sum over j of transitions[i, j] * ahead[j],
    # where ahead[j] = emissions[t + 1, j] * beta[t + 1, j] * scales[t + 1].
    beta = np.empty(width, dtype=np.float32)
    ahead = np.empty(width, dtype=np.float32)
    for j in range(width):
        beta[j] = alpha[length - 1, j] > _ZERO
    for t in range(length - 2, -1, -1):
        scale = scales[t + 1]
        for j in range(width):
            ahead[j] = emissions[t + 1, j] * beta[j] * scale
            beta[j] = _ZERO
        for place in range(live_counts[t]):
            i = live[t, place]
            share = np.float32(sign) * alpha[t, i]
            total = _ZERO
            for j in range(width):
                total += transitions[i, j] * ahead[j]
                pairs[i, j] += share * ahead[j]
            beta[i] = total
            alpha[t, i] *= total
    return alpha


@_fast
def _step_weights(weights: Floats, optimiser: AdaGrad, active: Ints, gradient: Floats) -> None:
    """Move the weights of each token's features along its `gradient` (T, W)."""
    squares, rate = optimiser.weight_squares, np.float32(optimiser.rate)
    length, width = gradient.shape
    for t in range(length):
        size = _ZERO
        for j in range(width):
            size += abs(gradient[t, j])
        if size < _LEAST_GRADIENT:
            continue
        for row in active[t]:
            if row < 0:
                break
            for j in range(width):
                square = squares[row, j] + gradient[t, j] * gradient[t, j]
                squares[row, j] = square
                weights[row, j] += rate * gradient[t, j] / np.sqrt(square)


@_fast
def _step_transitions(transitions: Floats, optimiser: AdaGrad, pairs: Floats) -> None:
    """Move the transitions along the gradient gathered in `pairs` (W, W), and clear that."""
    squares, rate = optimiser.transition_squares, np.float32(optimiser.rate)
    for i in range(len(pairs)):
        for j in range(len(pairs)):
            gradient = pairs[i, j] * transitions[i, j]
            pairs[i, j] = _ZERO
            if gradient != _ZERO:
                squares[i, j] += gradient * gradient
                transitions[i, j] *= np.exp(rate * gradient / np.sqrt(squares[i, j]))


@_fast
def learn(
    chain: Chain, text: Text, sentences: Ints, optimiser: AdaGrad, seed: int, counts: Doubles
) -> None:
    """Raise log P(observations | words), a sentence at a time.

    The gradient is what is expected given the observations, less what is expected without them.
    The former is also added to `counts` (observations, W), from which a channel is estimated.
    """
    width = len(chain.transitions)
    pairs = np.zeros((width, width), dtype=np.float32)
    handicap = np.float32(1 - np.exp(-optimiser.margin))
    waiting = 0
    for sentence in sentences:
        start, stop = text.offsets[sentence], text.offsets[sentence + 1]
        active = _draw_features(text.rows, start, stop, optimiser.dropout, seed)
        emissions = _emissions(chain, active, 1 / (1 - optimiser.dropout))
        weighed = emissions.copy()
        _weigh(weighed, text, start)
        gradient = _forward_backward(weighed, chain.transitions, pairs, 1.0)
        # The right states run with a handicap, so that learning goes on until they win clearly.
        for t in range(stop - start):
            for j in range(width):
                emissions[t, j] *= _ONE - handicap * gradient[t, j]
        expected = _forward_backward(emissions, chain.transitions, pairs, -1.0)
        for t in range(stop - start):
            observation = text.observations[start + t]
            for j in range(width):
                counts[observation, j] += gradient[t, j]
                gradient[t, j] -= expected[t, j]
        _step_weights(chain.weights, optimiser, active, gradient)
        waiting += stop - start
        if waiting >= _TOKENS_PER_TRANSITION_STEP or sentence == sentences[-1]:
            _step_transitions(chain.transitions, optimiser, pairs)
            waiting = 0


@_fast
def fill_marginals(chain: Chain, text: Text, sentences: Ints, marginals: Floats) -> None:
    """Write P(state | words, observations) to the sentences' rows of `marginals` (tokens, W)."""
    width = len(chain.transitions)
    unused_pairs = np.zeros((width, width), dtype=np.float32)
    for sentence in sentences:
        start, stop = text.offsets[sentence], text.offsets[sentence + 1]
        emissions = _emissions(chain, _draw_features(text.rows, start, stop, 0.0, 0), 1.0)
        _weigh(emissions, text, start)
        found = _forward_backward(emissions, chain.transitions, unused_pairs, 0.0)
        for t in range(stop - start):
            for j in range(width):
                marginals[start + t, j] = found[t, j]


@_fast
def fill_best_paths(chain: Chain, text: Text, sentences: Ints, path: Ints) -> None:
    """Write the likeliest sequence of states to the sentences' places in `path` (tokens,)."""
    transitions = chain.transitions
    width = len(transitions)
    for sentence in sentences:
        start, stop = text.offsets[sentence], text.offsets[sentence + 1]
        best = _emissions(chain, _draw_features(text.rows, start, stop, 0.0, 0), 1.0)
        _weigh(best, text, start)
        # best[t, j] = max over i of best[t - 1, i] * transitions[i, j] * emissions[t, j], scaled.
        sources = np.zeros((stop - start, width), dtype=np.int32)
        reach = np.empty(width, dtype=np.float32)
        for t in range(1, stop - start):
            scale = _ONE / best[t - 1].max()
            reach[:] = _ZERO
            for i in range(width):
                share = best[t - 1, i] * scale
                for j in range(width if share > _BEAM else 0):
                    if share * transitions[i, j] > reach[j]:
                        reach[j] = share * transitions[i, j]
                        sources[t, j] = i
            for j in range(width):
                best[t, j] *= reach[j]
        path[stop - 1] = best[stop - start - 1].argmax()
        for token in range(stop - 1, start, -1):
            path[token - 1] = sources[token - start, path[token]]

"""Chains of hidden topics. A transition matrix has a last row and column for the text's edge."""

from collections.abc import Iterator, Sequence

import numpy as np

# In training, a text's topics are inferred from the counts of the other folds' texts. With its own
# words counted, every sentence would stay in whatever topic it started in.
FOLDS = 8


def _scaled(log_emissions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    peaks = log_emissions.max(-1, keepdims=True)
    return np.exp(log_emissions - peaks), peaks[..., 0]


def _forward(
    transitions: np.ndarray, emissions: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """At each sentence, the state's distribution so far and the probability of that step."""
    prior = transitions[-1, :-1]
    for step in np.moveaxis(emissions, -2, 0):
        joint = prior * step
        total = joint.sum(-1, keepdims=True)
        joint /= total
        yield joint, total[..., 0]
        prior = joint @ transitions[:-1, :-1]


def log_likelihood(transitions: np.ndarray, log_emissions: np.ndarray) -> np.ndarray:
    """log_emissions: By order, place and state."""
    emissions, peaks = _scaled(log_emissions)
    states, totals = zip(*_forward(transitions, emissions), strict=True)
    return np.asarray(
        peaks.sum(-1) + np.log(totals).sum(0) + np.log(states[-1] @ transitions[:-1, -1])
    )


def posteriors(transitions: np.ndarray, log_emissions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For one text, each sentence's distribution over states, and the expected transitions."""
    states = np.array([state for state, _ in _forward(transitions, _scaled(log_emissions)[0])])
    counts = np.zeros_like(transitions)
    states[-1] *= transitions[:-1, -1] / (states[-1] @ transitions[:-1, -1])
    for t in reversed(range(len(states) - 1)):
        steps = states[t][:, None] * transitions[:-1, :-1]
        steps *= states[t + 1] / steps.sum(0)
        counts[:-1, :-1] += steps
        states[t] = steps.sum(1)
    counts[-1, :-1], counts[:-1, -1] = states[0], states[-1]
    return states, counts


def best_path(transitions: np.ndarray, log_emissions: np.ndarray) -> np.ndarray:
    """The Viterbi states of one text."""
    logs = np.log(transitions)
    scores = [logs[-1, :-1] + log_emissions[0]]
    for step in log_emissions[1:]:
        scores.append((scores[-1][:, None] + logs[:-1, :-1]).max(0) + step)
    path = [-1]
    for score in reversed(scores):
        path.append(int((score + logs[:-1, path[-1]]).argmax()))
    return np.array(path[:0:-1])


def independent_steps(texts: Sequence[np.ndarray]) -> np.ndarray:
    """The expected transitions, if each sentence's state is drawn from its own row."""
    path = np.vstack([np.pad(states, ((1, 0), (0, 1))) for states in (*texts, texts[0][:0])])
    path[~path.any(1), -1] = 1
    return np.asarray(path[:-1].T @ path[1:])


def smoothed(counts: np.ndarray, smoothing: float) -> np.ndarray:
    return np.asarray((counts + smoothing) / (counts + smoothing).sum(1, keepdims=True))


def describe_states(
    transitions: np.ndarray, names: np.ndarray, counts: np.ndarray
) -> Iterator[str]:
    """A line for each state. counts: By word and state."""
    shares = (counts + 0.01) / (counts + 0.01).sum(0)
    telling = shares * np.log(shares / shares.mean(1, keepdims=True))
    for state in range(counts.shape[1]):
        top = ", ".join(names[np.argsort(-telling[:, state], kind="stable")[:8]])
        yield (
            f"{state:3} opens {transitions[-1, state]:.2f}, then "
            f"{transitions[state, :-1].argmax():3}: {top}"
        )

"""Linear models of real answers, by least squares: one of the step's inputs alone, and one with two states."""

import numpy as np

from memgp.tasks.episode import Floats
from memgp.tasks.examples.columns import Columns
from memgp.tasks.examples.sequences import Sequences

_MOST_NAMES, _MOST_SEARCHED_STEPS = 20, 5000
# Where the search for the two feedback weights begins, as reflection coefficients: within ±1 the model is stable.
_FIRST_GUESSES = [(first, second) for first in (-0.99, -0.9, -0.5, 0.5) for second in (0.0, 0.5, 0.9)]


def linear_without_state(training: Sequences, held_out: Sequences, columns: Columns) -> Floats:
    known, new = (_features(part, columns)[part.asked] for part in (training, held_out))
    return new @ _weights(known, training)


def linear_with_state(training: Sequences, held_out: Sequences, columns: Columns) -> Floats:
    """An output-error model of order 2. Like a champion, it reads the inputs alone, and never an earlier answer."""
    from scipy.optimize import minimize

    sample = training.first(_MOST_SEARCHED_STEPS)
    sample = sample if len(sample.asked) else training
    features, wanted = _features(sample, columns), sample.answers[sample.asked]

    def error(reflections: Floats) -> float:
        states = _filtered(features, sample, reflections)
        return float(np.mean((states @ _weights(states, sample) - wanted) ** 2)) / columns.spread**2

    start = min(map(np.array, _FIRST_GUESSES), key=error)
    best = minimize(error, start, method="Nelder-Mead", bounds=[(-1, 1)] * 2, options={"maxfev": 120}).x
    known, new = (_filtered(_features(part, columns), part, best) for part in (training, held_out))
    return new @ _weights(known, training)


def _weights(features: Floats, training: Sequences) -> Floats:
    scale = np.abs(features).max(axis=0).clip(min=np.finfo(float).tiny)
    weights: Floats = np.linalg.lstsq(features / scale, training.answers[training.asked], rcond=1e-10)[0] / scale
    return weights


def _features(sequences: Sequences, columns: Columns) -> Floats:
    """A 1, each input's number, and a 0 or 1 for each name."""
    features = [np.ones(len(sequences.inputs))]
    for values, alphabet in zip(sequences.inputs.T, columns.as_in_training.lexicon.alphabets, strict=True):
        codes = [code for code, _ in alphabet.names]
        features.append(np.where(values >= codes[0], 0, values) if codes else values)
        features += [values == code for code in codes[:_MOST_NAMES]]
    return np.column_stack(features)


def _filtered(features: Floats, sequences: Sequences, reflections: Floats) -> Floats:
    """For each asked step: the features, and what the feedback has made of them now and one step ago."""
    from scipy.signal import lfilter

    first, second = reflections
    now, before = np.zeros_like(features), np.zeros_like(features)
    for length in np.unique(sequences.lengths):
        steps = sequences.starts[:-1][sequences.lengths == length, None] + np.arange(length)
        now[steps] = lfilter([1.0], [1.0, first * (1 + second), second], features[steps], axis=1)
        before[steps[:, 1:]] = now[steps[:, :-1]]
    return np.hstack([part[sequences.asked] for part in (features, now, before)])

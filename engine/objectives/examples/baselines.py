"""Simple models to hold a champion against. Each is fitted on the training part, and answers the held-out part."""

from functools import lru_cache

import numpy as np

from memgp.tasks.episode import Floats, Ints
from memgp.tasks.examples.columns import Columns
from memgp.tasks.examples.sequences import Sequences
from memgp.tasks.examples.split import Split

from .linear import linear_with_state, linear_without_state

_MOST_FITTED_STEPS = 100_000
# A column with more values than this is cut into so many ranges.
_MOST_VALUES, _RANGES = 64, 8


@lru_cache(maxsize=1)
def baseline_answers(split: Split, columns: Columns) -> dict[str, Floats]:
    """Each model's answer for each asked step. With no training part, there is only the best constant."""
    held_out = split.held_out
    known = split.training or held_out
    wanted = known.answers[known.asked]
    constant = wanted.mean() if columns.is_real else _commonest(wanted)
    models = {"constant": np.full(len(held_out.asked), constant)}
    if split.training is None:
        return models
    training = known.first(_MOST_FITTED_STEPS)
    if not len(training.asked):
        training = known
    if not columns.is_real:
        return models | {"no_memory": _looked_up(training, held_out, columns)}
    return models | {
        "no_memory": linear_without_state(training, held_out, columns),
        "linear_with_state": linear_with_state(training, held_out, columns),
    }


def _commonest(values: Floats) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])


def _looked_up(training: Sequences, held_out: Sequences, columns: Columns) -> Floats:
    """The commonest answer for the inputs of the step. An input joins the table while that helps in training."""
    classes, wanted = np.unique(training.answers[training.asked], return_inverse=True)
    rows = np.vstack([_last_inputs(training, columns), _last_inputs(held_out, columns)])
    inputs = [_ranks(column, column[: len(wanted)]) for column in rows.T]
    keys = np.zeros(len(rows), np.int64)
    while True:
        finer = [np.unique(keys * (ranks.max() + 1) + ranks, return_inverse=True)[1] for ranks in inputs]
        # All inputs at once are tried too, as some tell nothing alone.
        finer.append(np.unique(np.column_stack(inputs), axis=0, return_inverse=True)[1].ravel())
        best = max([keys, *finer], key=lambda keys: _right_when_left_out(keys, wanted))
        if best is keys:
            answers: Floats = classes[_table(keys, wanted).argmax(axis=1)[keys[len(wanted) :]]]
            return answers
        keys = best


def _last_inputs(sequences: Sequences, columns: Columns) -> Floats:
    """For each asked step. The label of a string goes with its last symbol."""
    steps = sequences.asked
    if columns.strings:
        steps = np.maximum(steps - 1, sequences.starts[sequences.owners(steps)])
    return sequences.inputs[steps]


def _ranks(column: Floats, in_training: Floats) -> Ints:
    edges = np.unique(in_training)
    if len(edges) > _MOST_VALUES:
        edges = np.quantile(in_training, np.linspace(0, 1, _RANGES + 1)[1:-1])
    return np.searchsorted(edges, column)


def _table(keys: Ints, wanted: Ints) -> Floats:
    """The count of each answer for each key. A tie goes to the answer that is commoner in all."""
    table = np.tile(np.bincount(wanted) / (len(wanted) + 1), (keys.max() + 1, 1))
    np.add.at(table, (keys[: len(wanted)], wanted), 1)
    return table


def _right_when_left_out(keys: Ints, wanted: Ints) -> int:
    """How many training answers the table gives rightly, if each is left out of it in turn."""
    table, own_keys = _table(keys, wanted), keys[: len(wanted)]
    second, first = np.partition(np.pad(table, ((0, 0), (1, 0))), -2, axis=1)[:, -2:].T
    own = table[own_keys, wanted]
    return int(np.sum((own == first[own_keys]) & (own - 1 > second[own_keys])))

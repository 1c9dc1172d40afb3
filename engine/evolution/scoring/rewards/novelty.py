"""Where all returns are equal, a program passes a case by reaching an observation."""

import numpy as np

from ...selection.graded import Losses
from .trajectories import Met

# An input with more values than this is cut into so many ranges.
_FEW_VALUES, _RANGES = 32, 8
_MOST_CASES = 300


def unreached(met: Met, inputs: int) -> Losses:
    """By program and observation, 1 where the program never saw it. Of many observations, the rarest are kept."""
    used, places = np.unique(met.places, return_inverse=True)
    seen = [
        rows[:, :inputs] if (rows := met.trajectories[at].rows) is not None else np.zeros((1, inputs)) for at in used
    ]
    rows = np.concatenate(seen)
    for column in rows.T:
        if len(np.unique(column)) > _FEW_VALUES:
            column[:] = np.digitize(column, np.linspace(column.min(), column.max(), _RANGES + 1)[1:-1])
    # Observations are told apart by one number. Should two that differ share it, they only count as one.
    _, observations = np.unique(np.einsum("si,i->s", rows, np.sqrt(np.arange(inputs) + np.pi)), return_inverse=True)
    reached = np.zeros((len(used), observations.max() + 1), bool)
    reached[np.repeat(np.arange(len(used)), list(map(len, seen))), observations] = True
    rarest = np.argsort(reached.sum(axis=0), kind="stable")[:_MOST_CASES]
    by_program = reached[:, rarest][places.reshape(met.places.shape)].any(axis=1)
    losses: Losses = np.ascontiguousarray(~by_program, np.float32)
    return losses

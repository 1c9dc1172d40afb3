"""Simplifying a champion of stored examples: it must keep its answers on them."""

import time

import numpy as np

from memgp.engine.objectives.examples.held_out import outputs_on
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.shrinker import Shrinker
from memgp.tasks.episode import Floats
from memgp.tasks.examples.sequences import Sequences
from memgp.tasks.examples.words import counted

from ..champion import Champion
from ..predicting import as_examples
from ..verifier.verdict import verify
from .outcome import Outcome, shrunk

_FIRST_STEPS = 1000
# Real answers may round differently, by this share of the tolerance.
_ROUNDING = 1e-9


def simplify_on_examples(champion: Champion, exact: bool, seconds: float) -> Outcome:
    """What is held out has no say, so that it still tests the result. A file given to test on counts whole."""
    from .algebra import Algebra  # sympy is slow to load, and only this needs it

    task = as_examples(champion.task)
    sequences = task.split.training or task.split.held_out
    steps = sequences.starts[1:] - 1 if task.columns.strings else sequences.asked
    if not len(steps):
        steps = np.arange(len(sequences.answers))

    def answers(agent: Agent, part: Sequences) -> Floats:
        return outputs_on(agent.compile(task).pruned(), task, part)[steps[steps < len(part.answers)]]

    checks = [(part, answers(champion.agent, part)) for part in (sequences.first(_FIRST_STEPS), sequences)]

    def accept(agent: Agent) -> bool:
        within = _ROUNDING * task.tolerance
        return all(np.allclose(answers(agent, part), kept, 0, within, equal_nan=True) for part, kept in checks)

    deadline = time.monotonic() + seconds
    shrinker = Shrinker(task, accept, Algebra(deadline - seconds / 2).simplify, deadline)
    result = shrunk(champion.agent, shrinker, exact)
    if result == champion.agent or not accept(result):
        unchanged = "The same answers on any input: nothing was removed."
        return Outcome(champion.agent, True, unchanged, verify(champion), shrinker.algebra)
    part = "training answer" if task.split.training else "answer"
    guarantee = f"The same {counted(len(steps), part)} of {task}. On other sequences it may differ."
    return Outcome(result, False, guarantee, verify(champion), shrinker.algebra)

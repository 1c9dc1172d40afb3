"""What a champion does, as a small table or state diagram, read off the steps that it takes."""

from typing import NamedTuple

from memgp.engine.objectives import objective_for
from memgp.tasks import Episode

from .champion import Champion
from .rulebook.by_memory import MemoryRules
from .rulebook.by_state import StateRules
from .rulebook.steps import Steps
from .rulebook.table import Rule


class Rulebook(NamedTuple):
    """`episodes` is how many were read whole. `note` says what the rules leave out, if anything."""

    rules: list[Rule]
    note: str
    episodes: int


def rulebook(champion: Champion, tested: int = 0, counterexample: Episode | None = None) -> Rulebook:
    """The rules, with their mistakes in `tested` episodes of the test and the counterexample.

    A forecast has none, and a program that is written as rules needs none.
    """
    if objective_for(champion.task).continuous or champion.agent.text is not None:
        return Rulebook([], "", 0)
    steps = Steps(champion.agent.compile(champion.task).pruned(), champion.task, tested, counterexample)
    reader = MemoryRules(steps, champion.formulas()) if steps.program.layout.chosen else StateRules(steps)
    return Rulebook(reader.rules(), reader.note(), steps.episodes)


def rules(champion: Champion) -> list[Rule]:
    """The rules that describe up to 100 episodes of the champion's task. A note comes last, with no `then`."""
    book = rulebook(champion)
    return [*book.rules, Rule("", book.note, "")] if book.note else book.rules

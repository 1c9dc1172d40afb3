"""All that a search has to remember from one generation to the next, and its form in a checkpoint."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ..runtime.data import typed
from .front import Candidate, Front
from .genomes.coding import Stored, stored
from .genomes.genome import Genome, gathered
from .minimising import Minimising
from .population import Parents
from .restarts import Restart
from .scoring.scoring import Scoring
from .selection.selection import Listed

FORMAT = 3


@dataclass
class State:
    """The `elite` is the best program of the last generation."""

    restart: Restart
    # The generations until the first solution, and those since spent on a new search for a smaller one.
    first_try: int = 0
    second_try: int = 0
    parents: Parents | None = None
    elite: Genome | None = None
    front: Front = field(default_factory=Front)
    champion: Candidate | None = None
    minimising: Minimising | None = None
    # The front's least loss when a restart last began from it.
    revisited_loss: float | None = None
    # The least loss of the restarts that had registers alone.
    registers_loss: float | None = None


@dataclass
class _StoredMinimising:
    solution: Stored
    smallest: Stored
    is_breeding: bool
    idle: int
    setbacks: int


@dataclass
class _StoredState:
    """Each child's parent is `chosen` already, so the losses need not be stored."""

    restart: Restart
    first_try: int
    second_try: int
    population: list[Stored]
    chosen: list[int]
    elite: Stored | None
    front: list[tuple[Stored, float]]
    champion: tuple[Stored, float]
    minimising: _StoredMinimising | None
    revisited_loss: float | None
    registers_loss: float | None


def stored_state(state: State, size: int) -> dict[str, Any]:
    parents, minimising = state.parents, state.minimising
    assert state.champion
    return {
        "format": FORMAT,
        "restart": asdict(state.restart),
        "first_try": state.first_try,
        "second_try": state.second_try,
        "revisited_loss": state.revisited_loss,
        "registers_loss": state.registers_loss,
        "population": [stored(genome) for genome in parents.genomes] if parents else [],
        "chosen": parents.chosen(size).tolist() if parents else [],
        "elite": None if state.elite is None else stored(state.elite),
        "front": [(stored(row.genome), row.loss) for row in state.front],
        "champion": (stored(state.champion.genome), state.champion.loss),
        "minimising": minimising
        and vars(minimising) | {"solution": stored(minimising.solution), "smallest": stored(minimising.smallest)},
    }


def restored_state(data: Any, scoring: Scoring, size: int) -> State:
    """A ValueError refuses any flaw."""
    saved, coder = typed(data, _StoredState), scoring.coder
    if not 0 <= saved.restart.level < scoring.levels or min(saved.restart.number, saved.restart.age) < 0:
        raise ValueError("its restart is unknown")
    if not set(saved.restart.kinds) <= {kind.kind for kind in scoring.primitives.kinds}:
        raise ValueError("it has an unknown kind of memory")
    state = State(saved.restart, saved.first_try, saved.second_try)
    state.revisited_loss, state.registers_loss = saved.revisited_loss, saved.registers_loss
    if saved.population:
        if len(saved.chosen) != size or not all(0 <= parent < len(saved.population) for parent in saved.chosen):
            raise ValueError("its parents do not fit its population")
        genomes = gathered([coder.restored(each) for each in saved.population])
        state.parents = Parents(genomes, Listed(np.array(saved.chosen)))
    state.elite = coder.restored(saved.elite) if saved.elite else None
    rows = [Candidate(coder.restored(genome), loss, coder) for genome, loss in saved.front]
    state.front.rows = tuple(rows)
    if saved.champion in saved.front:
        state.champion = rows[saved.front.index(saved.champion)]
    else:
        state.champion = Candidate(coder.restored(saved.champion[0]), saved.champion[1], coder)
    if each := saved.minimising:
        solution, smallest = coder.restored(each.solution), coder.restored(each.smallest)
        state.minimising = Minimising(solution, smallest, each.is_breeding, max(0, each.idle), each.setbacks)
    return state

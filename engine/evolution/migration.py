"""Going on from a checkpoint of format 2, whose population is of teams. Each is read as rules that act alike."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from memgp.tasks import InputError

from ..objectives.lessons import StoredEpisode
from ..runtime.data import typed
from ..search.learner import Assignment
from ..search.reviewer import Grade
from ..search.start import starting_agent
from ..teams.rows import RowReader
from ..teams.team import ChoosingTeam
from .front import Candidate
from .genomes.coding import stored
from .genomes.genome import Genome, gathered
from .minimising import Minimising
from .population import Parents
from .restarts import Restart
from .scoring.scoring import Scoring
from .selection.selection import tournaments
from .state import State

_TOURNAMENT_SIZE = 3


@dataclass
class _Standing:
    """A search on rewards kept its champion here, and any other beside it."""

    champion: list[int] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)
    polish: Any = None
    restarts: int = 0
    since_restart: int = 0
    failures: int = 0
    wait: int = 0
    grade: int = 0
    waited: int = 0


@dataclass
class _Learner:
    genomes: list[list[int]]
    standing: _Standing
    course: Any
    champion: list[int] = field(default_factory=list)


def migrated_scoring(data: Any, assignment: Assignment) -> dict[str, Any]:
    """What a scoring would have saved."""
    learner = typed(data, _Learner)
    standing, course = learner.standing, learner.course
    if assignment.objective.task.wants != "reward":
        episodes = typed(course, list[StoredEpisode])
        counterexamples = [(each.inputs, [[answer] for answer in each.answers]) for each in episodes]
        return {"counterexamples": counterexamples, "grade": standing.grade, "waited": standing.waited}
    seeds = course if data["recorded"] else typed(course, dict[str, Any])["lessons"]
    kept = {key: data[key] for key in ("rows", "accepted", "recorded", "nothing_better", "environment_steps")}
    progress = {"returns": standing.returns, "failures": standing.failures, "wait": standing.wait}
    return kept | progress | {"counterexamples": seeds}


def migrated_state(data: Any, scoring: Scoring, size: int) -> State:
    """A team that needs more memories than rules may have is left out."""
    learner, primitives, start = typed(data, _Learner), scoring.primitives, scoring.assignment.settings.start
    ancestor = starting_agent(start, primitives.task) if start else None
    assert ancestor is None or isinstance(ancestor, ChoosingTeam)
    reader, standing = RowReader(primitives.task, primitives.rows, primitives.listed, ancestor), learner.standing

    def translated(row: list[int]) -> Genome:
        genome = scoring.coder.genome(reader.team(row).as_rules(primitives.task))
        return scoring.coder.restored(stored(genome))

    restart = Restart(max(0, standing.restarts), [kind.kind for kind in primitives.kinds])
    restart.age = max(0, standing.since_restart)
    state = State(restart)
    best = translated(learner.champion or standing.champion)
    state.champion = Candidate(best, float(scoring.validate(gathered([best]))[0]), scoring.coder)
    state.front.add(state.champion)
    if standing.polish and scoring.grade is not Grade.FAULTY:
        state.minimising = Minimising(best, best, scoring.is_cheap)
        return state
    population = [best]
    for row in dict.fromkeys(map(tuple, learner.genomes)):
        with suppress(InputError):
            population.append(translated(list(row)))
    genomes = gathered(population)
    selection = tournaments(scoring.validate(genomes), np.array(genomes["node_count"]), size, _TOURNAMENT_SIZE, 0)
    state.parents, state.elite = Parents(genomes, selection), best
    return state

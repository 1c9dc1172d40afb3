"""What the user asked of a search: the functions to build with, and a team to start from."""

import math
from collections.abc import Sequence

from memgp.tasks import InputError, Task
from memgp.tasks.episode import Floats

from ..search.ops import functions_in
from ..search.settings import Settings
from ..search.start import SUBJECT, require_functions, starting_agent
from .alphabet import CONSTANTS, FUNCTIONS, MAX_NODES, Alphabet
from .genome import Genome
from .naming import TEAM_FUNCTIONS
from .team import ChoosingTeam

MAX_START_NODES = 500


class Steering:
    """The default of `ops` stands for the search's own choice of functions."""

    def __init__(self, task: Task, settings: Settings) -> None:
        self._task = task
        self._listed = () if settings.ops == Settings.rules()["ops"].default else functions_in(settings.ops)
        self._allowed = self._listed or tuple(TEAM_FUNCTIONS)
        self._start = self._read_start(settings) if settings.start else ChoosingTeam((), {})
        # A search that starts from a team allows every team so many nodes more.
        self.extra_nodes = self._start.size

    def _read_start(self, settings: Settings) -> ChoosingTeam:
        team = starting_agent(settings.start, self._task)
        assert isinstance(team, ChoosingTeam)
        require_functions(team.trees.values(), self._allowed)
        if missing := sorted(set(team.kinds) - set(settings.memory_kinds)):
            raise InputError(f"{SUBJECT} has a {missing[0]}, which memory leaves out. Add it, or use memory auto.")
        if team.size > MAX_START_NODES:
            raise InputError(f"{SUBJECT} has {team.size:,} nodes; the limit is {MAX_START_NODES}. Simplify it first.")
        if any(map(math.isnan, _constants_of(team))):
            raise InputError(f"{SUBJECT} has the constant nan. Put a number in its place.")
        return team

    def alphabet(
        self,
        rows: Floats,
        functions: Sequence[str] = FUNCTIONS,
        constants: Sequence[float] = CONSTANTS,
        *,
        asks_for_sign: bool = False,
    ) -> Alphabet:
        """With these functions, unless the user listed others, and with room for the starting team."""
        new = [value for value in dict.fromkeys(_constants_of(self._start)) if value not in constants]
        most_nodes = MAX_NODES + self.extra_nodes
        return Alphabet(
            self._task,
            rows,
            self._listed or functions,
            [*constants, *new],
            most_nodes,
            allowed=self._allowed,
            asks_for_sign=asks_for_sign,
        )

    def ancestor(self, alphabet: Alphabet, restarts: int) -> Genome | None:
        """The team from which a first generation descends. It may be a dead end, so every other restart has none."""
        return alphabet.genome(self._start) if self._start.trees and restarts % 2 == 0 else None


def _constants_of(team: ChoosingTeam) -> list[float]:
    return [node.value for tree in team.trees.values() for _, node in tree.walk() if node.value is not None]

"""What the user asked of a search: the functions to build with, and a team to start from."""

from collections.abc import Sequence

from memgp.tasks import Task
from memgp.tasks.episode import Floats

from ..search.settings import Settings
from .alphabet import CONSTANTS, FUNCTIONS, Alphabet


class Steering:
    def __init__(self, task: Task, settings: Settings) -> None:
        self._task = task

    def alphabet(
        self,
        rows: Floats,
        functions: Sequence[str] = FUNCTIONS,
        constants: Sequence[float] = CONSTANTS,
        *,
        asks_for_sign: bool = False,
    ) -> Alphabet:
        return Alphabet(self._task, rows, functions, constants, asks_for_sign=asks_for_sign)

"""Each task's own picture."""

from collections.abc import Callable
from functools import lru_cache, partial

from memgp.engine import Trace
from memgp.tasks import TMaze
from memgp.tasks.strings import MachineTask, StringTask
from memgp.tasks.task import is_built_in

from ..panels import Panel
from ..session import Session
from . import arithmetic, environments, outputs, rearranging, recall, regular, thesis
from .string import MachinePicture, StringPicture
from .tape import Rows

# It takes the step, the width and the height.
Draw = Callable[[int, int, int], Rows]

_LEAST_WIDTH = 24
_BY_NAME = {
    "recall": ("Maze", thesis.maze),
    "classification": ("Signals and balance", thesis.balance),
    "copy": ("Words", thesis.words),
    "parity": ("Parity", outputs.parity),
    "sunspots": ("Forecast", outputs.forecast),
    "series": ("Forecast", outputs.forecast),
    "seasonal-series": ("Forecast", outputs.forecast),
}
# These work out their task's answers, so they do not hold for a user's subclass.
_OF_STRINGS: dict[str, type[StringPicture]] = {
    "even-pairs": regular.Ends,
    "parity-check": regular.Ones,
    "cycle-navigation": regular.Ring,
    "modular-arithmetic": regular.Terms,
    "reverse-string": rearranging.Reversed,
    "stack-manipulation": rearranging.Orders,
    "modular-brackets": arithmetic.Brackets,
    "solve-equation": arithmetic.Equation,
    "duplicate-string": rearranging.Twice,
    "missing-duplicate": rearranging.Twins,
    "odds-first": rearranging.Alternate,
    "binary-addition": arithmetic.Sum,
    "binary-multiplication": arithmetic.Product,
    "compute-sqrt": arithmetic.Root,
    "bucket-sort": rearranging.Buckets,
    "associative-recall": recall.Pairs,
    "image-recall": recall.Images,
    "dyck": arithmetic.Balance,
}
_BY_FAMILY: dict[type, type[StringPicture]] = {MachineTask: MachinePicture, StringTask: StringPicture}


@lru_cache(maxsize=2)
def picture_of(trace: Trace) -> tuple[str, Draw]:
    """Its title, and how to draw it."""
    task = trace.task
    family = next((_BY_FAMILY[base] for base in type(task).__mro__ if base in _BY_FAMILY), None)
    if kind := _OF_STRINGS.get(task.name) if is_built_in(type(task)) else family:
        return kind.title, kind(trace).rows
    if task.wants == "reward":
        title, draw = ("Maze", environments.t_maze) if isinstance(task, TMaze) else ("So far", environments.course)
        return title, partial(draw, trace)
    wants_classes = task.class_count and trace.episode.is_taught
    otherwise = ("Answers", outputs.classes) if wants_classes else ("So far", outputs.so_far)
    if task.tolerance and not task.class_count and trace.judged.any():
        otherwise = ("Answers against the wanted ones", outputs.real_answers)
    title, draw = _BY_NAME.get(task.name, otherwise)
    return title, partial(draw, trace)


class Picture(Panel):
    def show(self, session: Session) -> None:
        self.heading = picture_of(session.trace)[0]
        super().show(session)

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        return picture_of(trace)[1](step, max(_LEAST_WIDTH, self.content_size.width), self.content_size.height)

"""What a champion's file says of a user's task, so that it can be shown, exported and run without the task's code."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from memgp.tasks import Step, Task
from memgp.tasks.answers_only import as_written
from memgp.tasks.errors import MissingTask
from memgp.tasks.registry import name_and_options, origin_of, task_of_type, users_type
from memgp.tasks.task import is_built_in, lexicon_of

from .stored_lexicon import StoredLexicon

KEY = "task_description"


@dataclass(frozen=True, kw_only=True)
class Description:
    """The task as the champion's agent meets it. A new field needs a default, as stored files lack it."""

    inputs: tuple[str, ...]
    feedback: tuple[str, ...] = ()
    answer: str = "output"
    classes: int | None = None
    answers_per_step: int = 1
    tolerance: float = 0.0
    # None where every input is a number and the classes have no names.
    lexicon: StoredLexicon | None = None
    # The task with its options, in words.
    title: str = ""
    # Where the task was defined. These are only shown and compared: a champion never causes code to be loaded.
    file: str = ""
    class_name: str = ""


def description_data(task: Task) -> dict[str, Any]:
    """The key of a champion's file. memgp's own tasks need none, and an environment's options describe it."""
    if isinstance(task, DescribedTask):
        return {KEY: asdict(task.description)}
    if is_built_in(type(task)) or keeps_built_in_name(type(task)) or task.wants not in ("actions", "answers"):
        return {}
    file, class_name = origin_of(type(as_written(task)))
    description = Description(
        inputs=tuple(task.inputs),
        feedback=tuple(task.feedback),
        answer=task.answer,
        classes=task.class_count,
        answers_per_step=int(task.answers_per_step),
        tolerance=float(min(task.tolerance, sys.float_info.max)),  # JSON has no infinity
        lexicon=StoredLexicon.of(lexicon_of(task)),
        title=str(task),
        file=file,
        class_name=class_name,
    )
    return {KEY: asdict(description)}


def keeps_built_in_name(kind: type[Task]) -> bool:
    """Whether it is a user's subclass of a built-in task with that task's name. Its champions open as that task's."""
    built_in = [base for base in kind.__mro__ if issubclass(base, Task) and is_built_in(base)]
    return not is_built_in(kind) and any(base.name and base.name == kind.name for base in built_in)


def described_task(task_data: Mapping[str, Any], description: Description) -> Task:
    """The user's task if its class is known, and else what the description says of it."""
    name, options = name_and_options(task_data)
    kind = users_type(name, (description.file, description.class_name))
    return task_of_type(kind, options) if kind else DescribedTask(name, options, description)


class DescribedTask(Task):
    """Stands in for a task whose code is not loaded. It takes typed rows, but has no episodes and no teacher."""

    def __init__(self, name: str, options: dict[str, Any], description: Description) -> None:
        vars(self).update(name=name, _options=options, _description=description)
        vars(self).update(feedback=description.feedback, answer=description.answer, classes=description.classes)
        vars(self).update(answers_per_step=description.answers_per_step)
        if description.lexicon:
            vars(self).update(_declared_lexicon=description.lexicon.read(len(description.inputs)))

    @property
    def description(self) -> Description:
        description: Description = vars(self)["_description"]
        return description

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.description.inputs

    @property
    def tolerance(self) -> float:
        return self.description.tolerance

    @property
    def options(self) -> dict[str, Any]:
        return dict(vars(self)["_options"])

    @property
    def why_no_episodes(self) -> str:
        file = self.description.file or "FILE"
        return (
            f"the task {self.name} is not loaded. To test, verify, simplify or step through its champion, "
            f"give --task-file {file}. In Python, define or import its class before `load`."
        )

    def steps(self, rng: np.random.Generator) -> Iterable[Step]:
        raise MissingTask(self.why_no_episodes)

    def replace(self, **options: Any) -> Self:
        if options:
            raise MissingTask(self.why_no_episodes)
        return self

    def __str__(self) -> str:
        return self.description.title or self.name

    def __repr__(self) -> str:
        return f"<Task {self}, not loaded>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DescribedTask) and self._identity() == other._identity()

    def _identity(self) -> tuple[object, ...]:
        return self.name, self.options, self.description

    def __hash__(self) -> int:
        return hash(self.name)

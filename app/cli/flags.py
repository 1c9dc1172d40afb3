"""Flags that several commands share. Values stay text here: the library checks them, with its own messages."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.tasks import Task


def flag(help: str, **more: Any) -> Parameter:
    return Parameter(help=help, show_default=False, **more)


def switch(help: str, **more: Any) -> Parameter:
    return flag(help, negative=(), **more)


Json = Annotated[bool, switch("Print one JSON object.")]
ChampionName = Annotated[str, flag("A champion's file, or its name in the library.")]
Seed = Annotated[int, flag("Seed of the random draws. Default: 0.")]
Out = Annotated[str | None, flag("Where to save the champion. Default: the library.", metavar="FILE")]
SequenceFile = Annotated[
    str | None, flag("A sequence of your own, with a row of inputs for each step.", metavar="FILE")
]
TaskFiles = Annotated[
    list[str] | None,
    switch("A Python file with a task of your own. It is run. Also read from MEMGP_TASK_FILE.", metavar="FILE"),
]


@Parameter(name="*", group=Group("Task options", sort_key=9))
@dataclass(kw_only=True)
class TaskFlags:
    depth: Annotated[str | None, flag("Turns (recall) or signals (classification). Default: 4.", metavar="N")] = None
    corridor: Annotated[str | None, flag("recall: steps in a corridor. Default: 10-20.", metavar="RANGE")] = None
    left: Annotated[
        str | None, flag("recall: a left turn's value, 0 or -1.", allow_leading_hyphen=True, metavar="N")
    ] = None
    gap: Annotated[str | None, flag("classification: zeros between signals. Default: 10-20.", metavar="RANGE")] = None
    noise: Annotated[str | None, flag("classification: draw each zero from [-B, B].", metavar="B")] = None
    length: Annotated[str | None, flag("Words (copy, 10-20) or test bits (parity, 6-7).", metavar="RANGE")] = None
    bits: Annotated[str | None, flag("copy: bits in a word. Default: 8.", metavar="N")] = None
    modified: Annotated[bool | None, flag("recall, copy: the thesis's version without zeros.")] = None
    full_vector: Annotated[bool | None, switch("copy: the word's bits are inputs too.")] = None
    reverse: Annotated[bool | None, flag("recall, copy: give the items back last first.")] = None
    fitness: Annotated[str | None, flag("Score the teacher's actions, or the outcome.", metavar="actions|outcome")] = (
        None
    )
    option: Annotated[list[str], switch("Any other option of the task.", metavar="NAME=VALUE")] = field(
        default_factory=list
    )
    task_file: TaskFiles = None

    def options(self) -> dict[str, Any]:
        from memgp.tasks.options import parse_assignments

        chosen = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in ("option", "task_file")}
        return {name: value for name, value in chosen.items() if value is not None} | parse_assignments(self.option)

    def task(self, name: str) -> "Task":
        """The task of that name, or the one in that Python file."""
        from memgp.tasks import InputError, load_task_file, make_task

        load_task_files(self.task_file)
        if name.endswith(".py"):
            kinds = load_task_file(name)
            if len(kinds) > 1:
                raise InputError(f"{name} defines {len(kinds)} tasks. Name one, and give the file with --task-file.")
            name = kinds[0].name
        if name == "series":
            raise InputError("a series comes from a file. Use `memgp forecast FILE.csv`.")
        return make_task(name, **self.options())

    def champion(self, name: str) -> "Champion":
        from memgp.champions import load

        load_task_files(self.task_file)
        return load(name).with_options(**self.options())


NO_TASK_FLAGS = TaskFlags()


def load_task_files(paths: list[str] | None) -> None:
    import os

    from memgp.tasks import load_task_file

    for path in filter(None, [*os.environ.get("MEMGP_TASK_FILE", "").split(os.pathsep), *(paths or ())]):
        load_task_file(path)

"""Flags that several commands share. `memgp --help` loads this module, so it imports nothing heavy."""

import os
from collections.abc import Mapping
from dataclasses import make_dataclass
from typing import Annotated, Any

from cyclopts import Parameter


def flag(help: str, **more: Any) -> Parameter:
    return Parameter(help=help, show_default=False, **more)


def switch(help: str, **more: Any) -> Parameter:
    return flag(help, negative=(), **more)


def flag_set(annotations: Mapping[str, Any]) -> Any:
    """A dataclass with a flag for each annotation. A flag that is not given is None."""
    return make_dataclass("Flags", [(name, kind, None) for name, kind in annotations.items()], kw_only=True)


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


def load_task_files(paths: list[str] | None) -> None:
    from memgp.tasks import load_task_file

    from_environment = os.environ.get("MEMGP_TASK_FILE", "").split(os.pathsep)
    for path in [*from_environment, *(paths or ())]:
        if path:
            load_task_file(path)

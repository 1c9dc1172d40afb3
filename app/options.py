"""What the command line, the form and a plan share when they fill in declared options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memgp.tasks import InputError, Task
from memgp.tasks.answers_only import as_written
from memgp.tasks.files import read_text
from memgp.tasks.options import Option
from memgp.tasks.registry import task_types
from memgp.tasks.task import is_built_in

_MOST_MEGABYTES, _MOST_START_MEGABYTES = 1, 20


def comes_from_file(kind: type[Task]) -> bool:
    """Whether this task holds data that nobody types, as a series does."""
    return is_built_in(kind) and any(rule.default == () for rule in kind.rules().values())


def named_tasks() -> list[type[Task]]:
    """The built-in tasks that a name and some options are enough to make."""
    return [kind for kind in task_types().values() if is_built_in(kind) and not comes_from_file(kind)]


def with_files_read(
    rules: Mapping[str, Option], given: Mapping[str, Any], folder: Path | None = None
) -> dict[str, Any]:
    """The values, with the file's text in place of each path. Paths start from `folder`, if there is one."""
    values = dict(given)
    for name, value in given.items():
        if rules[name].is_file and (path := str(value).strip()):
            values[name] = read_text(folder / path if folder else path, _MOST_MEGABYTES)
    return values


def start_text(champion: str) -> str:
    """What the setting `start` holds for a champion's path or name, or for a row of its front."""
    from memgp.champions.champion import champion_text
    from memgp.champions.front import split_row
    from memgp.champions.library import load, locate

    if not champion:
        return ""
    is_row = split_row(champion)[1] is not None
    return champion_text(load(champion)) if is_row else read_text(locate(champion), _MOST_START_MEGABYTES)


def refuse_unjudged_actions(given: Mapping[str, Any], posed: Task) -> None:
    """`posed` is the task as its agent meets it. It cannot tell its default fitness from one that was `given`."""
    if "fitness" in given and as_written(posed).judges_actions and not posed.judges_actions:
        raise InputError(
            "fitness actions scores the actions on the thesis's list, and an agent that chooses its memory is judged "
            "on its answers alone. Leave fitness out, or take an agent with memory list."
        )

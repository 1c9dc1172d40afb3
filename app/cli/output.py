"""What commands print: results on standard output, and notices and progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..escapes import harmless, harmless_json
from ..words import COMPILING, columns, program_rows

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine.search.method import Method


def say(*lines: object) -> None:
    for line in lines:
        print(harmless(str(line)))


def notice(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def need_terminal() -> None:
    from memgp.tasks import InputError

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal. In a script, use the commands: see `memgp --help`.")


def answer(json: bool, data: Mapping[str, Any], *lines: object) -> None:
    """The data with --json, and else the lines."""
    from memgp.engine.runtime.data import to_json

    if json:
        print(harmless_json(to_json(data)))
    else:
        say(*lines)


def program(champion: "Champion", formulas: Mapping[str, str] | None = None) -> list[str]:
    return columns(program_rows(champion, formulas), "  ")


def warn_if_compiling(method: "Method | None" = None, champion: "Champion | None" = None) -> None:
    """For training by that method, or for running that champion."""
    from memgp.engine.runtime.execution import must_compile
    from memgp.engine.search.method import method_of

    chosen = champion is not None and method_of(champion.agent).chooses_memory
    if method.must_compile() if method else must_compile(chosen):
        notice(COMPILING)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int, str], None]]:
    """Gives a function to call with the count so far and a status. It draws only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    parts = (
        TextColumn(harmless(label), markup=False),
        BarColumn(20),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
    )
    # No refreshing thread: rich draws from the global `random`, which would disturb a run.
    bar = Progress(
        *parts, console=Console(stderr=True), auto_refresh=False, transient=True, disable=not sys.stderr.isatty()
    )
    row, next_draw = bar.add_task("", total=total), 0.0

    def update(done: int, status: str) -> None:
        nonlocal next_draw
        if time.monotonic() >= next_draw:
            bar.update(row, completed=done, description=harmless(status), refresh=True)
            next_draw = time.monotonic() + 0.1

    with bar:
        yield update

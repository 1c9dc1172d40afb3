"""What commands print: results on standard output, and notices and progress on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any, TextIO

from ..escapes import harmless, harmless_json
from ..words import COMPILING, columns, program_rows

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine.search.method import Method

# Where results go while standard output is turned aside.
_results: TextIO | None = None


@contextmanager
def results_alone(owns_process: bool) -> Iterator[None]:
    """Whatever a user's task or environment prints, from Python or from C, goes to standard error."""
    global _results
    with ExitStack() as stack:
        _results = sys.stdout
        if owns_process:
            _results = stack.enter_context(
                open(os.dup(1), "w", encoding=sys.stdout.encoding, errors="backslashreplace")
            )
            os.dup2(2, 1)  # for good: C flushes its own buffer only as the process ends
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            _results = None


def say(*lines: object) -> None:
    for line in lines:
        print(harmless(str(line)), file=_results)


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
        print(harmless_json(to_json(data)), file=_results)
    else:
        say(*lines)


def program(champion: "Champion", formulas: Mapping[str, str] | None = None) -> list[str]:
    if (text := champion.agent.text) is not None:
        return [f"  {line}" for line in text.splitlines() or ["# No rules: the output stays 0."]]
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

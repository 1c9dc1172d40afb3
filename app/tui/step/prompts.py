"""What the Step screen asks the user, and what each answer does to the session."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from memgp.champions import Champion, Library, load
from memgp.champions.exchange.traces import trace_csv, trace_data
from memgp.champions.library import Entry
from memgp.engine import Trace
from memgp.engine.runtime.data import to_json
from memgp.tasks import parse_sequence
from memgp.tasks.options import Option

from ..champion_page import write_new
from ..widgets.dialogs import Ask, Choose
from ..widgets.fields import path_option
from .breakpoints import parse_breakpoints, quantities
from .session import Session

_MOST_NAMES = 24


def step_number(session: Session) -> Ask[None]:
    rule = Option(session.step + 1, "", 1, len(session.trace))
    return Ask("Go to", "", {"step": rule}, lambda step: session.jump(step - 1))


def own_sequence(session: Session) -> Ask[None]:
    task = session.champion.task
    rows = f"rows of [{', '.join(task.inputs)}]"

    def apply(sequence: str) -> None:
        session.go_to_sequence(parse_sequence(task, sequence), "your sequence")

    prose = (
        f"Type {task.sequence_hint}\nOr {rows}, one for each step."
        if task.sequence_hint
        else f"Type {rows}, one for each step."
    )
    return Ask(f"Your own sequence of {task.name}", prose, {"sequence": ""}, apply)


def breakpoints(session: Session) -> Ask[None]:
    def apply(when: str) -> None:
        session.breakpoints = parse_breakpoints(when, session.trace)

    names = list(quantities(session.trace))
    example = "push and size > 3" if session.trace.layout.bid_list else "mistake and step > 3"
    if session.has_rewards:
        example = "reward < 0 and step > 3"
    prose = (
        f"Names or tests, joined by and, as in {example}. Commas part breakpoints, and r and R run to them.\n"
        f"Names: {', '.join(names[:_MOST_NAMES])}{' ...' if len(names) > _MOST_NAMES else '.'}"
    )
    return Ask("Breakpoints", prose, {"when": ", ".join(map(str, session.breakpoints))}, apply)


def possible_rivals(session: Session, entries: Iterable[Entry]) -> list[Champion | None]:
    """None stands for comparing with no one."""
    fitting = [entry.champion for entry in entries if entry.champion and session.fits(entry.champion)]
    unedited = replace(session.before_edits, name="before your edits")
    return [*[None] * bool(session.rival), *[unedited] * session.edited, *fitting]


def which_rival(rivals: Iterable[Champion | None]) -> Choose:
    """The choice after the last rival is a file."""
    choices = [*(rival.name if rival else "Stop comparing" for rival in rivals), "Another file ..."]
    return Choose("Compare", "Run this one beside it, on the same episode.", choices)


def rival_file(session: Session) -> Ask[None]:
    return Ask(
        "Compare", "A champion's path.", {"file": path_option()}, lambda file: session.compare(load(file.strip()))
    )


def save_as(session: Session, library: Library) -> Ask[Path]:
    return Ask(
        "Save as",
        "A new name in your library.",
        {"name": session.champion.name},
        lambda name: session.save(library, name.strip()),
    )


def export(trace: Trace, name: str) -> Ask[str]:
    def write(file: str, format: str) -> str:
        return write_new(file, f".{format}", trace_csv(trace) if format == "csv" else to_json(trace_data(trace)))

    fields: dict[str, Option | str] = {
        "file": path_option(f"{name}-trace"),
        "format": Option("csv", choices=("csv", "json")),
    }
    prose = "The file counts steps from 0, and this screen from 1.\nThe format's ending is added to the name."
    return Ask("Export the trace", prose, fields, write)

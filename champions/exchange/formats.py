"""`import` and `export`: the formats, by name."""

from dataclasses import replace
from pathlib import Path

from memgp.engine.settings import check_pairing
from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, expect, unknown
from memgp.tasks.files import read_bytes, read_text
from memgp.tasks.task import A_TASK

from ..champion import A_CHAMPION, Champion, with_verdict
from ..library import Library
from ..verifier.verdict import verify
from .deap_text import read_deap_text, write_deap_text
from .dot import write_dot
from .latex import write_latex
from .pickles import read_pickle
from .python import write_python

WRITERS = {"python": write_python, "latex": write_latex, "dot": write_dot, "deap": write_deap_text}
SUFFIXES = {"python": ".py", "latex": ".tex", "dot": ".dot", "deap": ".txt"}
_MAX_MEGABYTES = 5
_PICKLE_START = b"\x80"


def export(champion: Champion, format: str = "python") -> str:
    """The champion as python, latex, dot or deap text."""
    expect(champion, Champion, A_CHAMPION)
    if format not in WRITERS:
        raise unknown("format", format, WRITERS)
    return WRITERS[format](champion)


def import_champions(path: str | Path, task: Task) -> list[Champion]:
    """The champions in a pickle of the thesis's scripts, or in a text file of DEAP expressions."""
    expect(task, Task, A_TASK)
    content = read_bytes(path, _MAX_MEGABYTES)
    text = None if content.startswith(_PICKLE_START) else read_text(path)
    with about(path):
        if text and text.lstrip().startswith("{"):
            raise InputError("this is JSON. A champion file needs no import: open it with `memgp show`.")
        agents = read_pickle(content, task) if text is None else read_deap_text(text, task)
        for agent in agents.values():
            check_pairing(agent.method, task)
    return [
        Champion(task, agent, name, {"note": f"Imported from {Path(path).name}."}) for name, agent in agents.items()
    ]


def add_to_library(champion: Champion, source: str | Path) -> Path:
    """Save an imported champion under its file's name and its number, with its verdict."""
    named = replace(champion, name=f"{Path(source).stem}-{champion.name.removeprefix('champion_')}")
    return Library().add(with_verdict(named, verify(named).status))

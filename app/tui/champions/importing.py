"""The two dialogs of an import: what to read, and whether to add what was found."""

from collections.abc import Sequence
from typing import NamedTuple

from memgp.champions.exchange.choosing import Choice
from memgp.champions.exchange.fitting import Fit, task_names
from memgp.champions.exchange.importing import Arrival, read_file
from memgp.tasks import make_task
from memgp.tasks.options import Option, parse_assignments

from ...import_words import describe_choice
from ...words import plural, size_of
from ..widgets.dialogs import Ask, Confirm

_BEST_FIT = "best fit"
_PROSE = (
    "DEAP trees as text or a pickle, or NEAT as a pickle or neat-python's JSON export. Best fit finds the task and "
    "options on which they score best. Options are like depth=21. A NEAT config is for pickled genomes."
)


class Request(NamedTuple):
    file: str
    fits: list[Fit]
    task_is_open: bool


def ask_what_to_import() -> Ask[Request]:
    tasks = Option(_BEST_FIT, choices=(_BEST_FIT, *task_names()))
    return Ask("Import", _PROSE, {"file": "", "task": tasks, "options": "", "neat_config": ""}, _request)


def _request(file: str, task: str, options: str, neat_config: str) -> Request:
    file = file.strip()
    opened = read_file(file, neat_config.strip())
    given = parse_assignments(options.split())
    if task == _BEST_FIT:
        return Request(file, opened.fits(given), task_is_open=True)
    return Request(file, [opened.fit(make_task(task, **given))], task_is_open=False)


class Proposal(Confirm):
    AUTO_FOCUS = "#yes"

    def __init__(self, request: Request, choice: Choice, arrived: Sequence[Arrival]) -> None:
        new = [f"+ {champion.name}, {size_of(champion)}" for champion, twin in arrived if not twin]
        skipped = [f"= {champion.name} is there already, as {twin.stem}" for champion, twin in arrived if twin]
        summary = f"This adds {len(new):,}" + (f", and skips {len(skipped):,}." if skipped else ".")
        about = describe_choice(choice, request.task_is_open)
        super().__init__(f"Import {plural(len(new), 'champion')}", "\n".join([*about, summary]), [*new, *skipped])

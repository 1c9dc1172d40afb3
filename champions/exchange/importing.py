"""`import` in its steps: read a file, fit it to tasks (of which `choose` picks one), make champions, save them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, expect
from memgp.tasks.files import as_text, read_bytes
from memgp.tasks.task import A_TASK

from ..champion import Champion, read_champion, with_verdict
from ..library import SET, Library
from ..success import with_success
from ..verifier.verdict import verify
from .choosing import choose
from .deap_text import DeapText
from .fitting import Fit, all_fits, fit
from .neat_json import read_neat_export
from .neat_layout import Layout, read_layout
from .pickles import NEEDS_NO_CONFIG, read_pickle
from .source import Source
from .unpickling import is_pickle

_MAX_MEGABYTES = 5


def import_champions(
    path: str | Path, task: Task | None = None, *, neat_config: str | Path | None = None
) -> list[Champion]:
    """The champions in a file of DEAP's or neat-python's. Without a task, they get the one on which they score best.

    `neat_config` is the path of the config of pickled genomes. What had to be assumed is in each champion's note.
    """
    if task is not None:
        expect(task, Task, A_TASK)
        return champions_of(read_file(path, neat_config).fit(task), path)
    best, ties = choose(read_file(path, neat_config).fits({}))
    if not best.scores:
        raise InputError(f"{path}: its champions score on no task that they fit. Name the task that they are for.")
    return champions_of(best.fit, path, ties)


@dataclass(frozen=True)
class OpenedFile:
    path: str | Path
    source: Source

    def fit(self, task: Task) -> Fit:
        with about(self.path):
            return fit(self.source, task)

    def fits(self, options: Mapping[str, Any]) -> list[Fit]:
        with about(self.path):
            return all_fits(self.source, options)


def read_file(path: str | Path, neat_config: str | Path | None = None) -> OpenedFile:
    content = read_bytes(path, _MAX_MEGABYTES)
    layout = read_layout(neat_config) if neat_config else None
    with about(path):
        return OpenedFile(path, _source(content, layout))


def _source(content: bytes, layout: Layout | None) -> Source:
    if is_pickle(content):
        return read_pickle(content, layout)
    text = as_text(content)
    if layout:
        raise InputError(NEEDS_NO_CONFIG)
    if text.lstrip().startswith("{"):
        return read_neat_export(text)
    return DeapText(text)


def champions_of(fit: Fit, path: str | Path, ties: Sequence[Task] = ()) -> list[Champion]:
    sentences = [f"Imported from {Path(path).name}.", *fit.reading.assumptions]
    if ties:
        sentences.append(f"The file's champions score as well on {ties[0]}.")
    note = " ".join(sentences)
    record = {"note": note} | ({SET: Path(path).name} if len(fit.reading.agents) > 1 else {})
    return [Champion(fit.task, agent, name, dict(record)) for name, agent in fit.reading.agents.items()]


class Arrival(NamedTuple):
    """An imported champion, named after its file and its number. `twin` is a file of the library that holds it."""

    champion: Champion
    twin: Path | None


def arrivals(champions: Sequence[Champion], source: str | Path, library: Library) -> list[Arrival]:
    """What an import would add to the library, and what is there already. Nothing is written."""
    return [
        Arrival(replace(champion, name=f"{Path(source).stem}-{champion.name.removeprefix('champion_')}"), twin)
        for champion, twin in zip(champions, library._holding(champions), strict=True)
    ]


def add_to_library(arrival: Arrival, library: Library) -> Path:
    """Save it with its verdict and its success, unless it is there already."""
    champion = arrival.champion
    return arrival.twin or library.add(with_success(with_verdict(champion, verify(champion).status)))


def save_in_folder(champions: Sequence[Champion], folder: str | Path) -> list[Path]:
    """A file that already holds its champion is left as it is. If one holds anything else, nothing is saved."""
    by_path = {Path(folder, f"{champion.name}.json").expanduser(): champion for champion in champions}
    for path, champion in by_path.items():
        if path.exists() and not _holds(path, champion):
            raise InputError(f"{path} holds another champion, which would be lost. Give --out a new folder.")
    for path, champion in by_path.items():
        if not path.exists():
            champion.save(path)
    return list(by_path)


def _holds(path: Path, champion: Champion) -> bool:
    try:
        stored = read_champion(path)
    except InputError:
        return False
    return stored.task == champion.task and stored.agent == champion.agent

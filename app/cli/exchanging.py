"""`import` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

from ..words import plural
from .flags import NO_TASK_FLAGS, ChampionName, Json, TaskFiles, TaskFlags, flag
from .output import answer, progress_bar


def import_champions(
    file: Annotated[str, flag("A pickle of the thesis's scripts, or a text file of DEAP expressions.")],
    /,
    *,
    task: Annotated[str, flag("The task that they are for. The scripts' recall needs --left -1.")],
    out: Annotated[
        str | None, flag("A folder for champion_1.json and so on. Default: the library.", metavar="DIR")
    ] = None,
    json: Json = False,
    options: TaskFlags = NO_TASK_FLAGS,
) -> None:
    """Turn the thesis's pickles, or DEAP text, into champion files. Nothing in them is run."""
    from memgp import champions
    from memgp.champions.champion import champion_text
    from memgp.champions.exchange.formats import add_to_library
    from memgp.tasks import InputError
    from memgp.tasks.files import read_text

    imported = champions.import_champions(file, options.task(task))
    if out:
        paths = [Path(out, f"{champion.name}.json") for champion in imported]
        for champion, path in zip(imported, paths, strict=True):
            if path.exists() and read_text(path) != champion_text(champion):
                raise InputError(f"{path} holds another champion, which would be lost. Give --out a new folder.")
        for champion, path in zip(imported, paths, strict=True):
            champion.save(path)
    else:
        paths = []
        with progress_bar("verifying", len(imported)) as show:
            for champion in imported:
                show(len(paths), champion.name)
                paths.append(add_to_library(champion, file))
    names = paths[0].name if len(paths) == 1 else f"{paths[0].name} to {paths[-1].name}"
    data = {"count": len(paths), "paths": [str(path) for path in paths]}
    answer(json, data, f"Imported {plural(len(paths), 'champion')} into {paths[0].parent}: {names}.")


def export(
    champion: ChampionName,
    /,
    *,
    format: Annotated[
        Literal["python", "latex", "dot", "deap"] | None, flag("Default: by the ending of --out, or else python.")
    ] = None,
    out: Annotated[str | None, flag("Write to this file. Default: standard output.", metavar="FILE")] = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> None:
    """Write a champion as Python, LaTeX, a Graphviz drawing or DEAP text."""
    from memgp import champions
    from memgp.champions.exchange.formats import SUFFIXES
    from memgp.champions.library import locate
    from memgp.tasks.files import write_text

    from .saving import check_destination

    by_suffix = {suffix: name for name, suffix in SUFFIXES.items()}
    chosen = format or by_suffix.get(Path(out or "").suffix.lower(), "python")
    text = champions.export(TaskFlags(task_file=task_file).champion(champion), chosen)
    if out:
        check_destination(out, locate(champion))
        write_text(out, text)
    answer(json, {"format": chosen, "text": text, "path": out}, f"Saved {out}." if out else text.rstrip("\n"))

"""`import` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from ..options import refuse_unjudged_actions
from ..words import a_few, plural
from .flags import ChampionName, Json, TaskFiles, flag, load_task_files
from .output import answer, progress_bar, warn_if_compiling
from .task_flags import NO_TASK_FLAGS, TaskFlags

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.champions.exchange.choosing import Choice


def import_champions(
    file: Annotated[str, flag("DEAP trees as text or a pickle, or NEAT as a pickle or neat-python's JSON export.")],
    /,
    *,
    task: Annotated[
        str | None, flag("The task that they are for. Default: the task and options on which they score best.")
    ] = None,
    neat_config: Annotated[
        str | None, flag("The config that pickled NEAT genomes were evolved with.", metavar="FILE")
    ] = None,
    out: Annotated[
        str | None, flag("A folder for champion_1.json and so on. Default: the library.", metavar="DIR")
    ] = None,
    json: Json = False,
    options: TaskFlags = NO_TASK_FLAGS,
) -> None:
    from memgp.champions.exchange.choosing import choose
    from memgp.champions.exchange.importing import champions_of, read_file, save_in_folder

    from ..import_words import describe_choice

    load_task_files(options.task_file)
    opened = read_file(file, neat_config)
    fits = [opened.fit(options.task(task))] if task else opened.fits(options.options())
    warn_if_compiling()
    choice = choose(fits)
    refuse_unjudged_actions(options.options(), choice.best.fit.task)
    imported = champions_of(choice.best.fit, file, choice.ties)
    paths, skipped = (save_in_folder(imported, out), []) if out else _save_in_library(imported, file)
    answer(
        json,
        {
            "count": len(paths),
            "paths": [str(path) for path in paths],
            "skipped": [str(path) for path in skipped],
            **_choice_data(choice, chosen=not task),
        },
        *_describe_saving([path for path in paths if path not in skipped], skipped),
        *describe_choice(choice, chosen=not task),
    )


def _describe_saving(added: list[Path], skipped: list[Path]) -> list[str]:
    lines = []
    if added:
        names = added[0].name if len(added) == 1 else f"{added[0].name} to {added[-1].name}"
        lines.append(f"Imported {plural(len(added), 'champion')} into {added[0].parent}: {names}.")
    if skipped:
        names = a_few([path.stem for path in skipped])
        lines.append(f"Skipped {plural(len(skipped), 'champion')} that the library has already: {names}.")
    return lines


def _save_in_library(imported: "list[Champion]", file: str) -> tuple[list[Path], list[Path]]:
    """The file of each champion, and those of them that were there already."""
    from memgp.champions import Library
    from memgp.champions.exchange.importing import add_to_library, arrivals

    library = Library()
    arrived = arrivals(imported, file, library)
    paths: list[Path] = []
    with progress_bar("verifying", len(imported)) as show:
        for arrival in arrived:
            show(len(paths), arrival.champion.name)
            paths.append(add_to_library(arrival, library))
    return paths, [arrival.twin for arrival in arrived if arrival.twin]


def _choice_data(choice: "Choice", chosen: bool) -> dict[str, Any]:
    from memgp.tasks.registry import task_to_data

    return {
        "task": task_to_data(choice.best.fit.task),
        "chosen": chosen,
        "success": choice.best.success,
        "scores": choice.best.scores,
        "ties": [task_to_data(task) for task in choice.ties],
        "assumptions": list(choice.best.fit.reading.assumptions),
    }


def export(
    champion: ChampionName,
    /,
    *,
    format: Annotated[
        Literal["python", "latex", "dot", "deap", "automaton"] | None,
        flag("Default: by the ending of --out, or else python."),
    ] = None,
    out: Annotated[str | None, flag("Write to this file. Default: standard output.", metavar="FILE")] = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> None:
    from memgp import champions
    from memgp.champions.exchange.formats import SUFFIXES
    from memgp.champions.library import locate
    from memgp.tasks.files import write_text

    from .saving import check_destination

    by_suffix = {suffix: name for name, suffix in reversed(SUFFIXES.items())}
    chosen = format or by_suffix.get(Path(out or "").suffix.lower(), "python")
    text = champions.export(TaskFlags(task_file=task_file).champion(champion), chosen)
    if out:
        check_destination(out, locate(champion))
        write_text(out, text)
    answer(json, {"format": chosen, "text": text, "path": out}, f"Saved {out}." if out else text.rstrip("\n"))

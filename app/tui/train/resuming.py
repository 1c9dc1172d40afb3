"""The dialogs of Resume: which run, and with what budget."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from textual.app import App

from memgp.champions.returns import show_return
from memgp.engine import Settings
from memgp.engine.search.checkpoint import Checkpoint
from memgp.tasks import InputError

from ...words import columns, percent
from ..background import in_thread
from ..widgets.dialogs import Ask, Choose
from ..widgets.fields import path_option


async def choose_checkpoint(app: App[Any], folder: Path) -> Checkpoint | None:
    paths = sorted(folder.glob("*.json"), key=lambda path: -path.lstat().st_mtime)
    rows = await in_thread(lambda: columns([_row(path) for path in paths]))
    prose = "Runs that were stopped or not solved, newest first." if paths else "No run here was stopped or unsolved."
    index = await app.push_screen_wait(Choose("Resume", prose, [*rows, "Another file ..."]))
    if index is None:
        return None
    if index < len(paths):
        return await in_thread(Checkpoint, paths[index])
    ask = Ask("Resume", "A checkpoint's path.", {"file": path_option()}, lambda file: Checkpoint(file.strip()))
    return await app.push_screen_wait(ask)


def _row(path: Path) -> tuple[str, str, str]:
    try:
        saved = Checkpoint(path)
    except InputError:
        return path.stem, "does not open", ""
    report = saved.report
    # Not called success, which is the champion's figure on its test, and may differ.
    standing = f"{percent(report.success)} in training"
    if saved.task.wants == "reward":
        standing = f"best return {show_return(report.best, 4)}"
    return path.stem, f"generation {report.generation:,}", standing


def ask_for_budget(saved: Checkpoint) -> Ask[Settings]:
    """It gives the settings to go on with."""
    report, settings = saved.report, saved.settings

    def changed(
        generations: int | None, evaluations: int | None, seconds: float | None, stop: bool, steps: int | None = None
    ) -> Settings:
        if generations is None and evaluations is None and seconds is None:
            raise InputError("give a total of generations, of evaluations or of seconds.")
        if generations is not None and generations <= report.generation:
            raise InputError(f"the run is at generation {report.generation:,} already. Give a larger total.")
        if evaluations is not None and evaluations <= report.evaluations:
            raise InputError(f"the run has taken {report.evaluations:,} evaluations already. Give a larger total.")
        return replace(
            settings, generations=generations, evaluations=evaluations, steps=steps, seconds=seconds, stop=stop
        )

    rules = Settings.rules()
    # A run ends short of its evaluations, as it begins no generation that could pass them.
    generation_cost = report.evaluations // report.generation
    values: dict[str, Any] = {
        "generations": _offered(settings.generations, report.generation, rules["generations"].high),
        "evaluations": _offered(
            settings.evaluations, report.evaluations + 2 * generation_cost, rules["evaluations"].high
        ),
    }
    if saved.task.wants == "reward":
        values["steps"] = settings.steps and 2 * settings.steps
    values["seconds"] = settings.seconds and settings.seconds * (2 if saved.history.seconds >= settings.seconds else 1)
    values["stop"] = settings.stop
    prose = (
        f"{saved.task}. The run is at generation {report.generation:,}, after {report.evaluations:,} evaluations.\n"
        "Give the new total. A budget that you leave empty sets no limit."
    )
    focus = "generations" if settings.generations else "evaluations" if settings.evaluations else "seconds"
    return Ask("Resume", prose, {name: rules[name] for name in values}, changed, values, focus, empty_means="no limit")


def _offered(budget: int | None, used: int, most: float) -> int | None:
    """The budget as it is, or twice that if it is used up."""
    if budget is None or used < budget:
        return budget
    return int(min(2 * budget, most))

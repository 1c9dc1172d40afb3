"""Which structure does a task need, and does evolution find it? Each kind alone, beside a free choice."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from memgp.engine.search.settings import AUTO

from .plan import Cell
from .result import Result

CAPTION = (
    "Runs solved when the search may use only that memory, and with a free choice. The last column counts what the "
    "solved runs of auto chose. No solved run means that none was found within the budget, not that none exists."
)


def memory_table(cells: Sequence[tuple[Cell, list[Result]]]) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each task that was run with more than one setting of `memory`."""
    by_task: dict[str, dict[str, list[Result]]] = defaultdict(dict)
    for cell, runs in cells:
        if "memory" in cell.settings:
            by_task[cell.title][cell.settings["memory"]] = runs
    compared = {title: by_memory for title, by_memory in by_task.items() if len(by_memory) > 1}
    settings = list(dict.fromkeys(memory for by_memory in compared.values() for memory in by_memory))
    rows = [
        [title, *(_solved(by_memory.get(memory, [])) for memory in settings), _choices(by_memory.get(AUTO, []))]
        for title, by_memory in compared.items()
    ]
    return ["task", *settings, "auto chose"], rows


def _solved(runs: list[Result]) -> str:
    return f"{sum(run.solved for run in runs)}/{len(runs)}" if runs else ""


def _choices(runs: list[Result]) -> str:
    counts = Counter(run.chosen for run in runs if run.solved)
    return ", ".join(f"{chosen} ({count})" for chosen, count in counts.most_common())

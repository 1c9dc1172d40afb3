"""Wording that the command line and the app share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine.objectives.forecast import Assessment

COMPILING = "Compiling the executor. This happens once, and takes about 15 seconds ..."
OVERTURNED = (
    "Not solved: the search accepted this champion, but the final checks found a mistake. "
    "Try more training episodes, or another seed."
)
VERDICT_SIGNS = {"proven": "✓", "fails": "✗", "unknown": "?"}
_SIZE_UNITS = {"trees": "nodes", "neat": "neurons and links", "linear": "instructions"}


def size_of(champion: "Champion") -> str:
    return f"{champion.nodes} {_SIZE_UNITS[champion.method]}"


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def ending(champion: "Champion") -> str:
    """The word for a run that was not interrupted."""
    return "Ended" if champion.record["training"]["solved_after"] is None else "Solved"


def percent(value: float) -> str:
    """Never 100% for less."""
    return f"{min(value, 99.9) if value < 100 else value:.1f}".removesuffix(".0") + "%"


def trained_success(champion: "Champion") -> float | None:
    from memgp.champions.champion import changed_since_scored

    success = None if changed_since_scored(champion) else champion.record.get("training", {}).get("success")
    return float(success) if isinstance(success, int | float) and 0 <= success <= 100 else None


def nmse_rows(assessment: "Assessment") -> list[list[str]]:
    header = ["NMSE", *assessment.nmse["champion"]]
    return [
        header,
        *([model, *(f"{value:.3g}" for value in scores.values())] for model, scores in assessment.nmse.items()),
    ]


def columns(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells)
    return [(indent + "  ".join(row)).rstrip() for row in padded]

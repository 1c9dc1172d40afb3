"""A champion as a row of the library, and the columns that a width has room for."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rich.cells import cell_len

from memgp.champions.champion import stored_verdict
from memgp.champions.library import SET, Entry
from memgp.champions.success import stored_success
from memgp.engine import Score

from ...success_words import rank_of, short_figure
from ...words import VERDICT_SIGNS
from .names import in_natural_order

MARK_WIDTH = 2
_PADDING, _LEAST_NOTE, _WIDTH_FOR_MEMORY = 2, 16, 110


@dataclass(eq=False)
class Row:
    """`verdict` and `score` are None until they are worked out. `problem` says why that cannot be done."""

    entry: Entry
    verdict: str | None = None
    score: Score | None = None
    problem: str = ""

    def __post_init__(self) -> None:
        self.problem = self.entry.problem
        if champion := self.entry.champion:
            self.verdict, self.score = stored_verdict(champion), stored_success(champion)
            self.problem = champion.task.why_no_episodes

    @cached_property
    def set_name(self) -> str:
        """Of the import or the seeds that it came with, if any."""
        name = self.entry.champion.record.get(SET) if self.entry.champion else None
        return name if isinstance(name, str) else ""

    @cached_property
    def saved_at(self) -> float:
        try:
            return self.entry.path.lstat().st_mtime
        except OSError:
            return 0.0

    @property
    def is_complete(self) -> bool:
        return bool(self.problem) or (self.verdict is not None and self.score is not None)

    @cached_property
    def _fixed_texts(self) -> dict[str, str]:
        if not (champion := self.entry.champion):
            return {"task": "does not open", "method": "", "memory": "", "size": "", "note": self.problem}
        return {
            "task": str(champion.task),
            "method": champion.method,
            "memory": ", ".join(champion.memories),
            "size": str(champion.nodes),
            "note": " ".join(champion.record.get("note", "").split()),
        }

    @property
    def texts(self) -> dict[str, str]:
        """By column."""
        success = short_figure(self.score) if self.score else "" if self.problem else "…"
        verdict = self.verdict or self._why_no_verdict
        signed = f"{VERDICT_SIGNS.get(verdict, ' ')} {verdict}"
        return {"name": self.entry.name, **self._fixed_texts, "success": success, "verdict": signed}

    @property
    def _why_no_verdict(self) -> str:
        if self.entry.lacks_task:
            return "no task"
        if self.entry.problem:
            return "damaged"
        return "error" if self.problem else "…"

    def matches(self, words: Sequence[str]) -> bool:
        text = " ".join(text for column, text in self.texts.items() if column != "note").casefold()
        return all(word in text for word in words)

    def sort_key(self, column: str) -> Any:
        if column == "success":
            return rank_of(self.score) if self.score else -math.inf
        return in_natural_order(self.texts[column].lstrip("✓✗? "))


def folded_texts(members: Sequence[Row]) -> dict[str, str]:
    """One row for them all: their number, the best success, and how many have the best verdict that any has."""
    best = max(members, key=lambda row: row.sort_key("success"))
    counts = Counter(row.verdict for row in members)
    verdict = next((verdict for verdict in ("proven", "unknown", "fails") if counts[verdict]), None)
    texts = best.texts | {
        "name": f"{members[0].set_name} ({len(members):,})",
        "note": "The best of them. Enter unfolds.",
    }
    return texts | {"verdict": f"{VERDICT_SIGNS[verdict]} {counts[verdict]:,} {verdict}"} if verdict else texts


def column_widths(rows: Sequence[Row], width: int) -> dict[str, int]:
    """Names and tasks share what the short columns leave, and the note takes what they do not need."""
    texts = [row.texts for row in rows]

    def widest(column: str) -> int:
        return max(map(cell_len, {column + "▲", *(text[column] for text in texts)}))

    short = {"method": 7, "memory": min(widest("memory"), width // 10), "size": 5, "success": 8, "verdict": 9}
    if any(row.set_name for row in rows):
        short["verdict"] = len("? 20 unknown")
    if width < _WIDTH_FOR_MEMORY:
        del short["memory"]
    free = max(24, width - 1 - sum(short.values()) - _PADDING * (len(short) + 2))
    widest_set = max((cell_len(f"{row.set_name} (20)") for row in rows if row.set_name), default=0)
    name = min(max(widest("name"), widest_set) + MARK_WIDTH, max(free * 3 // 5, free - widest("task")))
    task = min(widest("task"), free - name)
    note = free - name - task - _PADDING
    if note < _LEAST_NOTE:
        return {"name": name, "task": free - name, **short}
    return {"name": name, "task": task, **short, "note": note}

"""Wording that the command line and the app share."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine.objectives.forecast import Assessment

COMPILING = "Compiling the executor. This happens once, and takes up to a minute ..."
OVERTURNED = (
    "Not solved: the search accepted this champion, but the final checks found a mistake. "
    "Try more training episodes, or another seed."
)
_FELL_SHORT = "Not solved: it reached the target in training, but not in the final test. Try another seed."
VERDICT_SIGNS = {"proven": "✓", "fails": "✗", "unknown": "?"}
_MOST_NAMES = 3


def size_of(champion: "Champion") -> str:
    from memgp.engine.search.method import method_of

    unit = method_of(champion.agent).size_unit
    if champion.nodes == 1:
        unit = unit.split()[0].removesuffix("s")
    return f"{champion.nodes} {unit}"


def program_rows(champion: "Champion", formulas: Mapping[str, str] | None = None) -> list[tuple[str, str]]:
    """The program as a few lines: what each chosen memory is, unless its name says it all, and then each formula."""
    notes = champion.agent.memory_notes(champion.task)
    rows = [(name, _in_words(name, note)) for name, note in notes.items() if not _says_only_the_kind(name, note)]
    return rows + [(part, f"= {formula}") for part, formula in (formulas or champion.formulas()).items()]


def _in_words(name: str, note: str) -> str:
    """The kind is not said again where the name says it."""
    kind = name.rstrip("0123456789")
    for form, words in ((f"{kind} modulo ", "counts modulo "), (f"{kind} of capacity ", "has a capacity of ")):
        if note.startswith(form):
            return words + note.removeprefix(form)
    return f"is {with_article(note)}"


def _says_only_the_kind(name: str, note: str) -> bool:
    return note.removesuffix(" memory") == name.rstrip("0123456789")


def chosen_memories(champion: "Champion") -> str:
    """Such as `a queue and a register modulo 2`, or `no memory`."""
    from memgp.champions.explanation.chosen import rules_of  # `--help` loads this module, and no NumPy

    notes = list(champion.agent.memory_notes(champion.task).values())
    phrases = [f"another {note}" if note in notes[:place] else with_article(note) for place, note in enumerate(notes)]
    rules = rules_of(champion.agent)
    *others, last = phrases or ["no memory but its output" if rules and rules.keeps_an_output else "no memory"]
    return f"{', '.join(others)} and {last}" if others else last


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def a_few(names: Sequence[str]) -> str:
    """The names, or the first of many."""
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    return f"{names[0]} and {len(names) - 1} more"


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def ending(champion: "Champion") -> str:
    """The word for a run that was not interrupted."""
    if champion.record["training"]["solved_after"] is None:
        return "Ended"
    return "Solved" if champion.record["verdict"]["status"] == "proven" else "Solved without a proof"


def checks_passed(champion: "Champion") -> str:
    """What a run that is solved without a proof rests on. Empty for any other run."""
    record = champion.record["training"]
    if record["solved_after"] is None or champion.record["verdict"]["status"] == "proven":
        return ""
    return f"Checked on {record.get('checked') or plural(record['episodes'], 'fresh episode')}."


def overturned(champion: "Champion") -> str:
    """Why a champion that the search accepted is no solution."""
    return _FELL_SHORT if champion.task.wants == "reward" else OVERTURNED


def percent(value: float) -> str:
    """Never 100% for less."""
    if value < 100:
        value = min(value, 99.9)
    return f"{value:.1f}".removesuffix(".0") + "%"


def trained_success(champion: "Champion") -> float | None:
    from memgp.champions.champion import changed_since_scored

    if changed_since_scored(champion):
        return None
    success = champion.record.get("training", {}).get("success")
    is_percentage = isinstance(success, int | float) and 0 <= success <= 100
    return float(success) if is_percentage else None


def nmse_rows(assessment: "Assessment") -> list[list[str]]:
    rows = [["NMSE", *assessment.nmse["champion"]]]
    for model, scores in assessment.nmse.items():
        rows.append([model, *(f"{value:.3g}" for value in scores.values())])
    return rows


def columns(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(_padded, row, widths))).rstrip() for row in cells]


def _padded(text: str, width: int) -> str:
    """Like `ljust`, for characters of any width on the screen."""
    return text + " " * (width - cell_len(text))

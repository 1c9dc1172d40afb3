"""Which column is the answer, and which are the inputs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError, quoted
from ..reading.cells import fold, is_number
from ..reading.records import Cells, Records
from .steps import Layout

MAX_INPUTS = 64
ANSWER_KINDS = ("classes", "real")
_ANSWER_TITLES = ("answer", "label", "target", "response", "class", "output", "y")
_GROUP_TITLES = ("subject", "participant", "session", "sequence", "episode", "run", "group")
_PADDED_BITS = re.compile(r"0[01]{3,}")


@dataclass(frozen=True, kw_only=True)
class Request:
    """How the user wants a table read. `names` are columns whose cells are names, though they look like numbers."""

    column: str | None = None
    group: str | Sequence[str] | None = None
    string: str | None = None
    inputs: str | Sequence[str] | None = None
    names: str | Sequence[str] | None = None
    answers: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if self.answers not in (None, *ANSWER_KINDS):
            raise InputError(f"answers must be classes or real, not {quoted(self.answers)}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be . or , and not {quoted(self.decimal)}.")
        if self.string and (self.group or self.inputs):
            raise InputError("with --string each row is a whole sequence, so leave out --group and --inputs.")

    @property
    def titles(self) -> list[str]:
        """Every title that it mentions."""
        given = (self.column, self.group, self.string, self.inputs)
        return [title for titles in given for title in _listed(titles)]


def titles_in(records: Records, given: str | Sequence[str] | None) -> tuple[str, ...]:
    """The file's own spelling of titles that were given as a list, or with commas between them."""
    titles = [given] if isinstance(given, str) and records.matches(given) else _listed(given)
    return tuple(dict.fromkeys(records.header[records.find(title)] for title in titles))


def _listed(given: str | Sequence[str] | None) -> list[str]:
    titles = given.split(",") if isinstance(given, str) else given or ()
    return [str(title).strip() for title in titles if str(title).strip()]


def choose_layout(records: Records, request: Request) -> tuple[Layout, list[str]]:
    """The layout, and sentences on what it leaves out or may have missed."""
    group = titles_in(records, request.group)
    string = request.string or records.string
    inputs = titles_in(records, [string] if string else request.inputs)
    answer = _answer(records, request.column, (*group, *inputs), is_last_choice=bool(inputs))
    if answer in (*inputs, *group):
        raise InputError(f"{answer} is the answer, so it cannot also be an input or the group. Name other columns.")
    others = [title for title in records.header if title not in (answer, *group, *inputs)]
    if not inputs:
        inputs = tuple(title for title in others if title and _is_input(records, title, answer))
    if not 0 < len(inputs) <= MAX_INPUTS:
        raise InputError(
            f"a program reads from 1 to {MAX_INPUTS} columns, and this file gives it {len(inputs)}. "
            "Name them with --inputs."
        )
    spaced = bool(string) and (records.spaced or any(" " in text for text in records.column(inputs[0]).counts()))
    notes = []
    if unread := [title or "a column with no name" for title in others if title not in inputs]:
        notes.append(f"Not read: {', '.join(unread[:30])}.")
    if not group and not string:
        hints = [title for title in records.header if fold(title).removesuffix(" id") in _GROUP_TITLES]
        notes += [f"The file is one sequence. If {hint} tells several apart, add --group {hint}." for hint in hints[:1]]
    return Layout(inputs, answer, group, bool(string), spaced), notes


def _answer(records: Records, given: str | None, taken: tuple[str, ...], *, is_last_choice: bool) -> str:
    """Without a title, it is the one column that is called an answer, or the one that is left over."""
    if given is not None:
        return records.header[records.find(str(given))]
    free = [title for title in records.header if title and title not in taken]
    plain = [title for title in free if fold(title) in _ANSWER_TITLES]
    if len(plain) == 1:
        return plain[0]
    if is_last_choice and len(free) == 1:
        return free[0]
    titles = ", ".join(filter(None, records.header[:30]))
    raise InputError(f"say which column holds the answer, with --column. It has: {titles}.")


def _is_input(records: Records, title: str, answer: str) -> bool:
    """An empty column is none, nor is one of dates. One that may hold whole sequences is asked about."""
    from ..reading.dates import is_date  # loads pandas

    cells = records.column(title)
    texts = [text for text in cells.counts() if text]
    if all(not is_number(text) and is_date(text) for text in texts[:20]):
        return False
    if _looks_like_strings(cells, texts):
        raise InputError(
            f"{title} holds texts such as {quoted(max(texts[:20], key=len))}, which hardly repeat. If each is a "
            f"sequence with its {answer}, add --string {title}. Otherwise name the inputs with --inputs."
        )
    return True


def _looks_like_strings(cells: Cells, texts: list[str]) -> bool:
    if any(map(_PADDED_BITS.fullmatch, texts)) and set("".join(texts)) == {"0", "1"}:
        return True
    sample = texts[:200]
    is_words = sum(map(is_number, sample)) < len(sample) / 2 and max(map(len, sample)) > 2
    return is_words and len(texts) > max(5, len(cells.codes) / 2)

"""A table of text, held by column, whichever kind of file it came from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..episode import Ints
from ..errors import InputError, quoted, unknown
from .cells import fold

MAX_ROWS, MAX_CELLS = 5_000_000, 60_000_000


class Cells(NamedTuple):
    """A column with each distinct text held once. Cell i is `texts[codes[i]]`, and the code -1 stands for no cell."""

    codes: Ints
    texts: list[str]

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Cells":
        code_of: dict[str, int] = {}
        codes = np.fromiter((code_of.setdefault(cell.strip(), len(code_of)) for cell in cells), np.int64)
        return cls(codes, list(code_of))

    def take(self, places: Ints) -> "Cells":
        """The cells at these places. The place -1 gives no cell."""
        return Cells(np.append(self.codes, -1)[places], self.texts)

    def counts(self) -> dict[str, int]:
        """How often each text stands in the column, for those that do."""
        counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.texts))
        return {text: count for text, count in zip(self.texts, counts.tolist(), strict=True) if count}

    def first_place(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text)))

    def as_list(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]


class Records(NamedTuple):
    """`rows` has each record's row in the file. `delimiter` is that of a CSV file, and else empty."""

    header: list[str]
    columns: list[Cells]
    rows: Ints
    delimiter: str = ""
    # Whether the file itself says that a sequence's symbols are parted by spaces.
    spaced: bool = False
    # The column of sequences, in a format that fixes it.
    string: str | None = None

    def find(self, title: str) -> int:
        """The place of the column with that title, in any letter case."""
        matches = self.matches(title)
        if len(matches) > 1:
            raise InputError(f"{len(matches)} columns are named {quoted(title)}. Rename all but one.")
        if not matches:
            raise unknown("column", title, [name for name in self.header[:30] if name])
        return matches[0]

    def matches(self, title: str) -> list[int]:
        exact = [place for place, name in enumerate(self.header) if name == title]
        return exact or [place for place, name in enumerate(self.header) if fold(name) == fold(title)]

    def column(self, title: str) -> Cells:
        return self.columns[self.find(title)]

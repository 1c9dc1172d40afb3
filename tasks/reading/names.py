"""A task's names in a typed sequence, where some of them would otherwise be read as punctuation."""

import re
from typing import Any

from ..lexicon import Lexicon

_SEPARATORS = (None, ",", ";", "\t", "|")
_ROW_IN_BRACKETS = re.compile(r"[\[(]\s*-?[\d.]+\s*,")


class TypedNames:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._names = {name for alphabet in lexicon.alphabets for name in alphabet.code_of}
        self._characters = set("".join(self._names))

    def use(self, character: str) -> bool:
        return character in self._characters

    def whole_cells(self, line: str) -> list[str] | None:
        """The cells of a line of names and numbers, if some name has a character that marks rows or cells."""
        if self._characters.isdisjoint('[](),;|"') or _ROW_IN_BRACKETS.search(line):
            return None
        for separator in _SEPARATORS:
            cells = [cell.strip() for cell in line.split(separator)]
            if all(set(cell) <= self._characters or re.fullmatch(r"[-\d.]*|ask", cell) for cell in cells):
                return cells
        words = line.split()
        return words if all(set(word) <= self._characters | set("0123456789") for word in words) else None

    def is_name(self, cell: str, column: int) -> bool:
        return self._lexicon.input_code(cell, column) is not None

    def coded(self, cells: list[Any]) -> list[Any]:
        """A row with codes in the place of its names. With one input, a row may hold many steps."""
        width = len(self._lexicon.alphabets)
        if not self._lexicon.has_names or (width > 1 and len(cells) != width):
            return cells
        if width == 1:
            cells = [part for cell in cells for part in self._letters_apart(cell)]
        return [self._coded(cell, place % width) for place, cell in enumerate(cells)]

    def _coded(self, cell: Any, column: int) -> Any:
        code = self._lexicon.input_code(cell, column) if isinstance(cell, str) else None
        return cell if code is None else str(code)

    def _letters_apart(self, cell: Any) -> list[Any]:
        """Names of one character need no spaces between them."""
        is_word = isinstance(cell, str) and cell and not self.is_name(cell, 0) and set(cell) <= self._names
        return list(cell) if is_word else [cell]

"""Between the codes in which episodes hold names, and the values in which programs hold them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from memgp.tasks.episode import Floats
from memgp.tasks.lexicon import Lexicon

from ..functions.numbers import is_name, name_place, name_value


class Names:
    """On a step that asks, a symbol of 0 is a mere filler. It stays the number 0, whatever name has that code."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self._ask = lexicon.ask if lexicon else None
        self._names = lexicon.names if lexicon else ()
        self.value_of = {name: name_value(place) for place, name in enumerate(self._names)}
        alphabets = enumerate(lexicon.alphabets if lexicon else ())
        self._by_input = {
            column: {float(code): self.value_of[name] for code, name in alphabet.names}
            for column, alphabet in alphabets
            if alphabet.names
        }
        # A name that several inputs have takes the code of the first, and one of a class alone takes its number.
        self._code_of = {value: float(place) for place, value in enumerate(self.value_of.values())}
        for values in reversed(self._by_input.values()):
            self._code_of |= {value: code for code, value in values.items()}

    def coded(self, value: float) -> float:
        """A name as the code that episodes have for it."""
        return self._code_of.get(value, value)

    def named(self, value: float) -> str | float:
        return self.name_of(value) or value

    def name_of(self, value: float) -> str | None:
        """None for a number."""
        place = int(name_place(value)) if is_name(value) else len(self._names)
        return self._names[place] if place < len(self._names) else None

    def read_row(self, inputs: Sequence[float]) -> Sequence[float]:
        """One step's inputs as a program reads them."""
        if not self._by_input:
            return inputs
        row = list(inputs)
        for column, values in self._by_input.items():
            row[column] = values.get(row[column], row[column])
        if self._ask is not None and inputs[self._ask] and inputs[0] == 0:
            row[0] = 0.0
        return row

    def read_rows(self, inputs: Floats) -> Floats:
        """The same for many steps."""
        if not self._by_input:
            return inputs
        rows = inputs.astype(float)
        for column, values in self._by_input.items():
            codes, named = np.array(sorted(values.items())).T
            places = np.minimum(np.searchsorted(codes, inputs[:, column]), len(codes) - 1)
            rows[:, column] = np.where(codes[places] == inputs[:, column], named[places], inputs[:, column])
        if self._ask is not None:
            rows[(inputs[:, self._ask] != 0) & (inputs[:, 0] == 0), 0] = 0.0
        return rows


@lru_cache(maxsize=64)
def names_of(lexicon: Lexicon | None) -> Names:
    return Names(lexicon)

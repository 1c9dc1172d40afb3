"""Which of a task's symbols are numbers and which are names. Episodes hold a name as its code, a whole number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

# What a task declares for one input: the names of the codes 0, 1, 2..., or a name for each of some codes.
Names = Sequence[str] | Mapping[int, str]


@dataclass(frozen=True)
class Alphabet:
    """The symbols of one input. `numbers` is None where any other value may come, whole or not."""

    numbers: range | tuple[int, ...] | None = None
    names: tuple[tuple[int, str], ...] = ()

    @classmethod
    def named(cls, names: Names) -> "Alphabet":
        if isinstance(names, Mapping):
            return cls(None, tuple(sorted(names.items())))
        return cls((), tuple(enumerate(names)))

    @cached_property
    def name_of(self) -> dict[float, str]:
        return {float(code): name for code, name in self.names}

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {name: code for code, name in self.names}


@dataclass(frozen=True)
class Lexicon:
    """An alphabet for each input, and the names of the classes, if they have names.

    `ask` is the input that is 1 on the steps that ask for an answer, in a task whose first input is its symbol.
    """

    alphabets: tuple[Alphabet, ...]
    answers: tuple[str, ...] = ()
    ask: int | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name once. Those of the classes come first, so a class's name has its number as its place."""
        of_inputs = [name for alphabet in self.alphabets for _, name in alphabet.names]
        return tuple(dict.fromkeys([*self.answers, *of_inputs]))

    @property
    def is_whole(self) -> bool:
        """Whether the task says that its inputs are all names or whole numbers."""
        return all(alphabet.numbers is not None for alphabet in self.alphabets)

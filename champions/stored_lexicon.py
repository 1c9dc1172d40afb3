"""A task's lexicon as a champion's file holds it."""

from dataclasses import dataclass
from typing import Self

from memgp.tasks import InputError
from memgp.tasks.lexicon import Alphabet, Lexicon, names_problem


@dataclass(frozen=True)
class StoredAlphabet:
    """Its whole numbers are listed in `numbers`, or are all from `span[0]` to `span[1]`. With neither, any may come."""

    names: tuple[tuple[int, str], ...] = ()
    numbers: tuple[int, ...] | None = None
    span: tuple[int, int] | None = None

    @classmethod
    def of(cls, alphabet: Alphabet) -> Self:
        numbers = alphabet.numbers
        if isinstance(numbers, range) and numbers.step == 1:
            return cls(alphabet.names, span=(numbers.start, numbers.stop - 1))
        return cls(alphabet.names, None if numbers is None else tuple(map(int, numbers)))

    def read(self) -> Alphabet:
        return Alphabet(range(self.span[0], self.span[1] + 1) if self.span else self.numbers, self.names)


@dataclass(frozen=True)
class StoredLexicon:
    alphabets: tuple[StoredAlphabet, ...]
    answers: tuple[str, ...] = ()
    ask: int | None = None
    has_cues: bool = False

    @classmethod
    def of(cls, lexicon: Lexicon) -> Self | None:
        """None for the lexicon of a task that declares nothing."""
        if lexicon == Lexicon((Alphabet(),) * len(lexicon.alphabets)):
            return None
        return cls(tuple(map(StoredAlphabet.of, lexicon.alphabets)), lexicon.answers, lexicon.ask, lexicon.has_cues)

    def read(self, inputs: int) -> Lexicon:
        if len(self.alphabets) != inputs or self.ask not in (None, *range(1, inputs)):
            raise InputError(f"the lexicon does not fit the task's {inputs} inputs. Give each input one alphabet.")
        for names in (self.answers, *(dict(alphabet.names) for alphabet in self.alphabets)):
            if problem := names_problem(names):
                raise InputError(f"the lexicon is damaged. {problem}")
        return Lexicon(tuple(alphabet.read() for alphabet in self.alphabets), self.answers, self.ask, self.has_cues)

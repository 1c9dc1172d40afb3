"""The words that a tree may use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .expr import FUNCTIONS, Function


@dataclass(frozen=True)
class Vocabulary:
    """Trees hold DEAP's names. `leaves` and `calls` give the infix spelling of named leaves and of functions that
    have no sign: `queue_top` is `queue.top`, and `table_get` is `table.get`.

    Without types, a condition is a number: true when it is not 0, and 1 or 0 as a result.
    """

    inputs: Sequence[str]
    functions: Mapping[str, Function] = field(default_factory=lambda: FUNCTIONS)
    leaves: Mapping[str, str] = field(default_factory=dict)
    calls: Mapping[str, str] = field(default_factory=dict)
    typed: bool = True


# The inputs' names alone stand for the thesis's vocabulary.
Words = Vocabulary | Sequence[str]


def vocabulary_of(words: Words) -> Vocabulary:
    return words if isinstance(words, Vocabulary) else Vocabulary(words)

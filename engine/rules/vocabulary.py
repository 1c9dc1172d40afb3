"""The words that rules may use on a task: its inputs, its names, and names for memories."""

import keyword
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import count

from memgp.tasks import InputError
from memgp.tasks.errors import quoted
from memgp.tasks.lexicon import Alphabet

from ..functions.own import rule_functions
from .listing import is_output
from .syntax import NUMBER_WORDS, Word

ON, ALWAYS, IS = "on", "always", "is"
START, MODULO, CAPACITY = "start", "modulo", "capacity"
# `table.get(key)` is `table[key]`, in the form of DEAP's text. The comment is that text's first line.
GET, RULES_COMMENT = "get", "# memgp rules"
LINE_WORDS = {ON, ALWAYS, START, MODULO, CAPACITY}
_NUMBER_NAMES = {"inf", "nan"}
_LONGEST_NAME = 60


@lru_cache(maxsize=64)
def spellings(inputs: tuple[str, ...]) -> tuple[str, ...]:
    """Each input's name as rules write it: with `_` for what a name in Python cannot hold, and unlike any other."""
    spelt: list[str] = []
    for name in inputs:
        letters = unicodedata.normalize("NFKC", name).strip()
        word = re.sub("_+", "_", "".join(letter if f"_{letter}".isidentifier() else "_" for letter in letters))
        word = word if word.isidentifier() else f"_{word}"
        while word in spelt or word in _NUMBER_NAMES or keyword.iskeyword(word) or is_output(word):
            word += "_"
        spelt.append(word)
    return tuple(spelt)


def number_word(alphabet: Alphabet) -> Word:
    """The one of NUMBER_WORDS that suits these symbols."""
    bit, digit, number = NUMBER_WORDS
    numbers = alphabet.numbers
    if not numbers or len(numbers) > 10 or not all(0 <= each <= 9 for each in numbers):
        return number
    return bit if max(numbers) <= 1 else digit


def check_memory_name(name: str, inputs: Collection[str]) -> None:
    is_plain = name.isidentifier() and name == unicodedata.normalize("NFKC", name) and not name.startswith("__")
    if not is_plain or len(name) > _LONGEST_NAME:
        raise InputError(f"{quoted(name)} cannot name a memory. Use up to {_LONGEST_NAME} letters, digits and _.")
    if name in inputs:
        raise InputError(f"{name} is an input, which rules only read. Give the memory another name.")
    functions = {function.word for function in rule_functions().values() if not function.sign}
    if keyword.iskeyword(name) or name in LINE_WORDS | _NUMBER_NAMES | functions:
        raise InputError(f"{name} is a word of the rules themselves. Give the memory another name.")


def free_name(kind: str, taken: Collection[str]) -> str:
    """The first of `queue`, `queue2`, ... that is not taken."""
    names = (kind if number == 1 else f"{kind}{number}" for number in count(1))
    return next(name for name in names if name not in taken)

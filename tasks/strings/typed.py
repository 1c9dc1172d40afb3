"""Strings as people type them, and what to say when one is ill-formed."""

import re
from collections.abc import Collection, Mapping, Sequence

from ..errors import InputError, quoted

_LOOK_ALIKES = str.maketrans("×·−–", "**--")


def read_symbols(words: Sequence[str], spellings: Mapping[str, int], separators: str = "") -> list[int] | None:
    """The symbols that the words spell, or None if the words look like a table or its title."""
    symbol_of = {spelling.lower(): symbol for spelling, symbol in spellings.items()}
    text = " ".join(words)
    if len(symbol_of) < len(spellings):  # letter case tells some apart
        symbol_of = dict(spellings)
    else:
        text = text.lower()
    if re.search(r"\d\.\d", text) or {"symbol", "ask"} <= set(text.lower().split()):
        return None
    look_alikes = {sign: plain for sign, plain in _LOOK_ALIKES.items() if chr(sign) not in symbol_of}
    text = text.translate(look_alikes).translate(dict.fromkeys(map(ord, separators), " "))
    string: list[int] = []
    for token in _tokens(text, symbol_of):
        spelling = token.replace(" ", "")
        if spelling not in symbol_of:
            if not string and token.isalpha():
                return None
            raise InputError(f"place {len(string) + 1}: {quoted(token)} is not a symbol. Use {' '.join(spellings)}.")
        string.append(symbol_of[spelling])
    return string


def _tokens(text: str, spellings: Collection[str]) -> list[str]:
    longest_first = sorted(spellings, key=len, reverse=True)
    # A space may stand before the number in a name, as in "push 1".
    patterns = [re.sub(r"(?<=[a-z])(?=\d)", " ?", re.escape(spelling)) for spelling in longest_first]
    # Where a symbol can have two digits, digits that touch are one number.
    if any(spelling.isdecimal() and len(spelling) > 1 for spelling in spellings):
        patterns.insert(0, r"\d+")
    return re.findall("|".join([*patterns, r"[a-z]+", r"\S"]), text)


def misplaced(index: int, found: str, wanted: str) -> InputError:
    return InputError(f"place {index + 1}: {quoted(found)} cannot stand here. Write {wanted}.")


def cut_short(length: int, wanted: str) -> InputError:
    return InputError(f"the string ends too soon, after place {length}. Add {wanted}.")

"""Refusing a sequence that is too long, before it is built whole."""

import re

from ..episode import MAX_STEPS
from ..errors import InputError
from ..task import Task

_PIECE = re.compile(r".{1,20000}(?:\s|$)|.{1,20000}", re.DOTALL)
_MARKS = str.maketrans(',;|[]()"', " " * 8)
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_STEPS + 1}}}")


def refuse_long_text(text: str) -> None:
    if len(text) > 20 * MAX_STEPS or text.count("\n") > 2 * MAX_STEPS:
        raise _too_long()


def refuse_long_shorthand(task: Task, text: str) -> None:
    """Only the task knows how many steps its shorthand spells, so it reads a piece at a time."""
    if len(text) <= MAX_STEPS:
        return
    spaced = text.translate(_MARKS)
    if _LONG_WORD.search(spaced):
        raise _too_long()
    if len(spaced[:1000].strip().partition("\n")[0].split()) == len(task.inputs) > 1:
        return  # a table
    steps = 0
    for piece in _PIECE.finditer(spaced):
        steps += _count_steps(task, piece[0])
        # A piece may have opening steps of its own, so a close call is left to the whole reading.
        if steps > 1.01 * MAX_STEPS:
            raise _too_long()


def _count_steps(task: Task, piece: str) -> int:
    words = piece.split()
    if "\n" in piece and len(task.inputs) == 1 and len(words) > piece.count("\n") + 1 > 100:
        return 0  # a table with other columns beside the input
    episode = task.from_words(words) if words else None
    if episode:
        return len(episode)
    return len(words) // len(task.inputs) if "\n" not in piece else 0


def _too_long() -> InputError:
    return InputError(f"a sequence has at most {MAX_STEPS:,} steps. Give a shorter one.")

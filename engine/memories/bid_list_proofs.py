"""What the verifier knows of the list: its step on plain values, and the invariant that makes every answer right."""

from typing import NamedTuple

from .bid_list import NO_OP, POP_HEAD, POP_TAIL, PUSH, BidList, ListStore
from .memory import NEVER

# The list's values, head first.
Contents = tuple[float, ...]
# A count of spare items that stands for "this many or more".
_MANY = 32


def _holding(bid_list: BidList, contents: Contents) -> ListStore:
    store = bid_list.new_store()
    for value in contents:
        store.act(PUSH, NEVER, value)
    return store


def ends_shown(bid_list: BidList, contents: Contents) -> tuple[float, ...]:
    return _holding(bid_list, contents).shown()


def after_action(bid_list: BidList, contents: Contents, action: int, offered: float) -> tuple[Contents, float | None]:
    """The new contents, and the answer if there is one."""
    store = _holding(bid_list, contents)
    store.act(action, NEVER, offered)
    return tuple([item.value for item in store.items()]), store.answer


class Spares(NamedTuple):
    """The invariant: the agent's list is the teacher's, with some spare items before it and some behind it."""

    before: int = 0
    behind: int = 0


def spares_after(bid_list: BidList, spares: Spares, action: int, wanted: int, empty: bool) -> list[Spares]:
    """All that the spares may be after the action; nothing if the invariant may break.

    `wanted` is the teacher's action, and `empty` says that the teacher's list is empty before it.
    """
    if bid_list.answers_by_sign:
        return [spares] if _keeps_the_sign(action, wanted, empty) else []
    if empty:
        spares = Spares(min(_MANY, spares.before + spares.behind), 0)
    if wanted == NO_OP:
        return _while_the_teacher_waits(spares, action, empty)
    reaches_front = wanted == POP_HEAD or (wanted == POP_TAIL and empty)
    in_the_way = spares.before if reaches_front else spares.behind
    return [spares] if action == wanted and not in_the_way else []


def _keeps_the_sign(action: int, wanted: int, empty: bool) -> bool:
    """The teacher's items are all alike, so either pop serves. A spare item would be read as the head."""
    if action == wanted:
        return True
    may_pop = wanted == POP_HEAD or (wanted == NO_OP and empty)
    return may_pop and action in (POP_HEAD, POP_TAIL)


def _while_the_teacher_waits(spares: Spares, action: int, empty: bool) -> list[Spares]:
    """The agent may push a spare, or pop one."""
    before, behind = spares
    if action == PUSH:
        return [Spares(before, min(_MANY, behind + 1))]
    if action == NO_OP or (empty and not before):
        return [spares]
    if empty or action == POP_HEAD:
        return [Spares(fewer, behind) for fewer in _one_less(before)]
    return [Spares(before, fewer) for fewer in _one_less(behind)]


def _one_less(count: int) -> list[int]:
    if count == _MANY:
        return [count - 1, count]
    return [count - 1] if count else []

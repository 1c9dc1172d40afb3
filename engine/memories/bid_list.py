"""The thesis's list: four bids choose whether the step's item is pushed, or which end is popped."""

import math
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from memgp.tasks.episode import Floats, Ints
from memgp.tasks.teacher import ACTIONS, Action

from .memory import Item, Memory, RoleValues, Store, key_of

PUSH, POP_HEAD, NO_OP, POP_TAIL = map(int, Action)
BIDS = len(ACTIONS)
_SOURCE = '''def apply_bids(memory, bids, item):
    """The action and the item popped. The highest bid wins, a tie goes to the earliest, and NaN beats any number."""
    action = max(bids, key=lambda name: (math.isnan(bids[name]), bids[name]))
    if action == "push":
        memory.append(item)
    elif action != "no_op" and memory:
        return action, memory.pop(0 if action == "pop_head" else -1)
    return action, None'''


class Wiring(NamedTuple):
    """The list as the kernels take it."""

    present: bool = False
    shows_head: bool = False
    shows_tail: bool = False
    answers_by_sign: bool = False


@dataclass(frozen=True)
class BidList(Memory):
    """`ends` are those that the agent reads. The answer is the item popped, or else the sign of the head."""

    kind: ClassVar[str] = "list"
    acts: ClassVar[bool] = True
    end_names: ClassVar[tuple[str, str]] = ("head", "tail")

    name: str = "list"
    ends: tuple[str, ...] = ()
    answers_by_sign: bool = False

    @property
    def roles(self) -> tuple[str, ...]:
        return ACTIONS

    @property
    def shows(self) -> tuple[str, ...]:
        return self.ends

    @property
    def wiring(self) -> Wiring:
        return Wiring(True, "head" in self.ends, "tail" in self.ends, self.answers_by_sign)

    @property
    def source(self) -> str:
        return _SOURCE

    def new_store(self) -> "ListStore":
        return ListStore(self.ends, self.answers_by_sign)


def winner(bids: RoleValues) -> int:
    """The highest bid; a tie goes to the earliest, and a NaN beats every number."""
    action, best = NO_OP, None
    for role, bid in enumerate(bids):
        if bid is None:
            continue
        if math.isnan(bid):
            return role
        if best is None or bid > best:
            action, best = role, bid
    return action


class ListStore(Store):
    def __init__(self, ends: tuple[str, ...], answers_by_sign: bool) -> None:
        self._ends, self._answers_by_sign = ends, answers_by_sign
        self._items: deque[Item] = deque()
        self.action = NO_OP
        self.popped: float | None = None

    def shown(self) -> tuple[float, ...]:
        if not self._items:
            return (0.0,) * len(self._ends)
        return tuple(self._items[0 if end == "head" else -1].value for end in self._ends)

    def item_behind(self, shown: int) -> Item | None:
        return self._items[0 if self._ends[shown] == "head" else -1] if self._items else None

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        self.act(winner(values), step, offered)

    def act(self, action: int, step: int, offered: float) -> None:
        self.action, self.popped = action, None
        if action == PUSH:
            self._items.append(Item(offered, step))
        elif action == POP_HEAD and self._items:
            self.popped = self._items.popleft().value
        elif action == POP_TAIL and self._items:
            self.popped = self._items.pop().value

    @property
    def answer(self) -> float | None:
        """The answer after the last action, if there is one."""
        if not self._answers_by_sign:
            return self.popped
        return -1.0 if self._items and self._items[0].value < 0 else 1.0

    def items(self) -> list[Item]:
        """Head first."""
        return list(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def state_key(self) -> Hashable:
        return key_of([item.value for item in self._items])


# The compiled step, which the kernels inline. The list is `cells[head:tail]`.


def compiled_winner(taps: Ints, registers: Floats, stride: int, lane: int) -> int:
    """As `winner`. Bid i is in register `taps[i]`, which is negative for a role that the agent lacks."""
    action, best, found = NO_OP, 0.0, False
    for role in range(BIDS):
        if taps[role] >= 0:
            bid = registers[taps[role] * stride + lane]
            if not found or (best == best and not bid <= best):
                action, best, found = role, bid, True
    return action


def compiled_show(wiring: Wiring, cells: Floats, head: int, tail: int, registers: Floats, first: int) -> None:
    if wiring.shows_head:
        registers[first] = cells[head] if head < tail else 0.0
    if wiring.shows_tail:
        registers[first + wiring.shows_head] = cells[tail - 1] if head < tail else 0.0


def compiled_act(
    wiring: Wiring, cells: Floats, head: int, tail: int, action: int, offered: float
) -> tuple[int, int, float]:
    """The new head and tail, and the answer, or NaN."""
    answer = math.nan
    if action == PUSH:
        cells[tail] = offered
        tail += 1
    elif action == POP_HEAD and head < tail:
        answer = cells[head]
        head += 1
    elif action == POP_TAIL and head < tail:
        tail -= 1
        answer = cells[tail]
    if wiring.answers_by_sign:
        answer = -1.0 if head < tail and cells[head] < 0 else 1.0
    return head, tail, answer

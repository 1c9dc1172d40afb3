"""The kinds of memory, a module for each."""

from .associative import Associative
from .bid_list import BidList
from .choosable import Choosable
from .heap import Heap
from .memory import Memory
from .queue import Queue
from .register import Register
from .stack import Stack
from .state import State
from .table import Table

__all__ = ["CHOOSABLE_KINDS", "KINDS", "BidList", "Choosable", "Memory", "State"]

# The kernels know a kind by its place here.
_CHOOSABLE: tuple[type[Choosable], ...] = (Register, Stack, Queue, Heap, Table, Associative)

CHOOSABLE_KINDS = {kind.kind: kind for kind in _CHOOSABLE}
KINDS: dict[str, type[Memory]] = {BidList.kind: BidList, State.kind: State, **CHOOSABLE_KINDS}

"""The kinds of memory, a module for each."""

from .associative import AssociativeMemory
from .bid_list import BidList
from .choosable import Choosable
from .container import ContainerMemory
from .heap import HeapMemory
from .memory import Memory
from .queue import QueueMemory
from .register import Register
from .stack import StackMemory
from .state import State
from .table import TableMemory

__all__ = ["CHOOSABLE_KINDS", "CONTAINERS", "KIND_NUMBERS", "BidList", "Choosable", "Memory", "Register", "State"]

# Add a new kind at the end: kernels and checkpoints know a kind by its place.
CONTAINERS: tuple[type[ContainerMemory], ...] = (StackMemory, QueueMemory, HeapMemory, TableMemory, AssociativeMemory)

_CHOOSABLE: tuple[type[Choosable], ...] = (Register, *CONTAINERS)
CHOOSABLE_KINDS = {kind.kind: kind for kind in _CHOOSABLE}
KIND_NUMBERS = {name: number for number, name in enumerate(CHOOSABLE_KINDS)}

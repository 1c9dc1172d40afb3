"""The kinds of memory, a module for each."""

from .bid_list import BidList
from .memory import Memory
from .state import State

__all__ = ["KINDS", "BidList", "Memory", "State"]

KINDS: dict[str, type[Memory]] = {kind.kind: kind for kind in (BidList, State)}

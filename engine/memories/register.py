"""A register: one value, which a write replaces."""

from dataclasses import dataclass

from .choosable import Choosable
from .memory import Store
from .state import StateStore


@dataclass(frozen=True)
class Register(Choosable):
    """It holds `start` at first."""

    kind = "register"
    single = True
    shown_parts = ("",)
    odds = 11
    share_of_restarts = 1.0

    def new_store(self) -> Store:
        return StateStore(self.start)

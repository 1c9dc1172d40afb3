"""A register: one value, which may wrap around a modulus."""

from dataclasses import dataclass

from memgp.tasks.episode import Floats

from .choosable import Choosable, Compiled, Gene, Start, numbers
from .memory import RoleValues, Store
from .state import StateStore
from .whole import wrapped


def _update(cells: Floats, at: int, room: int, modulus: int, value: float, b: float, c: float) -> tuple[float, float]:
    return (wrapped(value, float(modulus)) if modulus else value), 0.0


@dataclass(frozen=True)
class Register(Choosable):
    """It starts at 0 and takes its tree's value. With a modulus, that is made whole and wrapped."""

    kind = "register"
    single = True
    role_parts = shown_parts = ("",)
    gene_rule = Gene("modulus", 1_000_000, (0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 3, 4, 5))
    compiled = Compiled(_update, cells_per_item=0)
    odds = 5
    starts = (
        (
            *(Start.FROM_ITSELF, Start.FROM_ITSELF, Start.INPUT, Start.INPUT, Start.ANY),
            *(Start.SUMMING, Start.HOLDING, Start.HOLDING, Start.FLIPPING, Start.LATCHING),
        ),
    )
    source = """class Register:
    def __init__(self, modulus=0):
        self.modulus, self.value = modulus, 0.0

    def shown(self):
        return [self.value]

    def update(self, value):
        if self.modulus:
            value = math.floor(value + 0.5) % self.modulus if abs(value) <= 1e15 else 0
        self.value = float(value)"""

    @property
    def summary(self) -> str:
        return f"register modulo {self.gene}" if self.gene else self.kind

    @property
    def bounded(self) -> bool:
        return self.gene > 0

    def new_store(self) -> Store:
        return RegisterStore(self.gene)


class RegisterStore(StateStore):
    def __init__(self, modulus: int) -> None:
        super().__init__()
        self._modulus = modulus

    def update(self, values: RoleValues, step: int, offered: float) -> None:
        (value,) = numbers(values)
        super().update([wrapped(value, self._modulus) if self._modulus else value], step, offered)

"""Three small state machines."""

from .machine import MachineTask

Ends = tuple[int, int] | None


class EvenPairs(MachineTask):
    """Read random bits. Answer 1 if the first and the last differ, else 0.

    Example: 0111 gives 1
    """

    name = "even-pairs"
    symbols = 2
    classes = 2
    start = None

    def after(self, state: Ends, symbol: int) -> Ends:
        first = symbol if state is None else state[0]
        return first, symbol

    def answer_in(self, state: Ends) -> int | None:
        return None if state is None else int(state[0] != state[1])


class ParityCheck(MachineTask):
    """Read random bits. Answer their sum, modulo 2.

    Example: 1011 gives 1
    """

    name = "parity-check"
    symbols = 2
    classes = 2
    start = 0

    def after(self, state: int, symbol: int) -> int:
        return (state + symbol) % 2

    def answer_in(self, state: int) -> int:
        return state


class CycleNavigation(MachineTask):
    """Walk at random on a ring of 5 places: 0 is a step back, 1 stays, 2 is a step on. Answer the last place.

    Example: 0102 gives 4
    """

    name = "cycle-navigation"
    symbols = 3
    classes = 5
    start = 0
    sequence_hint = "0 (back), 1 (stay) and 2 (on): 0102"

    def after(self, state: int, symbol: int) -> int:
        return (state + symbol - 1) % 5

    def answer_in(self, state: int) -> int:
        return state

"""Carry out pushes and pops on a stack of bits."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from .base import CONTEXT_FREE, String, StringTask, random_string
from .typed import cut_short, misplaced

BITS = (0, 1)
POP, PUSH_0, PUSH_1 = ORDERS = (2, 3, 4)
SIGNS = {POP: "pop", PUSH_0: "push0", PUSH_1: "push1"}
END = 2


class StackManipulation(StringTask):
    """Read a stack of 1 to n-1 random bits, bottom first, then random orders. Answer the stack, top first, then 2.

    A pop leaves an empty stack as it is.

    Example: 011 pop push0 gives 0 1 0 end
    """

    name = "stack-manipulation"
    level = CONTEXT_FREE
    symbols = 5
    classes = 3
    signs = SIGNS
    end_mark = END
    least_length = 2
    sequence_hint = "bits, then pop, push0 or push1: 011 pop push0"

    def draw(self, length: int, rng: np.random.Generator) -> String:
        height = int(rng.integers(1, length))
        return random_string(BITS, height, rng) + random_string(ORDERS, length - height, rng)

    def answers_to(self, string: String) -> Sequence[int]:
        stack = []
        for symbol in string:
            if symbol in BITS:
                stack.append(symbol)
            elif symbol != POP:
                stack.append(symbol - PUSH_0)
            elif stack:
                stack.pop()
        return [*reversed(stack), END]

    def strings(self, length: int) -> Iterator[String]:
        length = max(length, self.least_length)
        for height in range(1, length):
            yield from product(*[BITS] * height, *[ORDERS] * (length - height))

    def check(self, string: String) -> None:
        if string[0] not in BITS:
            raise misplaced(0, self.show_symbol(string[0]), "the stack first, as one bit or more")
        for index in range(1, len(string)):
            if string[index] in BITS and string[index - 1] in ORDERS:
                raise misplaced(index, str(string[index]), f"push{string[index]}, as the orders have begun")
        if string[-1] in BITS:
            raise cut_short(len(string), "pop, push0 or push1")

"""The 62 MIPS tasks.

Michaud et al. (2024), "Opening the AI black box: program synthesis via mechanistic interpretability".

These are our own generators, written from the paper's one-line descriptions. Its ranges and ties may differ, so each
docstring states the rule in full. Every step wants an answer, inputs are drawn evenly, and a window that reaches before
the start holds zeros there. An episode has 10 steps, or 20 where the window is 5 or more.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, ClassVar

import numpy as np

from memgp.tasks import Step, Task, option

Column = list[int]

BITS, NUMBERS, SIGNED, FORCES = range(2), range(100), range(-99, 100), range(-10, 11)
_LONGEST = 100_000
# Sums of a few whole numbers below this are exact in floats, in any order.
_EXACT = 2**50


class MipsTask(Task):
    """A subclass says which `values` an input takes, and writes `answers_to`, which gets a column for each input."""

    inputs: ClassVar[tuple[str, ...]] = ("x",)
    size_option = "length"
    usual_memory = "auto"
    values: ClassVar[range] = NUMBERS

    length: int = option(10, "Steps", 1, _LONGEST)

    def answers_to(self, *columns: Column) -> Iterable[Any]:
        raise NotImplementedError

    def draw(self, rng: np.random.Generator) -> list[Column]:
        return rng.integers(self.values.start, self.values.stop, (len(self.inputs), self.length)).tolist()

    def steps(self, rng: np.random.Generator) -> Iterator[Step]:
        columns = self.draw(rng)
        for *inputs, answer in zip(*columns, self.answers_to(*columns), strict=True):
            yield Step(inputs, answer=answer)


class _OfBits(MipsTask):
    values, classes = BITS, 2


class _Longer(MipsTask):
    length: int = option(20, "Steps", 1, _LONGEST)


def windows(column: Column, width: int) -> list[Column]:
    """For each step, the last `width` values, oldest first."""
    padded = [0] * (width - 1) + column
    return [padded[step : step + width] for step in range(len(column))]


class _Addition(MipsTask):
    inputs = ("x", "y")

    def answers_to(self, x: Column, y: Column) -> Iterable[Any]:
        carry = 0
        for left, right in zip(x, y, strict=True):
            carry, digit = divmod(left + right + carry, len(self.values))
            yield digit


class BinaryAddition(_Addition):
    """Two numbers in base 2, a digit of each on a step, lowest first. Answer that digit of their sum."""

    name = "base-2-addition"  # binary-addition is a built-in task
    values, classes = range(2), 2


class Base3Addition(_Addition):
    """Two numbers in base 3, a digit of each on a step, lowest first. Answer that digit of their sum."""

    name = "base-3-addition"
    values, classes = range(3), 3


class Base4Addition(_Addition):
    """Two numbers in base 4, a digit of each on a step, lowest first. Answer that digit of their sum."""

    name = "base-4-addition"
    values, classes = range(4), 4


class Base5Addition(_Addition):
    """Two numbers in base 5, a digit of each on a step, lowest first. Answer that digit of their sum."""

    name = "base-5-addition"
    values, classes = range(5), 5


class Base6Addition(_Addition):
    """Two numbers in base 6, a digit of each on a step, lowest first. Answer that digit of their sum."""

    name = "base-6-addition"
    values, classes = range(6), 6


class Base7Addition(_Addition):
    """Two numbers in base 7, a digit of each on a step, lowest first. Answer that digit of their sum."""

    name = "base-7-addition"
    values, classes = range(7), 7


class BitwiseXor(_OfBits):
    """Two bits. Answer x xor y."""

    name = "bitwise-xor"
    inputs = ("x", "y")

    def answers_to(self, x: Column, y: Column) -> Iterable[Any]:
        return [left ^ right for left, right in zip(x, y, strict=True)]


class BitwiseOr(_OfBits):
    """Two bits. Answer x or y."""

    name = "bitwise-or"
    inputs = ("x", "y")

    def answers_to(self, x: Column, y: Column) -> Iterable[Any]:
        return [left | right for left, right in zip(x, y, strict=True)]


class BitwiseAnd(_OfBits):
    """Two bits. Answer x and y."""

    name = "bitwise-and"
    inputs = ("x", "y")

    def answers_to(self, x: Column, y: Column) -> Iterable[Any]:
        return [left & right for left, right in zip(x, y, strict=True)]


class BitwiseNot(_OfBits):
    """A bit. Answer 1 - x."""

    name = "bitwise-not"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [1 - bit for bit in x]


class _ParityLast(_OfBits):
    width: ClassVar[int]

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [sum(window) % 2 for window in windows(x, self.width)]


class ParityLast2(_ParityLast):
    """Bits. Answer the sum of the last 2, modulo 2."""

    name = "parity-last-2"
    width = 2


class ParityLast3(_ParityLast):
    """Bits. Answer the sum of the last 3, modulo 2."""

    name = "parity-last-3"
    width = 3


class ParityLast4(_ParityLast):
    """Bits. Answer the sum of the last 4, modulo 2."""

    name = "parity-last-4"
    width = 4


class ParityAll(_OfBits):
    """Bits. Answer the sum of all so far, modulo 2."""

    name = "parity-all"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [total % 2 for total in accumulate(x)]


class ParityZeros(_OfBits):
    """Bits. Answer the number of zeros so far, modulo 2."""

    name = "parity-zeros"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [zeros % 2 for zeros in accumulate(1 - bit for bit in x)]


class EvensCounter(MipsTask):
    """Numbers 0-99. Answer how many so far were even."""

    name = "evens-counter"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return accumulate(1 - number % 2 for number in x)


class SumAll(MipsTask):
    """Numbers 0-99. Answer the sum of all so far."""

    name = "sum-all"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return accumulate(x)


class _SumLast(MipsTask):
    width: ClassVar[int]

    def answers_to(self, x: Column) -> Iterable[Any]:
        return map(sum, windows(x, self.width))


class SumLast2(_SumLast):
    """Numbers 0-99. Answer the sum of the last 2."""

    name = "sum-last-2"
    width = 2


class SumLast3(_SumLast):
    """Numbers 0-99. Answer the sum of the last 3."""

    name = "sum-last-3"
    width = 3


class SumLast4(_SumLast):
    """Numbers 0-99. Answer the sum of the last 4."""

    name = "sum-last-4"
    width = 4


class SumLast5(_Longer, _SumLast):
    """Numbers 0-99. Answer the sum of the last 5."""

    name = "sum-last-5"
    width = 5


class SumLast6(_Longer, _SumLast):
    """Numbers 0-99. Answer the sum of the last 6."""

    name = "sum-last-6"
    width = 6


class SumLast7(_Longer, _SumLast):
    """Numbers 0-99. Answer the sum of the last 7."""

    name = "sum-last-7"
    width = 7


class _Previous(MipsTask):
    lag: ClassVar[int]

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [window[0] for window in windows(x, self.lag + 1)]


class CurrentNumber(_Previous):
    """Numbers 0-99. Answer the current one."""

    name = "current-number"
    lag = 0


class Prev1(_Previous):
    """Numbers 0-99. Answer the one 1 step back."""

    name = "prev-1"
    lag = 1


class Prev2(_Previous):
    """Numbers 0-99. Answer the one 2 steps back."""

    name = "prev-2"
    lag = 2


class Prev3(_Previous):
    """Numbers 0-99. Answer the one 3 steps back."""

    name = "prev-3"
    lag = 3


class Prev4(_Longer, _Previous):
    """Numbers 0-99. Answer the one 4 steps back."""

    name = "prev-4"
    lag = 4


class Prev5(_Longer, _Previous):
    """Numbers 0-99. Answer the one 5 steps back."""

    name = "prev-5"
    lag = 5


class PreviousEqualsCurrent(MipsTask):
    """Numbers 0-4. Answer 1 if the current one equals the one before."""

    name = "previous-equals-current"
    values, classes = range(5), 2

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [int(now == before) for before, now in windows(x, 2)]


class DiffLast2(MipsTask):
    """Numbers 0-99. Answer the current one minus the one before."""

    name = "diff-last-2"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [now - before for before, now in windows(x, 2)]


class AbsDiff(MipsTask):
    """Numbers 0-99. Answer the distance between the current one and the one before."""

    name = "abs-diff"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [abs(now - before) for before, now in windows(x, 2)]


class AbsCurrent(MipsTask):
    """Numbers from -99 to 99. Answer the absolute value of the current one."""

    name = "abs-current"
    values = SIGNED

    def answers_to(self, x: Column) -> Iterable[Any]:
        return map(abs, x)


class DiffAbsValues(MipsTask):
    """Numbers from -99 to 99. Answer the absolute value of the current one, minus that of the one before."""

    name = "diff-abs-values"
    values = SIGNED

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [abs(now) - abs(before) for before, now in windows(x, 2)]


class MinSeen(MipsTask):
    """Numbers 0-99. Answer the least so far."""

    name = "min-seen"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return accumulate(x, min)


class MaxSeen(MipsTask):
    """Numbers 0-99. Answer the greatest so far."""

    name = "max-seen"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return accumulate(x, max)


class _Majority(MipsTask):
    def answers_to(self, x: Column) -> Iterable[Any]:
        counts: Counter[int] = Counter()
        for number in x:
            counts[number] += 1
            yield max(self.values, key=counts.__getitem__)


class Majority0To1(_Majority):
    """Numbers 0-1. Answer the commonest so far, and the least of a tie."""

    name = "majority-0-1"
    values, classes = range(2), 2


class Majority0To2(_Majority):
    """Numbers 0-2. Answer the commonest so far, and the least of a tie."""

    name = "majority-0-2"
    values, classes = range(3), 3


class Majority0To3(_Majority):
    """Numbers 0-3. Answer the commonest so far, and the least of a tie."""

    name = "majority-0-3"
    values, classes = range(4), 4


class EvensDetector(MipsTask):
    """Numbers 0-99. Answer 1 if the current one is even."""

    name = "evens-detector"
    classes = 2

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [1 - number % 2 for number in x]


class PerfectSquareDetector(MipsTask):
    """Numbers 0-19. Answer 1 if the current one is 0, 1, 4, 9 or 16."""

    name = "perfect-square-detector"
    values, classes = range(20), 2

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [int(math.isqrt(number) ** 2 == number) for number in x]


class BitPalindrome(_OfBits):
    """Bits, of which the first 2 to 10 are a palindrome. Answer 1 if all the bits so far are one."""

    name = "bit-palindrome"

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [int(x[:count] == x[:count][::-1]) for count in range(1, len(x) + 1)]

    def draw(self, rng: np.random.Generator) -> list[Column]:
        (bits,) = super().draw(rng)
        planted = min(int(rng.integers(2, 11)), self.length)
        for place in range(planted // 2):
            bits[planted - 1 - place] = bits[place]
        return [bits]


class BalancedParenthesis(_OfBits):
    """Bits: 1 opens a bracket and 0 closes one. Answer 1 if none is open, and none has closed with none open."""

    name = "balanced-parenthesis"

    def answers_to(self, x: Column) -> Iterable[Any]:
        depths = list(accumulate(1 if bit else -1 for bit in x))
        return [int(depth == 0 and least >= 0) for depth, least in zip(depths, accumulate(depths, min), strict=True)]


class ParityBitsMod2(ParityAll):
    """Bits. Answer the number of ones so far, modulo 2. This is parity-all again."""

    name = "parity-bits-mod-2"


class _Alternating(_OfBits):
    width: ClassVar[int]

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [int(all(a != b for a, b in pairwise(window))) for window in windows(x, self.width)]


class AlternatingLast3(_Alternating):
    """Bits. Answer 1 if no two neighbours among the last 3 are equal."""

    name = "alternating-last-3"
    width = 3


class AlternatingLast4(_Alternating):
    """Bits. Answer 1 if no two neighbours among the last 4 are equal."""

    name = "alternating-last-4"
    width = 4


class BitShiftRight(_OfBits, _Previous):
    """Bits. Answer the one before."""

    name = "bit-shift-right"
    lag = 1


class BitDotProdMod2(_OfBits):
    """Two bits. Answer the sum of x * y so far, modulo 2."""

    name = "bit-dot-prod-mod-2"
    inputs = ("x", "y")

    def answers_to(self, x: Column, y: Column) -> Iterable[Any]:
        return [total % 2 for total in accumulate(left * right for left, right in zip(x, y, strict=True))]


class _Division(_OfBits):
    divisor: ClassVar[int]

    def answers_to(self, x: Column) -> Iterable[Any]:
        remainder = 0
        for bit in x:
            digit, remainder = divmod(2 * remainder + bit, self.divisor)
            yield digit


class Div3(_Division):
    """A binary number, highest bit first. Answer the next bit of its quotient by 3, as in long division."""

    name = "div-3"
    divisor = 3


class Div5(_Division):
    """A binary number, highest bit first. Answer the next bit of its quotient by 5, as in long division."""

    name = "div-5"
    divisor = 5


class Div7(_Division):
    """A binary number, highest bit first. Answer the next bit of its quotient by 7, as in long division."""

    name = "div-7"
    divisor = 7


class _AddMod(MipsTask):
    def answers_to(self, x: Column) -> Iterable[Any]:
        return [total % len(self.values) for total in accumulate(x)]


class AddMod3(_AddMod):
    """Numbers 0-2. Answer the sum of all so far, modulo 3."""

    name = "add-mod-3"
    values, classes = range(3), 3


class AddMod4(_AddMod):
    """Numbers 0-3. Answer the sum of all so far, modulo 4."""

    name = "add-mod-4"
    values, classes = range(4), 4


class AddMod5(_AddMod):
    """Numbers 0-4. Answer the sum of all so far, modulo 5."""

    name = "add-mod-5"
    values, classes = range(5), 5


class AddMod6(_AddMod):
    """Numbers 0-5. Answer the sum of all so far, modulo 6."""

    name = "add-mod-6"
    values, classes = range(6), 6


class AddMod7(_AddMod):
    """Numbers 0-6. Answer the sum of all so far, modulo 7."""

    name = "add-mod-7"
    values, classes = range(7), 7


class AddMod8(_AddMod):
    """Numbers 0-7. Answer the sum of all so far, modulo 8."""

    name = "add-mod-8"
    values, classes = range(8), 8


class Dithering(MipsTask):
    """Numbers 0-15. Answer how much floor(sum so far / 15) rose."""

    name = "dithering"
    values, classes = range(16), 2

    def answers_to(self, x: Column) -> Iterable[Any]:
        return [now // 15 - before // 15 for before, now in pairwise(accumulate(x, initial=0))]


class NewtonFreebody(MipsTask):
    """Forces from -10 to 10. From rest at 0, v += force and then p += v. Answer p."""

    name = "newton-freebody"
    inputs, values = ("force",), FORCES

    def answers_to(self, x: Column) -> Iterable[Any]:
        return accumulate(accumulate(x))


class NewtonGravity(MipsTask):
    """Forces from -10 to 10. From rest at 0, v += force - 1 and then p += v. Answer p."""

    name = "newton-gravity"
    inputs, values = ("force",), FORCES

    def answers_to(self, x: Column) -> Iterable[Any]:
        return accumulate(accumulate(force - 1 for force in x))


class NewtonSpring(MipsTask):
    """Forces from -10 to 10. From rest at 0, v += force - p and then p += v. Answer p."""

    name = "newton-spring"
    inputs, values = ("force",), FORCES

    def answers_to(self, x: Column) -> Iterable[Any]:
        velocity = position = 0
        for force in x:
            velocity += force - position
            position += velocity
            yield position


class NewtonMagnetic(MipsTask):
    """Two forces from -10 to 10. From rest at 0, v += force + (-v_y, v_x) and then p += v. Answer both parts of p.

    The speed doubles in two steps. No answer is asked once a part of v or p has reached 2^50, at about step 95, as an
    agent's floats would soon round the right one.
    """

    name = "newton-magnetic"
    inputs, values = ("force_x", "force_y"), FORCES
    answers_per_step = 2

    def answers_to(self, x: Column, y: Column) -> Iterable[Any]:
        v_x = v_y = p_x = p_y = 0
        for step, (force_x, force_y) in enumerate(zip(x, y, strict=True)):
            v_x, v_y = v_x + force_x - v_y, v_y + force_y + v_x
            p_x, p_y = p_x + v_x, p_y + v_y
            if max(map(abs, (v_x, v_y, p_x, p_y))) >= _EXACT:
                yield from [math.nan] * (len(x) - step)
                return
            yield p_x, p_y


# In the order in which they stand above.
MIPS_TASKS: tuple[type[MipsTask], ...] = tuple(
    kind for kind in list(globals().values()) if isinstance(kind, type) and issubclass(kind, MipsTask) and kind.name
)

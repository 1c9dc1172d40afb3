"""Ten tasks that the search was not tuned on. Report them apart, and change no setting for their sake.

All follow the protocol of the built-in string tasks: training on lengths 1-40, and a test on 41-500.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby, product

import numpy as np

from memgp.tasks import InputError, MachineTask
from memgp.tasks.strings.base import CONTEXT_FREE, CONTEXT_SENSITIVE, REGULAR, String, StringTask, random_string


def letters(text: str) -> dict[int, str]:
    return dict(enumerate(text))


class EndsWithAba(MachineTask):
    """Read the letters a and b. Answer 1 if the last three are a b a.

    Example: bbaba gives 1
    """

    name = "ends-with-aba"
    symbols, signs, classes = 2, letters("ab"), 2
    start = ()

    def after(self, state: tuple[int, ...], symbol: int) -> tuple[int, ...]:
        return (*state, symbol)[-3:]

    def answer_in(self, state: tuple[int, ...]) -> int:
        return int(state == (0, 1, 0))


class FlipFlop(MachineTask):
    """Read pairs of an order, w (write) or i (ignore), and a bit. Answer the bit last written, or 0.

    Example: w1 i0 gives 1
    """

    name = "flip-flop"
    WRITE, IGNORE = 2, 3
    symbols, signs, classes = 4, {WRITE: "w", IGNORE: "i"}, 2
    # The bit, and the order that waits for its bit.
    start = (0, None)

    def allowed(self, state: tuple[int, int | None]) -> Sequence[int]:
        return (self.WRITE, self.IGNORE) if state[1] is None else (0, 1)

    def after(self, state: tuple[int, int | None], symbol: int) -> tuple[int, int | None]:
        bit, order = state
        if order is None:
            return bit, symbol
        return symbol if order == self.WRITE else bit, None

    def answer_in(self, state: tuple[int, int | None]) -> int | None:
        return state[0] if state[1] is None else None


class ShellGame(MachineTask):
    """A ball is under cup 0 of three. l swaps cups 0 and 1, r swaps 1 and 2, and o swaps 0 and 2. Answer its cup.

    Example: l r o l gives 1
    """

    name = "shell-game"
    symbols, signs, classes = 3, letters("lro"), 3

    def after(self, state: int, symbol: int) -> int:
        one, other = ((0, 1), (1, 2), (0, 2))[symbol]
        return {one: other, other: one}.get(state, state)

    def answer_in(self, state: int) -> int:
        return state


class LongestRun(StringTask):
    """Read bits. Answer the length of the longest run of ones.

    Example: 0110111 gives 3
    """

    name = "longest-run"
    level = CONTEXT_SENSITIVE
    classes = None

    def answers_to(self, string: String) -> Sequence[int]:
        return [max(sum(run) for _, run in groupby(string))]


class EqualBlocks(StringTask):
    """Read some a, then some b, then some c. Answer 1 if there are as many of each, as in half of the strings.

    The others have one or two letters moved to another block or left out. A length is rounded down to a multiple of 3.

    Example: aabbcc gives 1
    """

    name = "equal-blocks"
    level = CONTEXT_SENSITIVE
    symbols, signs = 3, letters("abc")
    least_length = 3

    def draw(self, length: int, rng: np.random.Generator) -> String:
        counts = [length // 3] * 3
        if rng.random() < 0.5:
            source, target = rng.permutation(4)[:2].tolist()
            source, target = (target, source) if source == 3 else (source, target)
            moved = min(int(rng.integers(1, 3)), counts[source])
            counts[source] -= moved
            if target < 3:
                counts[target] += moved
        return _blocks(counts)

    def answers_to(self, string: String) -> Sequence[int]:
        return [int(string.count(0) == string.count(1) == string.count(2))]

    def strings(self, length: int) -> Iterator[String]:
        third = max(length, self.least_length) // 3
        for counts in product(range(max(0, third - 2), third + 3), repeat=3):
            if 0 < sum(counts) <= 3 * third:
                yield _blocks(counts)

    def check(self, string: String) -> None:
        if list(string) != sorted(string):
            raise InputError("write every a first, then every b, then every c.")


def _blocks(counts: Sequence[int]) -> list[int]:
    return [letter for letter, count in enumerate(counts) for _ in range(count)]


class Squeeze(StringTask):
    """Read the letters a, b and c. Answer them in order, with each run of one letter written once.

    Example: aabccca gives a b c a
    """

    name = "squeeze"
    level = REGULAR
    symbols, signs, classes = 3, letters("abc"), 3
    answer_names = ("a", "b", "c")

    def answers_to(self, string: String) -> Sequence[int]:
        return [letter for letter, _ in groupby(string)]


class CancelPairs(StringTask):
    """Read the letters a, b and c. Two equal neighbours cancel, again and again. Answer the rest, last first, then end.

    Example: abbcca b gives b end
    """

    name = "cancel-pairs"
    level = CONTEXT_FREE
    symbols, signs, classes = 3, letters("abc"), 4
    answer_names = ("a", "b", "c", "end")

    def answers_to(self, string: String) -> Sequence[int]:
        left: list[int] = []
        for letter in string:
            if left and left[-1] == letter:
                left.pop()
            else:
                left.append(letter)
        return [*reversed(left), 3]


class Postfix(StringTask):
    """Read digits 0-4 with + and * in postfix order. Answer the value modulo 5. An even length loses one.

    Example: 34+2* gives 4
    """

    name = "postfix"
    level = CONTEXT_FREE
    PLUS, TIMES = 5, 6
    symbols, signs, classes = 7, {PLUS: "+", TIMES: "*"}, 5

    def draw(self, length: int, rng: np.random.Generator) -> String:
        digits = random_string(range(5), (length + 1) // 2, rng)
        string, depth = [], 0
        while digits or depth > 1:
            if digits and (depth < 2 or rng.random() < 0.5):
                string.append(digits.pop())
                depth += 1
            else:
                string.append(int(rng.integers(self.PLUS, self.TIMES + 1)))
                depth -= 1
        return string

    def answers_to(self, string: String) -> Sequence[int]:
        values = self._values(string)
        if len(values) != 1:
            raise InputError("each sign needs two values before it, and one value must be left at the end.")
        return values

    def strings(self, length: int) -> Iterator[String]:
        rows = product(self.alphabet, repeat=length - 1 + length % 2)
        return (string for string in rows if len(self._values(string)) == 1)

    def _values(self, string: String) -> list[int]:
        """What is left on the stack, or nothing if a sign lacks a value."""
        stack: list[int] = []
        for symbol in string:
            if symbol < self.PLUS:
                stack.append(symbol)
            elif len(stack) < 2:
                return []
            else:
                right, left = stack.pop(), stack.pop()
                stack.append((left + right if symbol == self.PLUS else left * right) % 5)
        return stack


class WaitingLine(StringTask):
    """The letters a, b and c join a line, and - serves the first, if any. Answer who is left, in order, then end.

    Example: ab-ca- gives c a end
    """

    name = "waiting-line"
    level = CONTEXT_SENSITIVE
    SERVE = 3
    symbols, signs, classes = 4, letters("abc-"), 4
    answer_names = ("a", "b", "c", "end")

    def answers_to(self, string: String) -> Sequence[int]:
        line: deque[int] = deque()
        for symbol in string:
            if symbol != self.SERVE:
                line.append(symbol)
            elif line:
                line.popleft()
        return [*line, 3]


class CountLast(StringTask):
    """Read the letters a to f. Answer how often the last one came.

    Example: abfab gives 2
    """

    name = "count-last"
    level = CONTEXT_SENSITIVE
    symbols, signs, classes = 6, letters("abcdef"), None

    def answers_to(self, string: String) -> Sequence[int]:
        return [string.count(string[-1])]


UNSEEN_TASKS: tuple[type[StringTask], ...] = (
    EndsWithAba,
    FlipFlop,
    ShellGame,
    LongestRun,
    EqualBlocks,
    Squeeze,
    CancelPairs,
    Postfix,
    WaitingLine,
    CountLast,
)

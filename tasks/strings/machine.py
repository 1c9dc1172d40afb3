"""A task written as a state machine. Its episodes and its proofs both come from that machine."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any, ClassVar, NoReturn

import numpy as np

from ..episode import Episode, Move, Step
from ..errors import InputError
from .automaton import START, Automaton, Edge
from .balancing import Drawing
from .base import REGULAR, String, StringTask
from .covering import covering_strings
from .listing import spell_out
from .typed import cut_short, misplaced

MAX_STATES = 10_000
MAX_SYMBOLS = 256
_LARGEST_SYMBOL = 2**53
# What a subclass writes. The episodes and the moves know these only through one table, so they cannot disagree.
MACHINE_PARTS = frozenset({"symbols", "classes", "start", "after", "answer_in", "allowed"})
# A subclass that replaces one of these may have other episodes than its machine describes.
_EPISODE_PARTS = ("draw", "answers_to", "check", "least_length", "episode", "episodes", "episode_of")
_ANSWERED = "answered"


class MachineTask(StringTask):
    """Read a string, and give the one answer of the state that it leads to.

    A subclass sets `symbols`, `classes` and `start`, and writes `after` and `answer_in`. A state is
    any hashable value. A length that no string has gives the next shorter string, or else the shortest.
    """

    level = REGULAR
    start: ClassVar[Any] = 0

    def after(self, state: Any, symbol: int) -> Hashable:
        """The state that this symbol leads to."""
        raise InputError(f"task {self.name} must have a method after(self, state, symbol).")

    def answer_in(self, state: Any) -> int | None:
        """The answer to a string that ends in this state, or None if no string may end here."""
        raise InputError(f"task {self.name} must have a method answer_in(self, state).")

    def allowed(self, state: Any) -> Iterable[int]:
        """The symbols that may come next."""
        return self.alphabet

    def draw(self, length: int, rng: np.random.Generator) -> String:
        return _drawing(self._automaton).string(length, rng)

    def answers_to(self, string: String) -> Sequence[int]:
        edges = self._automaton.edges
        state = START
        for index, symbol in enumerate(string):
            if symbol not in edges[state]:
                raise misplaced(index, self.show_symbol(symbol), self._next_symbols(state))
            state = edges[state][symbol]
        answer = self._automaton.answers[state]
        if answer is None:
            raise cut_short(len(string), self._next_symbols(state))
        return [answer]

    def strings(self, length: int) -> Iterator[String]:
        def choices(place: tuple[int, int]) -> Iterator[tuple[String, tuple[int, int] | None]]:
            state, left = place
            for symbol, target in self._automaton.ways(state, left):
                yield [symbol], (target, left - 1) if left > 1 else None

        return spell_out((START, self._automaton.fitted(length)), choices)

    def episode_with(self, string: String) -> Episode:
        """The episode of a valid string, at the least size that draws it."""
        return self.episode_of(string, 1 if len(string) == self._automaton.fitted(1) else len(string))

    def covering_episodes(self, largest: int | None = None) -> Sequence[Episode]:
        """Strings through every state and every transition, with endings that tell the states apart."""
        if any(getattr(type(self), name) is not getattr(MachineTask, name) for name in _EPISODE_PARTS):
            return ()
        return _covering_episodes(self._without_lengths(), largest)

    def moves(self, place: Any, size: int | None) -> Iterator[Move]:
        """A place is a state and the number of symbols still to come, which is None without a size."""
        if place == _ANSWERED:
            return
        automaton = self._automaton
        state, left = place or (START, None if size is None else automaton.fitted(size))
        answer = automaton.answers[state]
        # No string is empty, so the first step never asks.
        if place is not None and answer is not None and not left:
            yield Move(Step((0.0, 1.0), answer=float(answer)), _ANSWERED)
        if left is None:
            for symbol, target in automaton.soonest_first(state):
                yield Move(_reading(symbol), (target, None))
        elif left > 0:
            for symbol, target in automaton.ways(state, left):
                yield Move(_reading(symbol), (target, left - 1))

    @cached_property
    def _automaton(self) -> Automaton:
        return _tabulate(self._without_lengths())

    def _without_lengths(self) -> "MachineTask":
        """The lengths do not change the machine, so tasks that differ only in them share its tables."""
        return self.replace(length=1, train_length=1)

    def _next_symbols(self, state: int) -> str:
        shown = [self.show_symbol(symbol) for symbol in self._automaton.edges[state]]
        return "one of " + " ".join(shown) if shown else "nothing more"


def _reading(symbol: int) -> Step:
    return Step((float(symbol), 0.0), item=float(symbol))


@lru_cache(maxsize=32)
def _drawing(automaton: Automaton) -> Drawing:
    return Drawing(automaton)


@lru_cache(maxsize=4)
def _covering_episodes(task: MachineTask, longest: int | None) -> tuple[Episode, ...]:
    return tuple(task.episode_with(string) for string in covering_strings(task._automaton, longest))


class _Unreadable:
    """Takes the place of a length while the machine is explored, and refuses any use."""

    def __init__(self, task_name: str, option: str) -> None:
        self._message = (
            f"the machine of {task_name} reads {option}, but one machine must serve every length. "
            "Count the symbols in the state, or declare an option of your own."
        )

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError(self._message)

    __getattr__ = __getitem__ = __iter__ = __len__ = __bool__ = __hash__ = __repr__ = __index__ = _refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _refuse


def _with_unreadable_lengths(task: MachineTask) -> MachineTask:
    blind = copy(task)
    for option in ("length", "train_length"):
        object.__setattr__(blind, option, _Unreadable(task.name, option))
    return blind


@lru_cache(maxsize=32)
def _tabulate(task: MachineTask) -> Automaton:
    task = _with_unreadable_lengths(task)
    _check_declarations(task)
    states, edges = _explore(task)
    automaton = Automaton(edges, [_checked_answer(task, state) for state in states])
    for number, state in enumerate(states):
        if number not in automaton.distances:
            raise InputError(
                f"state {state!r} of {task.name} is a dead end: no string through it can end. "
                "Give it an answer in answer_in, or leave the symbols that lead to it out of allowed."
            )
    if not edges[START]:
        raise InputError(f"task {task.name} has no strings. Let allowed give a symbol in the start state.")
    return automaton


def _check_declarations(task: MachineTask) -> None:
    if not isinstance(task.classes, Integral) or task.classes < 1:
        raise InputError(f"task {task.name} must say how many answers are possible, such as classes = 2.")
    alphabet = task.alphabet
    few = isinstance(alphabet, Sequence) and 0 < len(alphabet[: MAX_SYMBOLS + 1]) <= MAX_SYMBOLS
    if not few or not all(isinstance(symbol, Integral) for symbol in alphabet):
        raise InputError(
            f"task {task.name} must have from 1 to {MAX_SYMBOLS} symbols, all whole numbers. "
            "Write symbols = 3, or symbols = (0, 1, 2)."
        )
    if abs(largest := max(alphabet, key=abs)) > _LARGEST_SYMBOL:
        raise InputError(
            f"the symbol {largest} of {task.name} is past ±2^53, so an agent cannot read it exactly. "
            "Number the symbols from 0."
        )


def _explore(task: MachineTask) -> tuple[list[Hashable], list[list[Edge]]]:
    """The states that can be reached, and the edges from each."""
    states = [_checked_state(task, task.start)]
    numbers = {task.start: START}
    edges: list[list[Edge]] = []
    for state in states:  # grows as states are found
        edges.append([])
        for symbol in task.allowed(state):
            if symbol not in task.alphabet:
                raise InputError(f"{task.name} allows {symbol!r} in state {state!r}. Add it to the task's symbols.")
            target = _checked_state(task, task.after(state, symbol))
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            edges[-1].append((symbol, numbers[target]))
        if len(states) > MAX_STATES:
            raise InputError(
                f"the machine of {task.name} has more than {MAX_STATES:,} states. "
                "Keep only what the answer needs in a state, such as a count modulo 5 in place of the count."
            )
    return states, edges


def _checked_state(task: MachineTask, state: Hashable) -> Hashable:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"state {state!r} of {task.name} is not hashable. Use a number, text or a tuple.") from None
    return state


def _checked_answer(task: MachineTask, state: Hashable) -> int | None:
    answer = task.answer_in(state)
    if answer is None:
        return None
    classes = range(task.classes or 0)
    if answer not in classes:
        raise InputError(
            f"{task.name} answers {answer!r} in state {state!r}, outside its classes. "
            f"Give a whole number from 0 to {classes[-1]}, or raise classes."
        )
    return int(answer)

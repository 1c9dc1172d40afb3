"""A champion with few states as its minimal automaton.

Where one answer is asked for at the end of a string, it is a Moore machine: a state has the answer that the champion
would give there. Otherwise it is a Mealy machine: a transition has the champion's answer or action.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.agent import number
from memgp.tasks import Episode, InputError, Task
from memgp.tasks.task import lexicon_of
from memgp.tasks.teacher import ACTIONS

from .champion import Champion
from .verifier.automaton import Automaton as TaskMoves
from .verifier.effort import OverBudget
from .verifier.exploring import explore
from .verifier.state_space import START, Inputs, Response, state_space
from .verifier.trust import trusted_machine

MOST_STATES, MOST_SYMBOLS = 2000, 64
# The output of a state in which the task asks for nothing, such as after an operator.
NO_ANSWER = "-"
_SAMPLED_SIZES, _SAMPLES_OF_A_SIZE, _SAMPLES = 12, 20, 200

# The task's place, where it has a state machine, and the champion's state.
_Pair = tuple[Hashable, int]


class Transition(NamedTuple):
    """`output` is empty in a Moore machine."""

    source: int
    symbol: str
    output: str
    target: int
    inputs: Inputs


@dataclass(frozen=True)
class Automaton:
    """State 0 is the start. `outputs` has one for each state of a Moore machine, and is empty for a Mealy machine."""

    states: int
    outputs: tuple[str, ...]
    transitions: tuple[Transition, ...]

    @property
    def kind(self) -> str:
        return "Moore" if self.outputs else "Mealy"


def why_no_automaton(champion: Champion) -> str:
    """What rules one out whatever the champion's states, if anything does."""
    task = champion.task
    if task.wants not in ("actions", "answers", "examples") or task.tolerance or task.output_count > 1:
        return "its answers are not one of a few symbols"
    if champion._pruned.layout.ends:
        return "it reads the ends of its list, which can be of any length"
    return ""


def automaton_of(champion: Champion) -> Automaton:
    if reason := why_no_automaton(champion):
        raise InputError(f"{champion.name} has no automaton: {reason}.")
    explorer = _Explorer(champion)
    start: _Pair = (None, START)
    if not explore(start, explorer.moves_from).closed:
        raise InputError(
            f"{champion.name} has over {MOST_STATES:,} states, as a stack or a counter would give it, so it has no "
            "small automaton. If it needs no such memory, simplify it first."
        )
    return _minimal(start, explorer.outputs, explorer.moves)


class _Explorer:
    def __init__(self, champion: Champion) -> None:
        self._task, self._space = champion.task, state_space(champion._pruned, MOST_STATES)
        self._lexicon, machine = lexicon_of(champion.task), trusted_machine(champion.task)
        self._task_moves = TaskMoves(machine, 100 * MOST_STATES * MOST_SYMBOLS) if machine else None
        self._rows = [] if machine else _input_rows(champion.task)
        self._is_moore = machine is not None or _asks_once_at_the_end(champion.task)
        self.outputs: dict[_Pair, str] = {}
        self.moves: dict[_Pair, list[tuple[str, str, _Pair, Inputs]]] = {}

    def moves_from(self, pair: _Pair) -> Iterator[tuple[str, _Pair]]:
        place, state = pair
        if len(self.moves) >= MOST_STATES:
            raise OverBudget
        options = [(row, None) for row in self._rows]
        if self._task_moves:
            options = [(tuple(move.step.inputs), move.to) for move in self._task_moves.moves(place)]  # type: ignore[misc]
        self.moves[pair] = []
        if self._is_moore:
            self.outputs[pair] = NO_ANSWER
        for (row, after), response in zip(
            options, self._space.respond(state, [row for row, _ in options]), strict=True
        ):
            if self._is_moore and row[self._lexicon.ask or 0]:
                self.outputs[pair] = self._output(response)
            else:
                output = "" if self._is_moore else self._output(response)
                self.moves[pair].append((self._symbol(row), output, (after, response.state), row))
        return ((symbol, target) for symbol, _, target, _ in self.moves[pair])

    def _output(self, response: Response) -> str:
        if self._space.layout.bid_list:
            return ACTIONS[response.action]
        return self._lexicon.answer_name(response.output) or number(response.output, 15)

    def _symbol(self, row: Inputs) -> str:
        named = self._lexicon.named(row)[: 1 if self._lexicon.asks_by_name else None]
        return ",".join(each if isinstance(each, str) else number(each, 15) for each in named)


def _asks_once_at_the_end(task: Task) -> bool:
    if not lexicon_of(task).asks_by_name or task.why_no_episodes:
        return lexicon_of(task).asks_by_name and task.wants == "examples"
    return all(np.count_nonzero(~np.isnan(episode.answers)) == 1 for episode in task.episodes(5))


def _input_rows(task: Task) -> list[Inputs]:
    """Those that the task declares, or else those that its episodes have."""
    lexicon = lexicon_of(task)
    rows: set[Inputs] = set()
    if lexicon.is_whole:
        values = [[*(each.numbers or ())[: MOST_SYMBOLS + 1], *each.name_of] for each in lexicon.alphabets]
        if lexicon.asks_by_name:
            rows = {(0.0, 1.0), *((float(value), 0.0) for value in values[0])}
        elif np.prod([float(len(each)) for each in values]) <= MOST_SYMBOLS:
            rows = {tuple(map(float, row)) for row in product(*values)}
    rows = rows or {tuple(row) for episode in _samples(task) for row in episode.inputs.tolist()}
    if len(rows) > MOST_SYMBOLS:
        raise InputError(f"{task.name} has over {MOST_SYMBOLS} different inputs, which is too many for an automaton.")
    return sorted(rows)


def _samples(task: Task) -> Iterator[Episode]:
    """The shortest first."""
    if not task.size_option:
        yield from task.episodes(_SAMPLES)
    for size in range(1, _SAMPLED_SIZES + 1) if task.size_option else ():
        with suppress(InputError):
            yield from task.sized(size).episodes(_SAMPLES_OF_A_SIZE)


def _minimal(
    start: _Pair, outputs: dict[_Pair, str], moves: dict[_Pair, list[tuple[str, str, _Pair, Inputs]]]
) -> Automaton:
    """Moore's algorithm: split the states by what they give, and then by where they lead, until nothing splits."""
    block, count = dict.fromkeys(moves, 0), 0
    while count < (count := len(set(block.values()))):
        signatures = {
            pair: (block[pair], outputs.get(pair), *((symbol, output, block[to]) for symbol, output, to, _ in leaving))
            for pair, leaving in moves.items()
        }
        numbers = {signature: at for at, signature in enumerate(dict.fromkeys(signatures.values()))}
        block = {pair: numbers[signatures[pair]] for pair in moves}
    assert block[start] == 0
    members = list({block[pair]: pair for pair in moves}.values())
    transitions = [
        Transition(block[pair], symbol, output, block[to], row)
        for pair in members
        for symbol, output, to, row in moves[pair]
    ]
    return Automaton(count, tuple(outputs[pair] for pair in members if outputs), tuple(transitions))


def episode_taking(transition: Transition, automaton: Automaton, task: Task) -> tuple[Episode, int] | None:
    """A short episode of the task that takes the transition, and the step at which it does."""
    leading = {(each.source, each.inputs): each.target for each in automaton.transitions}
    covering: Sequence[Episode] = sorted(task.covering_episodes(), key=len)
    for episodes in (covering, _samples(task)):
        for episode in episodes:
            state: int | None = 0
            for step, row in enumerate(map(tuple, episode.inputs.tolist())):
                if (state, row) == (transition.source, transition.inputs):
                    return episode, step
                state = leading.get((state, row))  # type: ignore[arg-type]
    return None

"""The proof for an agent that pushes and pops one stack or queue on the same steps as its task's own machine.

The two piles then have equal sizes, so they are one pile of pairs: the agent's item and the machine's. Of that pile,
the proof keeps the top alone. After a pop, it tries every pair that was ever pushed as the new top, and the empty pile.
That covers all that can happen, at any size.
"""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memgp.engine.functions import builtin as ops
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.memories.memory import Store
from memgp.engine.runtime.plain import compute_from
from memgp.engine.runtime.program import ABSENT, Program
from memgp.tasks.strings.piles import PileMachine, PileMove

from .effort import Effort
from .proof import Proof

_TESTS_FOR_ZERO = (ops.NOT, ops.AND, ops.OR)
_MOST_ITEMS_ELSEWHERE = 8


class _Pair(NamedTuple):
    """The agent's item is text, in which NaN equals itself."""

    agents: str
    machines: Hashable


class _Node(NamedTuple):
    """`others` is what the agent's other memories hold. `top` is None on an empty pile."""

    place: Hashable
    others: Hashable
    top: _Pair | None


def prove_in_lock_step(program: Program, machine: PileMachine, effort: Effort) -> Proof:
    memories = program.layout.memories
    plain_form = CHOOSABLE_KINDS[machine.kind]
    piles = [index for index, memory in enumerate(memories) if memory == plain_form(memory.name)]
    obstacle = f"The proof for this task needs an agent with a {machine.kind} of no set capacity"
    for pile in piles:
        if _counts_items(program, pile):
            obstacle = f"The agent computes with the size of its {machine.kind}, which the proof does not follow"
        elif not (obstacle := _LockStep(program, pile, machine).obstacle(effort.states)):
            break
    return Proof(obstacle)


def _counts_items(program: Program, pile: int) -> bool:
    """Whether the size is used for more than to tell if the pile is empty."""
    _, size = program.layout.read_ranges[pile]
    for op, operands, _ in program.instructions:
        as_numbers = () if op in _TESTS_FOR_ZERO else operands[1:] if op == ops.IF else operands
        if size in as_numbers:
            return True
    _, push, pop = program.layout.tap_ranges[pile]
    return any(tap == size for place, tap in enumerate(program.taps) if place not in (push, pop))


class _LockStep:
    def __init__(self, program: Program, pile: int, machine: PileMachine) -> None:
        self._program, self._pile, self._machine = program, pile, machine
        # The pile's own store stays empty.
        self._stores: dict[Hashable, list[Store]] = {}
        self._start = _Node(None, self._remember([memory.new_store() for memory in program.layout.memories]), None)

    def obstacle(self, most_nodes: int) -> str:
        """Why there is no proof, or nothing. Each round allows for the pairs that the last one saw pushed."""
        kind = self._machine.kind
        pushed: dict[_Pair, None] = {}
        while True:
            known = list(pushed)
            seen, pending = {self._start}, [self._start]
            for node in pending:
                for move in self._machine.moves(node.place, node.top.machines if node.top else None):
                    output, (item, push, pop), stores = self._step(node, move)
                    if (push != 0, pop != 0 and node.top is not None) != (move.push is not None, move.pop):
                        return f"The agent does not push and pop its {kind} on the steps that the proof expects"
                    if not math.isnan(move.step.answer) and output != move.step.answer:
                        return f"The answers depend on more than the proof follows: the top of the {kind}"
                    pair = None if move.push is None else _Pair(item.hex(), move.push)
                    if pair:
                        pushed[pair] = None
                    others = self._remember(stores)
                    for top in self._tops_after(node.top, move.pop, pair, known):
                        most_nodes -= 1
                        if (after := _Node(move.to, others, top)) not in seen:
                            seen.add(after)
                            pending.append(after)
                    if most_nodes < 0 or max(map(len, stores)) > _MOST_ITEMS_ELSEWHERE:
                        return f"The items of the {kind}, or the states of the other memories, did not close"
            if len(pushed) == len(known):
                return ""

    def _tops_after(
        self, top: _Pair | None, pop: bool, new: _Pair | None, known: list[_Pair]
    ) -> Iterator[_Pair | None]:
        if new and self._machine.newest_leaves_first:
            yield new
        elif pop:
            yield from known
            yield new
        else:
            yield top or new

    def _step(self, node: _Node, move: PileMove) -> tuple[float, list[float], list[Store]]:
        """The output, what the pile is told to do, and the other memories afterwards. Any size above 0 reads as 1."""
        program, stores = self._program, [store.copy() for store in self._stores[node.others]]
        shown = [store.shown() for store in stores]
        if node.top:
            shown[self._pile] = float.fromhex(node.top.agents), 1.0
        reads = [*move.step.inputs, *(value for values in shown for value in values)]
        registers = compute_from(program, reads, lambda memory, cue: stores[memory].look_up(cue))
        values = numbers([None if tap == ABSENT else registers[tap] for tap in program.taps])
        roles = [values[places.start : places.stop] for places in program.layout.tap_ranges]
        for index, store in enumerate(stores):
            if index != self._pile:
                store.update(roles[index], 0, 0.0)
        return values[0], roles[self._pile], stores

    def _remember(self, stores: list[Store]) -> Hashable:
        contents = tuple([store.state_key() for store in stores])
        self._stores.setdefault(contents, stores)
        return contents

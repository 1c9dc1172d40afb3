"""The proof for an agent whose stack or queue stays about as full as that of its task's own machine.

The two piles are then one pile of pairs, but for a few items at the ends: see `paired_piles.py`. That leaves finitely
many cases, which cover all that can happen at any size.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from memgp.engine.functions.builtin import CONST, FUNCTIONS
from memgp.engine.functions.function import Binding, Sort
from memgp.engine.memories.choosable import MAX_ITEMS
from memgp.engine.memories.memory import Store
from memgp.engine.runtime.acting import stepper_of
from memgp.engine.runtime.program import Instruction
from memgp.engine.runtime.rule_program import READ, RULE, TAKE, WHEN, RuleProgram
from memgp.tasks.strings.piles import PileMachine, PileMove

from .effort import Effort, OverBudget
from .exploring import explore
from .paired_piles import HIDDEN, Neighbours, Piles
from .proof import Proof

_MOST_UNPAIRED, _MOST_ITEMS_ELSEWHERE = 4, 8


class _Node(NamedTuple):
    """`others` is what the agent's other memories hold."""

    place: Hashable
    others: Hashable
    piles: Piles


def prove_in_lock_step(program: RuleProgram, machine: PileMachine, effort: Effort) -> Proof:
    proof = Proof(f"The proof for this task needs an agent with a {machine.kind} of no set capacity")
    for pile, memory in enumerate(program.memories):
        if memory.kind != machine.kind or memory.capacity:
            continue
        if _counts_items(program, pile):
            proof = Proof(f"The agent computes with the size of its {machine.kind}, which the proof does not follow")
        elif not (proof := _LockStep(program, pile, machine, effort.proof_steps // 10).prove()).obstacle:
            break
    return proof


def _counts_items(program: RuleProgram, pile: int) -> bool:
    """Whether the size is used for more than to tell if the pile is empty."""
    _, size = program.layout.read_ranges[pile]
    numbered = list(enumerate(program.instructions, program.width))
    sizes = {register for register, (op, operands, _) in numbered if op == READ and operands == (size,)}
    zeros = {register for register, (op, _, value) in numbered if op == CONST and value == 0}
    as_numbers = {register for instruction in program.instructions for register in _used_as_numbers(instruction, zeros)}
    return not sizes.isdisjoint([*as_numbers, *program.deciding_taps])


def _used_as_numbers(instruction: Instruction, zeros: set[int]) -> Sequence[int]:
    """The operands of which it may tell one value above 0 from another."""
    op, operands, _ = instruction
    if op >= RULE:
        return () if op in (WHEN, TAKE) else operands
    function = FUNCTIONS[op]
    if function.binding is Binding.COMPARISON and not zeros.isdisjoint(operands):
        return ()
    return [operand for operand, sort in zip(operands, function.takes, strict=True) if sort is not Sort.CONDITION]


class _HiddenItemRead(Exception):
    """The step depends on an item that is among the hidden pairs."""


class _WatchedPile(Store):
    """A real store with the agent's items, in which one item stands for the hidden ones, and may not be read."""

    _STAND_IN = -2

    def __init__(self, store: Store, items: Sequence[Hashable]) -> None:
        """The items come in the order in which they were pushed."""
        self._store = store
        for item in items:
            if item is HIDDEN:
                store.write(self._STAND_IN, 0, 0.0)
            else:
                store.write(0, 0, float.fromhex(str(item)))
        self.fullest = len(store)

    def shown(self) -> tuple[float, ...]:
        if (top := self._store.item_behind(0)) and top.written == self._STAND_IN:
            raise _HiddenItemRead
        return self._store.shown()

    def take(self) -> float:
        self.shown()
        return self._store.take()

    def write(self, step: int, rule: int, *operands: float) -> None:
        self._store.write(step, rule, *operands)
        self.fullest = max(self.fullest, len(self._store))

    def contents(self) -> tuple[Hashable, ...]:
        """As text, in which NaN equals itself."""
        return tuple([HIDDEN if item.written == self._STAND_IN else item.value.hex() for item in self._store.items()])


class _LockStep:
    def __init__(self, program: RuleProgram, pile: int, machine: PileMachine, most_steps: int) -> None:
        self._program, self._pile, self._machine, self._steps_left = program, pile, machine, most_steps
        self._step, self._neighbours = stepper_of(program), Neighbours()
        # The pile's own store stays empty.
        self._stores: dict[Hashable, list[Store]] = {}
        # The most items that the agent ever holds beyond the machine's, even part-way through a step.
        self._surplus = 0

    def prove(self) -> Proof:
        """Each round allows for the neighbours that the last one saw."""
        start = _Node(None, self._remember([memory.new_store() for memory in self._program.memories]), Piles())
        while True:
            known = len(self._neighbours)
            found = explore(start, self._moves)
            if found.mistake:
                return Proof(found.mistake[-1])
            if not found.closed:
                return Proof(
                    f"The items of the {self._machine.kind}, or the states of the other memories, did not close"
                )
            if len(self._neighbours) == known:
                return Proof(longest=MAX_ITEMS - self._surplus)

    def _moves(self, node: _Node) -> Iterator[tuple[str, _Node | None]]:
        """A mistake's label says why there is no proof."""
        top = self._leaving_order(node.piles.machines)[:1]
        if top == (HIDDEN,):
            yield from self._moves_with_a_pair_revealed(node)
            return
        try:
            moves = [self._after(node, move) for move in self._machine.moves(node.place, top[0] if top else None)]
        except _HiddenItemRead:
            yield from self._moves_with_a_pair_revealed(node)
        else:
            yield from moves

    def _moves_with_a_pair_revealed(self, node: _Node) -> Iterator[tuple[str, _Node | None]]:
        for piles in node.piles.revealing(self._neighbours, newest=self._machine.newest_leaves_first):
            yield from self._moves(node._replace(piles=piles))

    def _after(self, node: _Node, move: PileMove) -> tuple[str, _Node | None]:
        self._steps_left -= 1
        others = [store.copy() for store in self._stores[node.others]]
        pile = _WatchedPile(others[self._pile].copy(), node.piles.agents)
        output = self._step(move.step.inputs, [*others[: self._pile], pile, *others[self._pile + 1 :]], 0, 0.0)[0]
        if self._steps_left < 0 or max(map(len, others)) > _MOST_ITEMS_ELSEWHERE:
            raise OverBudget
        kind, machines = self._machine.kind, self._moved(node, move)
        self._surplus = max(self._surplus, pile.fullest - max(len(node.piles.machines), len(machines)))
        piles = Piles(pile.contents(), machines, node.piles.ends).paired_off(self._neighbours)
        if max(len(piles.agents), len(piles.machines)) > 1 + _MOST_UNPAIRED:
            return f"The agent does not push and pop its {kind} on the steps that the proof expects", None
        if not math.isnan(move.step.answer) and output != move.step.answer:
            return f"The answers depend on more than the proof follows: the ends of the {kind}", None
        return "", _Node(move.to, self._remember(others), piles)

    def _moved(self, node: _Node, move: PileMove) -> tuple[Hashable, ...]:
        """The machine's items after its move."""
        items = node.piles.machines
        if move.pop:
            items = items[:-1] if self._machine.newest_leaves_first else items[1:]
        return items if move.push is None else (*items, move.push)

    def _leaving_order(self, items: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
        return items[::-1] if self._machine.newest_leaves_first else items

    def _remember(self, stores: list[Store]) -> Hashable:
        contents = tuple([store.state_key() for store in stores])
        self._stores.setdefault(contents, stores)
        return contents

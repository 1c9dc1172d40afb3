"""From a team without a known fault to one with finitely many states, which can be proven.

A search likes to use a whole queue for its first item, or a stack's size as a counter. Each such memory gets a
smaller stand-in. A stand-in is only a guess: the checks and the reviewer decide whether the team still works.
"""

from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from memgp.tasks import Task

from ..formulas.expr import Expr, call, constant
from ..memories import Choosable
from ..memories.choosable import MAX_MEMORIES
from ..memories.pile import Pile
from ..memories.register import Register
from ..memories.table import Table
from ..runtime.layout import OUTPUT
from ..search.reviewer import Review, Reviewer
from .course import Course
from .genome import Genome
from .naming import words_of
from .team import ChoosingTeam

_MOST_GUESSES, _MOST_REVIEWS = 100, 3


class _StandIn(NamedTuple):
    """Memories with their trees, and the words by which trees now read what they read of the old memory."""

    memories: tuple[Choosable, ...]
    trees: dict[str, Expr]
    words: dict[str, str]


def bounded(genome: Genome, course: Course, reviewer: Reviewer) -> tuple[Genome, Review] | None:
    """A form of this team that the reviewer accepts; or the team itself, if it fails where a stand-in does."""
    alphabet = course.alphabet
    guesses = islice(finite_forms(alphabet.team(genome), alphabet.task), _MOST_GUESSES)
    allowed = (team for team in guesses if all(map(alphabet.allows, team.trees.values())))
    genomes = [alphabet.genome(team) for team in allowed if team.size <= alphabet.most_nodes]
    for check in course.checks():
        if genomes:
            passes = check.losses(np.array(genomes)).sum(axis=1) <= check.losses(genome[None]).sum()
            genomes = [genomes[index] for index in np.flatnonzero(passes)]
    for guess in genomes[:_MOST_REVIEWS]:
        if (review := reviewer.review(alphabet.team(guess))).accepted:
            return guess, review
        if review.counterexample and reviewer.first_failure(alphabet.team(genome), [review.counterexample]):
            return genome, review
    return None


def finite_forms(team: ChoosingTeam, task: Task) -> Iterator[ChoosingTeam]:
    """Teams that may act as this one does on fewer states. Those that keep fewest of its memories come first."""
    modulus = min(task.class_count or 0, Register.gene_rule.most)
    choices: list[list[_StandIn | None]] = []
    for number, memory in enumerate(team.memories):
        # Two spare registers for each memory, under names that `renumbered` makes plain.
        spares = Register(f"register{100 + number}", modulus), Register(f"register{200 + number}", modulus)
        stand_ins = None if memory.bounded else _STAND_INS.get(memory.role_parts)
        choices.append([*(stand_ins(team, memory, *spares) if stand_ins else ()), None])
    for chosen in sorted(product(*choices), key=lambda chosen: chosen.count(None))[:-1]:
        changed = _with_stand_ins(team, chosen).without_unused_memories()
        if len(changed.memories) <= MAX_MEMORIES:
            yield changed.renumbered(task)


def _with_stand_ins(team: ChoosingTeam, chosen: tuple[_StandIn | None, ...]) -> ChoosingTeam:
    memories: list[Choosable] = []
    trees = {OUTPUT: team.trees[OUTPUT]}
    words: dict[str, str] = {}
    for memory, stand_in in zip(team.memories, chosen, strict=True):
        stand_in = stand_in or _StandIn((memory,), {role: team.trees[role] for role in memory.roles}, {})
        memories += stand_in.memories
        trees |= stand_in.trees
        words |= stand_in.words

    def reworded(node: Expr) -> Expr:
        if node.name in words:
            return Expr(words[node.name])
        return Expr(node.name, tuple([reworded(arg) for arg in node.args]))

    return ChoosingTeam(tuple(memories), {role: reworded(tree) for role, tree in trees.items()})


def _for_register(team: ChoosingTeam, memory: Choosable, wrapping: Register, _: Register) -> Iterator[_StandIn]:
    yield _StandIn((wrapping,), {wrapping.name: team.trees[memory.name]}, {memory.name: wrapping.name})


def _for_pile(team: ChoosingTeam, memory: Choosable, latest: Register, counter: Register) -> Iterator[_StandIn]:
    """The size becomes a count that wraps. The top becomes the latest item, or else the first."""
    item, push, pop = (team.trees[role] for role in memory.roles)
    top, size = words_of(memory)
    count = Expr(counter.name)
    counts = [_when(push, call("add", count, constant(1)), count)]
    if pop.value != 0:
        counts.append(_when(pop, call("sub", counts[0], constant(1)), counts[0]))
    for counting in counts:
        trees = {latest.name: _when(push, item, Expr(latest.name)), counter.name: counting}
        yield _StandIn((latest, counter), trees, {top: latest.name, size: counter.name})
    only_first = _when(push, call("not_", Expr(size)), constant(0))
    yield _StandIn((memory,), dict(zip(memory.roles, (item, only_first, constant(0)), strict=True)), {})


def _for_table(team: ChoosingTeam, memory: Choosable, cell: Register, _: Register) -> Iterator[_StandIn]:
    """One register takes the place of all the keys, or of the key 0."""
    key, value, write = (team.trees[role] for role in memory.roles)
    held = Expr(cell.name)
    written = _when(write, call("add", held, value) if memory.gene else value, held)
    for tree in (written, _when(key, held, written)):
        yield _StandIn((cell,), {cell.name: tree}, dict.fromkeys(words_of(memory), cell.name))


def _when(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if condition.value is None:
        return call("if_then_else", condition, then, otherwise)
    return then if condition.value else otherwise


# By a memory's roles, which a stack, a queue and a heap share.
_STAND_INS: dict[tuple[str, ...], Callable[[ChoosingTeam, Choosable, Register, Register], Iterator[_StandIn]]] = {
    Register.role_parts: _for_register,
    Pile.role_parts: _for_pile,
    Table.role_parts: _for_table,
}

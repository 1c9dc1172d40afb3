"""Random draws for the compiled breeder: numbers, nodes and small trees."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Ints

from ..memories import CHOOSABLE_KINDS
from ..memories.choosable import MAX_MEMORIES, MOST_ROLES, MOST_SHOWN, Start
from ..runtime.jit import hot_part, part
from ..runtime.wired import KIND_NUMBERS
from .genome import EMPTY, END, FIRST_INPUT, KINDS, LEAF, LOOK, LOOKS_UP, NODES, SHOWN_COUNTS, VOID, Genome, arity
from .naming import TEAM_FUNCTIONS

if TYPE_CHECKING:
    from .alphabet import Alphabet

Stream = NDArray[np.uint64]

# The bags that the breeder draws from. Each kind then has one for its gene, and one for each role's first form.
CHANGE_BAG, FUNCTION_BAG, INPUT_BAG, CONDITION_BAG, CONSTANT_BAG = range(5)
KIND_BAG, ONE_VALUE_KIND_BAG, COUNT_BAG, ZERO_BAG, ONE_BAG, OUTPUTS_BAG, SIGN_BAG, FIRST_GENE_BAG = range(5, 13)
BAGS_PER_KIND = 1 + MOST_ROLES
# A grown tree takes only inputs once it has this many nodes, so it never has more than three times as many.
LARGEST_GROWTH = 12


class Change(IntEnum):
    """How a child may differ from its parent."""

    REGROW = 0
    WRAP = 1
    CHANGE_NODE = 2
    HOIST = 3
    OWN_GRAFT = 4
    MATES_GRAFT = 5
    ADD_MEMORY = 6
    PASS_THROUGH = 7
    CHANGE_MEMORY = 8
    MATES_MEMORY = 9
    CLONE_MEMORY = 10
    DECIDE = 11
    GUARD = 12


ODDS = dict(zip(Change, (20, 20, 13, 10, 7, 5, 10, 4, 4, 4, 3, 2, 3), strict=True))
# These changes write functions of their own, so they are made only where the search has those.
_COMPARING, _COMPARISONS = (Change.DECIDE, Change.GUARD), {"if_then_else", "lt", "eq"}
# The functions with which these first forms are written.
_FUNCTIONS_IN = {
    Start.UNLESS_NEXT: {"not_"},
    Start.SUMMING: {"add"},
    Start.NEGATED: {"sub"},
    Start.HOLDING: {"if_then_else"},
    Start.FLIPPING: {"not_"},
    Start.LATCHING: {"if_then_else"},
    Start.SWITCH: {"not_", "if_then_else"},
}


class Tools(NamedTuple):
    """A row of `bags` is a count and then so many things. `piece` is room to build a subtree in."""

    bags: Ints
    stream: Stream
    piece: Genome


def bags_for(alphabet: "Alphabet", kinds: Sequence[str]) -> Ints:
    inputs = range(FIRST_INPUT, alphabet.first_condition)
    constants = [alphabet.constant_node(value) for value in alphabet.drawn_constants]
    can_compare = _COMPARISONS.issubset(alphabet.functions)
    changes = [change for change in Change if can_compare or change not in _COMPARING]
    bags: list[Sequence[int]] = [
        [change for change in changes for _ in range(ODDS[change])],
        [TEAM_FUNCTIONS[name].op for name in alphabet.functions],
        inputs or constants,
        range(FIRST_INPUT, alphabet.first_constant) or constants,
        constants,
        [KIND_NUMBERS[name] for name in kinds for _ in range(CHOOSABLE_KINDS[name].odds)],
        [KIND_NUMBERS[name] for name in kinds if len(CHOOSABLE_KINDS[name].role_parts) == 1],
        [alphabet.task.class_count or 0],
        [alphabet.constant_node(0.0)],
        [alphabet.constant_node(1.0)],
        [alphabet.task.output_count],
        [alphabet.constant_node(0.0)] if alphabet.asks_for_sign else [],
    ]
    for kind in CHOOSABLE_KINDS.values():
        starts = [[_if_allowed(form, alphabet) for form in forms] for forms in kind.starts]
        bags += [kind.gene_rule.tried, *starts, *[()] * (MOST_ROLES - len(starts))]
    table = np.zeros((len(bags), 1 + max(map(len, bags))), np.int64)
    for line, bag in zip(table, bags, strict=True):
        line[: 1 + len(bag)] = len(bag), *bag
    return table


def _if_allowed(form: Start, alphabet: "Alphabet") -> Start:
    return form if alphabet.allowed.issuperset(_FUNCTIONS_IN.get(form, ())) else Start.ANY


@hot_part
def _scrambled(bits: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@part
def start_stream(stream: Stream, seed: int, index: int) -> None:
    stream[0] = _scrambled(np.uint64(seed) ^ _scrambled(np.uint64(index + 1)))


@hot_part
def below(stream: Stream, count: int) -> int:
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(((_scrambled(stream[0]) >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32))  # type: ignore[return-value]


@part
def chance(stream: Stream, percent: int) -> bool:
    return below(stream, 100) < percent


@part
def pick(tools: Tools, bag: int) -> int:
    return int(tools.bags[bag, 1 + below(tools.stream, tools.bags[bag, 0])])


@part
def random_place(stream: Stream, genome: Genome) -> int:
    while True:
        at = NODES + below(stream, genome[END] - NODES)
        if genome[at] != VOID:
            return at


@part
def random_slot(stream: Stream, genome: Genome, in_use: bool) -> int:
    """One of the slots that are in use, or of those that are free. EMPTY if there is none."""
    chosen, seen = EMPTY, 0
    for slot in range(MAX_MEMORIES):
        if (genome[KINDS + slot] != EMPTY) == in_use:
            seen += 1
            if below(stream, seen) == 0:
                chosen = slot
    return chosen


@part
def reading(stream: Stream, genome: Genome, slot: int) -> int:
    """A node that reads this memory: its look-up, or mostly the first thing that it shows."""
    kind = genome[KINDS + slot]
    if LOOKS_UP[kind] and (SHOWN_COUNTS[kind] == 0 or chance(stream, 50)):
        return LOOK + slot
    return LEAF + slot * MOST_SHOWN + (0 if chance(stream, 60) else below(stream, SHOWN_COUNTS[kind]))


@part
def random_leaf(tools: Tools, genome: Genome) -> int:
    """A look-up counts as a leaf here, though a cue must follow it."""
    slot, draw = random_slot(tools.stream, genome, True), below(tools.stream, 100)
    if draw < 35 and slot != EMPTY:
        return reading(tools.stream, genome, slot)
    draw = below(tools.stream, 100)
    if draw < 30:
        return pick(tools, INPUT_BAG)
    return pick(tools, CONDITION_BAG if draw < 70 else CONSTANT_BAG)


@part
def grow(tools: Tools, genome: Genome, at: int, functions: int) -> int:
    """Write a random tree with up to so many functions into the piece. Gives where it ends."""
    start, missing = at, 1
    while missing:
        if at - start >= LARGEST_GROWTH:
            node = pick(tools, INPUT_BAG)
        elif functions and below(tools.stream, missing) == 0:
            node, functions = pick(tools, FUNCTION_BAG), functions - 1
        else:
            node = random_leaf(tools, genome)
        tools.piece[at] = node
        missing += arity(node) - 1
        at += 1
    return at


@part
def grow_small(tools: Tools, genome: Genome, at: int) -> int:
    """Mostly a leaf."""
    return grow(tools, genome, at, 0 if chance(tools.stream, 75) else 1)


@part
def write_reading(tools: Tools, genome: Genome, at: int, slot: int) -> int:
    """Write a tree that reads this memory into the piece. Gives where it ends."""
    tools.piece[at] = reading(tools.stream, genome, slot)
    if tools.piece[at] >= LEAF:
        return at + 1
    if chance(tools.stream, 50):
        return grow_small(tools, genome, at + 1)
    tools.piece[at + 1] = pick(tools, INPUT_BAG)
    return at + 2

"""The ways in which a child's memories may differ from its parent's, compiled."""

from ..memories.choosable import MOST_ROLES, MOST_SHOWN, Start
from ..runtime.jit import part
from ..runtime.program import NOT, SUB
from .drawing import (
    BAGS_PER_KIND,
    COUNT_BAG,
    FIRST_GENE_BAG,
    INPUT_BAG,
    KIND_BAG,
    ONE_VALUE_KIND_BAG,
    ZERO_BAG,
    Tools,
    below,
    chance,
    pick,
    random_place,
    random_slot,
    write_reading,
)
from .first_trees import random_switch, write_first_tree
from .genome import (
    EMPTY,
    END,
    GENES,
    KINDS,
    LEAF,
    MOST_GENES,
    NODES,
    ROLE_COUNTS,
    VOID,
    Genome,
    after,
    copy_nodes,
    role_start,
    slot_read_by,
    splice,
)
from .tree_changes import change_node, put, wrap

_INPUT, _UNLESS_NEXT, _FROM_ITSELF = int(Start.INPUT), int(Start.UNLESS_NEXT), int(Start.FROM_ITSELF)
_DELAYED, _SWITCH, _NEGATED = int(Start.DELAYED), int(Start.SWITCH), int(Start.NEGATED)


@part
def _new_gene(tools: Tools, kind: int) -> int:
    gene = pick(tools, FIRST_GENE_BAG + kind * BAGS_PER_KIND)
    if gene and chance(tools.stream, 30) and 0 < pick(tools, COUNT_BAG) <= MOST_GENES[kind]:
        return pick(tools, COUNT_BAG)
    return gene


@part
def _add_helper(tools: Tools, genome: Genome, form: int) -> int:
    """A further memory of one value, as a delay or a switch. Gives the leaf that reads it, or else an input."""
    slot = random_slot(tools.stream, genome, False)
    if slot == EMPTY or tools.bags[ONE_VALUE_KIND_BAG, 0] == 0:
        return pick(tools, INPUT_BAG)
    length = write_first_tree(tools, genome, slot, _INPUT if form == _DELAYED else random_switch(tools))
    if not put(tools, genome, role_start(genome, slot, 0), length):
        return pick(tools, INPUT_BAG)
    genome[KINDS + slot] = pick(tools, ONE_VALUE_KIND_BAG)
    return LEAF + slot * MOST_SHOWN


@part
def _negate(tools: Tools, genome: Genome, at: int) -> None:
    tools.piece[0], tools.piece[1] = SUB, pick(tools, ZERO_BAG)
    splice(genome, at, at, tools.piece, 2)


@part
def _negate_readings(tools: Tools, genome: Genome, slot: int) -> None:
    for at in range(genome[END] - 1, NODES - 1, -1):
        if genome[at] == LEAF + slot * MOST_SHOWN:
            _negate(tools, genome, at)


@part
def _start_role(tools: Tools, genome: Genome, slot: int, role: int) -> None:
    """Give a role one of its kind's common first trees. The later roles have theirs already."""
    form, length = pick(tools, FIRST_GENE_BAG + genome[KINDS + slot] * BAGS_PER_KIND + 1 + role), 1
    if form in (_DELAYED, _SWITCH):
        tools.piece[0] = _add_helper(tools, genome, form)
    elif form == _UNLESS_NEXT:
        tools.piece[0], following = NOT, role_start(genome, slot, role + 1)
        length = copy_nodes(genome, following, after(genome, following, 1), tools.piece, 1)
    else:
        length = write_first_tree(tools, genome, slot, form)
    at = role_start(genome, slot, role)
    if not put(tools, genome, at, length):
        genome[at] = pick(tools, INPUT_BAG)
    elif form == _FROM_ITSELF:
        wrap(tools, genome, at, EMPTY)
    elif form == _NEGATED:
        _negate(tools, genome, at)
        _negate_readings(tools, genome, slot)


@part
def _become(tools: Tools, genome: Genome, slot: int, kind: int) -> None:
    """The slot takes this kind. It keeps the trees that it has, as far as the kind has roles for them."""
    genome[KINDS + slot], genome[GENES + slot] = kind, _new_gene(tools, kind)
    for role in range(MOST_ROLES - 1, -1, -1):
        at = role_start(genome, slot, role)
        if role >= ROLE_COUNTS[kind]:
            tools.piece[0] = VOID
            put(tools, genome, at, 1)
        elif genome[at] == VOID:
            _start_role(tools, genome, slot, role)


@part
def _wire_in(tools: Tools, genome: Genome, slot: int) -> None:
    """Make a tree read a memory whose own trees are still VOID."""
    at = NODES if chance(tools.stream, 20) else random_place(tools.stream, genome)
    if chance(tools.stream, 50):
        wrap(tools, genome, at, slot)
    else:
        put(tools, genome, at, write_reading(tools, genome, 0, slot))


@part
def add_memory(tools: Tools, genome: Genome) -> None:
    slot, kind = random_slot(tools.stream, genome, False), pick(tools, KIND_BAG)
    if slot != EMPTY:
        genome[KINDS + slot] = kind
        _wire_in(tools, genome, slot)
        _become(tools, genome, slot, kind)


@part
def pass_through_memory(tools: Tools, genome: Genome, at: int) -> None:
    """A leaf goes into a new memory, and what comes out takes its place. A register thus delays it by a step."""
    slot, kind, leaf = random_slot(tools.stream, genome, False), pick(tools, KIND_BAG), genome[at]
    if slot != EMPTY and leaf >= LEAF:
        genome[KINDS + slot] = kind
        put(tools, genome, at, write_reading(tools, genome, 0, slot))
        genome[role_start(genome, slot, 0)] = leaf
        _become(tools, genome, slot, kind)


@part
def change_memory(tools: Tools, genome: Genome) -> None:
    """Another kind, another gene, or a gene that is one more or less."""
    slot, draw = random_slot(tools.stream, genome, True), below(tools.stream, 100)
    if slot == EMPTY:
        return
    kind, gene = genome[KINDS + slot], genome[GENES + slot]
    if draw < 40 or MOST_GENES[kind] == 0:
        _become(tools, genome, slot, pick(tools, KIND_BAG))
    elif draw < 70 or gene == 0:
        genome[GENES + slot] = _new_gene(tools, kind)
    else:
        genome[GENES + slot] = min(gene - 1 + 2 * below(tools.stream, 2), MOST_GENES[kind])


@part
def copy_memory(tools: Tools, genome: Genome, donor: Genome, varied: bool) -> None:
    """A donor's memory comes with its trees, into a free slot if there is one. If `varied`, one node differs."""
    source, slot = random_slot(tools.stream, donor, True), random_slot(tools.stream, genome, False)
    if source == EMPTY:
        return
    if slot == EMPTY or (not varied and genome[KINDS + source] != EMPTY and chance(tools.stream, 50)):
        slot = source
    else:
        genome[KINDS + slot] = donor[KINDS + source]
        _wire_in(tools, genome, slot)
    start = role_start(donor, source, 0)
    length = copy_nodes(donor, start, after(donor, start, MOST_ROLES), tools.piece, 0)
    for at in range(length):
        if slot_read_by(tools.piece[at]) == source:
            tools.piece[at] += (slot - source) * (MOST_SHOWN if tools.piece[at] >= LEAF else 1)
    start = role_start(genome, slot, 0)
    if not splice(genome, start, after(genome, start, MOST_ROLES), tools.piece, length):
        _become(tools, genome, slot, genome[KINDS + slot])
        return
    genome[KINDS + slot], genome[GENES + slot] = donor[KINDS + source], donor[GENES + source]
    at = start + below(tools.stream, length)
    if varied and genome[at] != VOID:
        change_node(tools, genome, at)

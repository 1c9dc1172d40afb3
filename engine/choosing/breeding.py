"""Making a generation, compiled. A child depends on the seed and its own index alone, so any thread may make it."""

import numpy as np

from memgp.tasks.episode import Ints

from ..memories.choosable import MAX_MEMORIES
from ..runtime.jit import jit, part
from ..runtime.program import LT
from . import memory_changes, tree_changes
from .drawing import (
    CHANGE_BAG,
    LARGEST_GROWTH,
    OUTPUTS_BAG,
    SIGN_BAG,
    Change,
    Tools,
    below,
    chance,
    grow,
    pick,
    random_place,
    start_stream,
)
from .genome import (
    EMPTY,
    END,
    GENES,
    KINDS,
    NODES,
    TREES,
    VOID,
    Genome,
    Genomes,
    copy_nodes,
    drop_unused_memories,
    node_count,
    splice,
)
from .selection import Ranking, select

NEWCOMER_PERCENT, ANOTHER_CHANGE_PERCENT = 10, 35


@part
def _new_team(tools: Tools, genome: Genome) -> None:
    genome[END] = NODES + TREES
    for slot in range(MAX_MEMORIES):
        genome[KINDS + slot], genome[GENES + slot] = EMPTY, 0
    for tree in range(TREES):
        genome[NODES + tree] = VOID
    opening = 0
    if tools.bags[SIGN_BAG, 0]:
        tools.piece[0], tools.piece[1], opening = LT, pick(tools, SIGN_BAG), 2
    tree_changes.put(tools, genome, NODES, grow(tools, genome, opening, below(tools.stream, 2)))
    for _ in range(1, tools.bags[OUTPUTS_BAG, 1]):
        splice(genome, genome[END], genome[END], tools.piece, grow(tools, genome, 0, below(tools.stream, 2)))
    for _ in range(1 + below(tools.stream, 2)):
        memory_changes.add_memory(tools, genome)


@part
def _change(tools: Tools, genome: Genome, mate: Genome) -> None:
    change, at = pick(tools, CHANGE_BAG), random_place(tools.stream, genome)
    if change == Change.REGROW.value:
        tree_changes.regrow(tools, genome, at)
    elif change == Change.WRAP.value:
        tree_changes.wrap(tools, genome, at, EMPTY)
    elif change == Change.DECIDE.value:
        tree_changes.decide(tools, genome, at)
    elif change == Change.GUARD.value:
        tree_changes.guard(tools, genome, at)
    elif change == Change.CHANGE_NODE.value:
        tree_changes.change_node(tools, genome, at)
    elif change == Change.HOIST.value:
        tree_changes.hoist(tools, genome, at)
    elif change == Change.OWN_GRAFT.value:
        tree_changes.graft(tools, genome, at, genome)
    elif change == Change.MATES_GRAFT.value:
        tree_changes.graft(tools, genome, at, mate)
    elif change == Change.ADD_MEMORY.value:
        memory_changes.add_memory(tools, genome)
    elif change == Change.PASS_THROUGH.value:
        memory_changes.pass_through_memory(tools, genome, at)
    elif change == Change.CHANGE_MEMORY.value:
        memory_changes.change_memory(tools, genome)
    elif change == Change.MATES_MEMORY.value:
        memory_changes.copy_memory(tools, genome, mate, False)
    else:
        memory_changes.copy_memory(tools, genome, genome, True)
    tree_changes.mend(tools, genome)


@part
def _is_same(genome: Genome, other: Genome) -> bool:
    at = 0
    while at < genome[END] and genome[at] == other[at]:
        at += 1
    return bool(at == genome[END])


@part
def _vary(tools: Tools, child: Genome, parent: Genome, mate: Genome, most_nodes: int) -> None:
    """Try until the child differs from its parent and is not too large. Failing that, it is a copy."""
    for _ in range(8):
        copy_nodes(parent, 0, parent[END], child, 0)
        _change(tools, child, mate)
        while chance(tools.stream, ANOTHER_CHANGE_PERCENT):
            _change(tools, child, mate)
        drop_unused_memories(child, tools.piece)
        if node_count(child) <= most_nodes and not _is_same(child, parent):
            return
    copy_nodes(parent, 0, parent[END], child, 0)


@part
def _make_child(
    tools: Tools, child: Genome, parents: Genomes, ranking: Ranking, most_nodes: int, pool: Ints, order: Ints
) -> int:
    if len(parents) == 0 or chance(tools.stream, NEWCOMER_PERCENT):
        _new_team(tools, child)
        drop_unused_memories(child, tools.piece)
    else:
        parent = parents[select(ranking, tools.stream, pool, order)]
        mate = parents[ranking.smallest[below(tools.stream, len(ranking.smallest))]]
        _vary(tools, child, parent, mate, most_nodes)
    for at in range(child[END], len(child)):
        child[at] = VOID
    return node_count(child)


@jit
def breed(
    parents: Genomes,
    ranking: Ranking,
    bags: Ints,
    most_nodes: int,
    seed: int,
    first: int,
    children: Genomes,
    sizes: Ints,
) -> None:
    """Fill in the children, whose indices begin at `first`, and their sizes. With no parents, all are new."""
    tools = Tools(bags, np.empty(1, np.uint64), np.empty(children.shape[1] + 8 * LARGEST_GROWTH, np.int32))
    pool, order = np.empty(ranking.losses.shape[1], np.int64), np.empty(ranking.losses.shape[0], np.int64)
    for index in range(len(children)):
        start_stream(tools.stream, seed, first + index)
        sizes[index] = _make_child(tools, children[index], parents, ranking, most_nodes, pool, order)

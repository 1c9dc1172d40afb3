"""Making children, compiled. A child depends on the seed and its own index alone, so any thread may make it."""

from memgp.tasks.episode import Ints

from ...runtime.jit import bare, part
from ...runtime.lanes.forms import Records
from .. import chance
from ..chance import below, uniform
from ..genomes.genome import EMPTY, SLOTS, Genome, Genomes, splice, tidy
from .changes import change
from .growing import Tools, choose, rewrite
from .toolbox import MUTATIONS_ROW, NEW_MEMORY_CHOICES

# In the place of a parent's index, for a child that is new.
NO_PARENT = -1
_TRIES = 8
_FIRST_MEMORY = 0.8


@part
def _begin_as(tools: Tools, child: Genome, parent: Genome, is_new: bool) -> None:
    child.length, child.node_count, child.is_broken = 0, 0 if is_new else parent.node_count, False
    splice(child, 0, 0, parent, 0, 0 if is_new else parent.length)
    for slot in range(SLOTS):
        child.memories[slot] = parent.memories[slot]
        if is_new:
            memory = child.memories[slot]
            memory.kind, memory.modulus, memory.capacity, memory.start = 0 if slot < tools.outputs else EMPTY, 0, 0, 0.0


@part
def _is_same(genome: Genome, other: Genome) -> bool:
    is_same = genome.length == other.length
    for at in range(genome.length if is_same else 0):
        a, b = genome.nodes[at], other.nodes[at]
        is_same &= (
            (a.op == b.op) & (a.index == b.index) & (a.part == b.part) & (a.guard == b.guard) & (a.value == b.value)
        )
    for slot in range(SLOTS if is_same else 0):
        a, b = genome.memories[slot], other.memories[slot]
        is_same &= (a.kind == b.kind) & (a.modulus == b.modulus) & (a.capacity == b.capacity) & (a.start == b.start)
    return bool(is_same)


@bare
def breed(
    parents: Genomes,
    chosen: Ints,
    children: Genomes,
    first: int,
    stop: int,
    seed: int,
    toolboxes: Records,
    spare: Genomes,
) -> None:
    """Make the children from `first` up to `stop`, each from the parent that was `chosen` for it.

    A child must differ from its parent and keep within the size limit. After some tries, it is a mere copy.
    """
    tools, piece = toolboxes[0], spare[0]
    mutations, mutations_end = tools.rows[MUTATIONS_ROW], tools.rows[MUTATIONS_ROW + 1]
    for index in range(first, stop):
        chance.start(tools, seed, index)
        is_new = chosen[index] == NO_PARENT or uniform(tools) < tools.immigrants
        child, parent = children[index], parents[max(0, chosen[index])]
        for attempt in range(_TRIES + 1):
            _begin_as(tools, child, parent, is_new)
            if attempt == _TRIES:
                break
            for output in range(tools.outputs if is_new else 0):
                rewrite(tools, child, piece, tools.first_rule, output, -1)
            adds_memory = is_new and uniform(tools) < _FIRST_MEMORY and tools.choices[mutations].odds > 0
            while not child.is_broken:
                choice = choose(
                    tools, child, mutations, mutations + NEW_MEMORY_CHOICES if adds_memory else mutations_end
                )
                change(tools, child, piece, parents[below(tools, len(parents))], choice)
                adds_memory = False
                if uniform(tools) >= tools.further_change:
                    break
            if not child.is_broken:
                tidy(child, tools.live, tools.unreadable)
            if not child.is_broken and 0 < child.node_count <= tools.most_nodes and not _is_same(child, parent):
                break

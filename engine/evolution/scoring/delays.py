"""Programs that give an input as it was some steps ago, or compare it with that.

A delay that is off by one earns nothing, so breeding seldom finds the right one. A search may try them all first.
"""

from ...memories import Register
from ...memories.queue import QueueMemory
from ...rules.listing import Listing
from ...rules.syntax import Effect, Input, Node, Rule, Shown, call
from ...rules.vocabulary import free_name, spellings
from ...runtime.layout import OUTPUT
from ..genomes.coding import Coder
from ..genomes.genome import INPUT, Genome, gathered
from ..genomes.primitives import Primitives

_MOST_DELAYS = 1500


def delays(primitives: Primitives, longest: int, places: range, comparison: str = "") -> list[Genome]:
    """Those at these places among all of them, the shortest first. There are none unless a queue is allowed."""
    inputs = spellings(tuple(primitives.task.inputs))
    count = min(_MOST_DELAYS, longest * len(inputs)) if QueueMemory in primitives.kinds else 0
    places = range(places.start, min(places.stop, count))
    if not places:
        return []
    queue = QueueMemory(free_name(QueueMemory.kind, inputs))
    earlier: Node = Shown(queue.name, queue.shown_parts[0])
    answer = Rule(Effect(OUTPUT, "", (call(comparison, Input(inputs[0]), earlier) if comparison else earlier,)))
    push = Rule(Effect(queue.name, queue.writes, (Input(inputs[0]),)))
    genomes = gathered([Coder(primitives).genome(Listing((Register(OUTPUT), queue), (answer, push)))] * len(places))
    for genome, place in zip(genomes, places, strict=True):
        nodes, (delay, column) = genome.nodes[: genome.length], divmod(place, len(inputs))
        nodes["index"][nodes["op"] == INPUT] = column
        genome.memories["capacity"][1] = delay + 1
    return list(genomes)

"""Programs that give an input as it was some steps ago.

A delay that is off by one earns nothing, so breeding seldom finds a long one. A search on a recording tries them all.
"""

from ....memories import Register
from ....memories.queue import QueueMemory
from ....rules.listing import Listing
from ....rules.syntax import Effect, Input, Rule, Shown
from ....rules.vocabulary import free_name, spellings
from ....runtime.layout import OUTPUT
from ...genomes.coding import Coder
from ...genomes.genome import INPUT, Genome, gathered
from ...genomes.primitives import Primitives

_MOST_DELAYS = 1500


def delays(primitives: Primitives, longest: int, places: range) -> list[Genome]:
    """Those at these places among all of them, the shortest first. There are none unless a queue is allowed."""
    inputs = spellings(tuple(primitives.task.inputs))
    count = min(_MOST_DELAYS, longest * len(inputs)) if QueueMemory in primitives.kinds else 0
    places = range(places.start, min(places.stop, count))
    if not places:
        return []
    queue = QueueMemory(free_name(QueueMemory.kind, inputs))
    answer = Rule(Effect(OUTPUT, "", (Shown(queue.name, queue.shown_parts[0]),)))
    push = Rule(Effect(queue.name, queue.writes, (Input(inputs[0]),)))
    genomes = gathered([Coder(primitives).genome(Listing((Register(OUTPUT), queue), (answer, push)))] * len(places))
    for genome, place in zip(genomes, places, strict=True):
        nodes, (earlier, column) = genome.nodes[: genome.length], divmod(place, len(inputs))
        nodes["index"][nodes["op"] == INPUT] = column
        genome.memories["capacity"][1] = earlier + 1
    return list(genomes)

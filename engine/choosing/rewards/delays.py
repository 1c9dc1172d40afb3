"""Teams that give an input as it was some steps ago.

A lag that is off by one earns nothing, so breeding seldom finds a long one. A search on a recording tries them all.
"""

from collections.abc import Sequence
from itertools import islice, product

import numpy as np

from ...formulas.expr import Expr, argument, constant
from ...memories.queue import Queue
from ...runtime.layout import OUTPUT
from ..alphabet import Alphabet
from ..genome import GENES, Genomes
from ..naming import new_memory, words_of
from ..team import ChoosingTeam

_MOST_DELAYS = 1500


def delays(alphabet: Alphabet, kinds: Sequence[str], longest: int) -> Genomes:
    """The shortest first. There are none unless a queue is among the kinds of memory."""
    inputs = alphabet.task.inputs if longest and Queue.kind in kinds else ()
    queue = new_memory(Queue, 1, inputs, [])
    plain = []
    for index in range(len(inputs)):
        trees = dict(zip(queue.roles, (argument(index), constant(1), constant(0)), strict=True))
        plain.append(alphabet.genome(ChoosingTeam((queue,), {OUTPUT: Expr(words_of(queue)[0]), **trees})))
    pairs = list(islice(product(range(1, longest), plain), _MOST_DELAYS))
    genomes = np.array([genome for _, genome in pairs], np.int32).reshape(len(pairs), alphabet.row_length)
    genomes[:, GENES] = [lag for lag, _ in pairs]
    return genomes

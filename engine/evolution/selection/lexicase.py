"""Lexicase selection on cases that are passed or failed. A set of programs is a row of words with a bit for each."""

from typing import Any, NamedTuple

import numpy as np

from memgp.tasks.episode import Ints

from ...runtime.jit import bare
from ...runtime.lanes.bits import ONE, count_bits, lowest_bit
from ...runtime.lanes.forms import LANES, Bits, Block, Records
from ...search.tuning import Tuning
from .. import chance
from ..chance import below, uniform
from .selection import DICE, MOST_CASES

NONE = np.uint64(0)


class Lexicase(NamedTuple):
    """`passers` has the set of programs that pass each case. Cases that tell no programs apart are left out."""

    passers: Bits
    sizes: Ints
    size_cut: float
    parsimony: float
    seed: int

    def choose(self, chosen: Ints, first: int, stop: int) -> None:
        _select(*self, chosen, first, stop, np.empty(self.passers.shape[1], np.uint64), np.empty(1, DICE))


def lexicase(wrong: Bits, block: Block, sizes: Ints, tuning: Tuning, seed: int, *, prefix: bool = False) -> Lexicase:
    """`wrong` has lanes by step and program. With `prefix`, an answer is right only if the earlier ones are."""
    passers = np.empty((len(block.cases) + 1, -(-len(sizes) // LANES)), np.uint64)
    count = _find_passers(wrong, block.begins, block.asked, prefix, np.empty(len(sizes), np.uint64), passers)
    return Lexicase(passers[:count], sizes, tuning.size_cut, tuning.parsimony, seed)


@bare
def _find_passers(wrong: Bits, begins: Any, asked: Bits, prefix: bool, failed: Bits, passers: Bits) -> int:
    count, programs = 0, len(failed)
    for step in range(len(asked)):
        carried = ~NONE if prefix and not begins[step] else NONE
        some_fail, some_pass = NONE, NONE
        for program in range(programs):
            failed[program] = wrong[step, program] | (failed[program] & carried)
            some_fail |= failed[program]
            some_pass |= ~failed[program]
        lanes = asked[step] & some_fail & some_pass
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - ONE
            for word in range(passers.shape[1]):
                bits = NONE
                for place in range(np.uint64(min(LANES, programs - word * LANES))):
                    bits |= (~failed[np.uint64(word * LANES) + place] >> lane & ONE) << place
                passers[count, word] = bits
            count += 1
    return count


@bare
def _select(
    passers: Bits,
    sizes: Ints,
    size_cut: float,
    parsimony: float,
    seed: int,
    chosen: Ints,
    first: int,
    stop: int,
    pool: Bits,
    all_dice: Records,
) -> None:
    """Cases are drawn with replacement, since a second draw of one changes nothing."""
    dice, programs, words = all_dice[0], len(sizes), len(pool)
    for child in range(first, stop):
        chance.start(dice, seed, child)
        limit, left = np.int64(1 << 30), 0
        if uniform(dice) < size_cut:
            for _ in range(1 + below(dice, 2)):
                limit = min(limit, sizes[below(dice, programs)])
        for word in range(words):
            bits = NONE
            for place in range(np.uint64(min(LANES, programs - word * LANES))):
                bits |= np.uint64(sizes[np.uint64(word * LANES) + place] <= limit) << place
            pool[word] = bits
            left += count_bits(bits)
        for _ in range(min(MOST_CASES, 3 * len(passers))):
            if left == 1:
                break
            case, count = np.uint64(below(dice, len(passers))), 0
            for word in range(words):
                count += count_bits(pool[word] & passers[case, word])
            if 0 < count < left:
                left = count
                for word in range(words):
                    pool[word] &= passers[case, word]
        for drawn in range(2 if uniform(dice) < parsimony else 1):
            skipped, word = below(dice, left), 0
            while skipped >= count_bits(pool[word]):
                skipped -= count_bits(pool[word])
                word += 1
            bits = pool[word]
            for _ in range(skipped):
                bits &= bits - ONE
            program = word * LANES + np.int64(lowest_bit(bits))
            if drawn == 0 or sizes[program] < sizes[chosen[child]]:
                chosen[child] = program

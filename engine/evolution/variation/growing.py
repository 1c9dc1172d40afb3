"""Drawing from the grammar, compiled. Where nothing can be drawn, the genome is marked as broken."""

from typing import Any

import numpy as np

from ...runtime.jit import part
from ..chance import below, uniform
from ..genomes.genome import EMPTY, SHOWN, TRUE, WRITE, Genome, splice, subtree_end
from . import toolbox as box

# One record of TOOLBOX.
Tools = Any

_TRIES = 40
_LIKE_ANOTHER_GUARD, _OPPOSITE_GUARD = 0.15, 0.04


@part
def choose(tools: Tools, genome: Genome, first: int, stop: int) -> Any:
    """One of these choices of a row, by their odds."""
    choices = tools.choices
    if first == stop or choices[stop - 1].odds == 0:
        genome.is_broken = True
        return choices[0]
    drawn = uniform(tools) * choices[stop - 1].odds
    while choices[first].odds <= drawn and first + 1 < stop:
        first += 1
    return choices[first]


@part
def choose_in(tools: Tools, genome: Genome, row: Any) -> Any:
    return choose(tools, genome, tools.rows[row], tools.rows[row + 1])


@part
def random_place(tools: Tools, genome: Genome, wants_rule: bool) -> int:
    """Where a rule begins, or else a subtree. It is -1 if none is found."""
    for _ in range(_TRIES if genome.length else 0):
        at = below(tools, genome.length)
        if (genome.nodes[at].op >= WRITE) == wants_rule and genome.nodes[at].op != TRUE:
            return at
    return 0 if wants_rule and genome.length else -1


@part
def random_slot(tools: Tools, genome: Genome, whose: Any) -> int:
    """For NEW and HELPER, a free slot gets a memory."""
    found, count = 0, 0
    for slot in range(tools.outputs if whose == box.OUTPUT else tools.slots):
        kind = genome.memories[slot].kind
        if whose >= box.NEW and kind == EMPTY:
            genome.memories[slot].kind = 0
            if whose == box.NEW:
                choice = choose_in(tools, genome, box.MEMORIES_ROW)
                genome.memories[slot] = tools.memories[choice.first]
            return slot
        is_wanted = kind == 0 or (kind > 0 and whose == box.ANY)
        if is_wanted and not (whose == box.ANY and tools.unreadable >> slot & 1):
            count += 1
            found = slot if below(tools, count) == 0 else found
    genome.is_broken |= whose >= box.NEW
    return found


@part
def set_guard(tools: Tools, rule: Any, channel: Any, tokens: int) -> None:
    numbers = tools.number_tokens[channel]
    if tokens & numbers != numbers:
        tokens &= ~tools.other_token[channel]
    rule.guard = 0 if tokens == tools.all_tokens[channel] else tokens
    rule.part = channel if rule.guard else 0


@part
def draw_guard(tools: Tools, genome: Genome, rule: Any) -> None:
    choice, drawn = choose_in(tools, genome, box.GUARDS_ROW), uniform(tools)
    channel, tokens = choice.first, choice.stop
    if drawn < _LIKE_ANOTHER_GUARD and genome.length:
        other = genome.nodes[random_place(tools, genome, True)]
        channel = np.int64(other.part)
        tokens = tools.all_tokens[channel] & ~other.guard if drawn < _OPPOSITE_GUARD else other.guard
    set_guard(tools, rule, channel, tokens)


@part
def expand(tools: Tools, genome: Genome, piece: Genome, first_symbol: int, subject: int, old: int) -> None:
    """Write what the symbol expands to into the piece. `old` is a place in the genome, and `subject` a slot."""
    piece.length, piece.is_broken, helper, last_rule = 0, False, EMPTY, 0
    tools.waiting[0], tools.waiting_slots[0], count = first_symbol, subject, 1
    while count and not genome.is_broken:
        count -= 1
        symbol, slot = tools.symbols[tools.waiting[count]], tools.waiting_slots[count]
        if symbol.op >= box.OLD:
            start = old if symbol.op != box.ANY_SUBTREE else random_place(tools, genome, False)
            start = old if start < 0 else start
            if symbol.op == box.PART_OF_OLD and genome.nodes[old].arity:
                start += 1 + below(tools, subtree_end(genome, old) - old - 1)
            splice(piece, piece.length, piece.length, genome, start, subtree_end(genome, start))
        elif symbol.op >= box.NONTERMINAL:
            whose = np.int64(symbol.index)
            is_helper = whose in (box.HELPER, box.SAVED)
            if is_helper and helper != EMPTY:
                slot = helper
            elif whose != box.SAME:
                slot = subject if whose == box.SUBJECT else random_slot(tools, genome, whose)
            subject, helper = slot if whose == box.NEW else subject, slot if is_helper else helper
            kind = genome.memories[slot].kind if symbol.op == box.BY_KIND else 0
            production = choose_in(tools, genome, symbol.part + kind)
            for waiting in range(production.stop - 1, production.first - 1, -1):
                tools.waiting[count], tools.waiting_slots[count] = waiting, slot
                count += 1
        elif piece.length < len(piece.nodes):
            piece.nodes[piece.length] = symbol
            node = piece.nodes[piece.length]
            node.index = slot if node.op >= SHOWN else node.index
            if node.op >= WRITE:
                if symbol.guard == box.DRAWN:
                    draw_guard(tools, genome, node)
                else:
                    channel, tokens = np.int64(piece.nodes[last_rule].part), piece.nodes[last_rule].guard
                    set_guard(
                        tools, node, channel, 0 if symbol.guard == box.ALWAYS else tools.all_tokens[channel] & ~tokens
                    )
                last_rule = piece.length
            piece.length += 1
        else:
            genome.is_broken = True
    genome.is_broken |= piece.is_broken


@part
def insert_rule(tools: Tools, genome: Genome, source: Genome, first: int, last: int) -> None:
    """Before any of the genome's rules, or after them all."""
    gap, count = genome.length, 1
    for at in range(genome.length):
        if genome.nodes[at].op >= WRITE:
            count += 1
            gap = at if below(tools, count) == 0 else gap
    splice(genome, gap, gap, source, first, last)


@part
def rewrite(tools: Tools, genome: Genome, piece: Genome, symbol: int, subject: int, at: int) -> None:
    """Expand a symbol. Its first subtree replaces the one `at` that place, unless that is -1. Its rules go anywhere."""
    expand(tools, genome, piece, symbol, subject, at)
    first = 0
    while first < piece.length and not genome.is_broken:
        last = subtree_end(piece, first)
        if first == 0 and at >= 0:
            splice(genome, at, subtree_end(genome, at), piece, first, last)
        else:
            insert_rule(tools, genome, piece, first, last)
        first = last

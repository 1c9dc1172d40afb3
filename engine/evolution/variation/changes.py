"""The mutations and the crossover, compiled. `piece` is a spare genome."""

import math
from typing import Any

import numpy as np

from ...functions.builtin import CONST
from ...functions.numbers import is_name
from ...memories.choosable import MAX_ITEMS, MAX_MODULUS
from ...runtime.jit import allow_in_kernels, part
from ..chance import below, uniform
from ..genomes.genome import EMPTY, KINDS, POP, SHAPES, SHOWN, Genome, splice, subtree_end
from . import toolbox as box
from .growing import Tools, choose_in, draw_guard, insert_rule, random_place, random_slot, rewrite, set_guard

allow_in_kernels(is_name)

_TAKES = np.array([bool(kind.takes) for kind in KINDS])


@part
def _change_guard(tools: Tools, genome: Genome, rule: Any) -> None:
    """A new guard, or the old one with a symbol more or less."""
    if uniform(tools) < 0.4:
        draw_guard(tools, genome, rule)
        return
    channel = np.int64(rule.part) if rule.guard else below(tools, tools.channels)
    group = choose_in(tools, genome, box.FIRST_GROUPS_ROW + channel).first
    tokens = rule.guard if rule.guard else tools.all_tokens[channel]
    set_guard(tools, rule, channel, tokens & ~group if tokens & group else tokens | group)


@part
def _split_rule(tools: Tools, genome: Genome, piece: Genome, at: int) -> None:
    """The piece holds a copy of the rule. It gets another guard, whose symbols the first may give up."""
    rule, copy = genome.nodes[at], piece.nodes[0]
    draw_guard(tools, genome, copy)
    channel = np.int64(copy.part)
    if uniform(tools) < 0.5 and (rule.part == channel or not rule.guard):
        left = (rule.guard if rule.guard else tools.all_tokens[channel]) & ~copy.guard
        if left:
            set_guard(tools, rule, channel, left)
    at += piece.length
    splice(genome, at, at, piece, 0, piece.length)


@part
def _change_node(tools: Tools, genome: Genome, node: Any) -> int:
    """Gives the symbol to expand in the node's place, or -1 if the node itself was changed."""
    drawn = uniform(tools)
    if node.arity and node.op < SHOWN:
        for _ in range(8):
            function = tools.symbols[choose_in(tools, genome, box.FUNCTIONS_ROW).first]
            if function.arity == node.arity:
                node.op, node.index = function.op, function.index
        return -1
    if node.op != CONST or drawn < 0.2 or is_name(node.value):
        return int(tools.leaf)
    if drawn < 0.55:
        return int(tools.constant)
    if tools.has_reals and drawn < 0.9 and node.value != 0:
        # Two significant digits keep the constant readable.
        scaled = node.value * math.exp(1.4 * uniform(tools) - 0.7)
        unit = 10.0 ** (1 - np.floor(math.log10(abs(scaled))))
        node.value = np.rint(scaled * unit) / unit if 1e-9 < unit < 1e9 else 1.0
    else:
        node.value += 2 * below(tools, 2) - 1
    return -1


@part
def _change_memory(tools: Tools, genome: Genome) -> None:
    """Its modulus or its capacity gets one more or less, or another memory with the same operations takes its slot."""
    slot, step = random_slot(tools, genome, box.ANY), 2 * below(tools, 2) - 1
    memory = genome.memories[slot]
    if memory.capacity and uniform(tools) < 0.6:
        memory.capacity = min(memory.capacity + step, MAX_ITEMS)
    elif memory.modulus > 2 and uniform(tools) < 0.5:
        memory.modulus = min(memory.modulus + step, MAX_MODULUS)
    else:
        for _ in range(8):
            other = tools.memories[choose_in(tools, genome, box.MEMORIES_ROW).first]
            if SHAPES[other.kind] == SHAPES[memory.kind] and (slot >= tools.outputs or other.kind == memory.kind):
                genome.memories[slot] = other


@part
def _deepen(tools: Tools, genome: Genome) -> int:
    """A register becomes a pile. Gives its slot if no reading of it became a pop, and else -1."""
    slot, pops = random_slot(tools, genome, box.REGISTER), 0
    for _ in range(8):
        other = tools.memories[choose_in(tools, genome, box.MEMORIES_ROW).first]
        if _TAKES[other.kind] and slot >= tools.outputs and genome.memories[slot].kind == 0:
            genome.memories[slot] = other
    genome.is_broken |= genome.memories[slot].kind == 0
    for at in range(genome.length):
        node = genome.nodes[at]
        if node.op == SHOWN and node.index == slot and uniform(tools) < 0.5:
            node.op, pops = POP, pops + 1
    return -1 if pops else slot


@part
def _cross(tools: Tools, genome: Genome, mate: Genome) -> None:
    """Up to three of the mate's rules in a row. They bring the memories that the genome lacks."""
    first = last = max(0, random_place(tools, mate, True))
    for _ in range(1 + below(tools, 3)):
        last = subtree_end(mate, last) if last < mate.length else last
    for at in range(first, last):
        if mate.nodes[at].op >= SHOWN:
            slot = mate.nodes[at].index
            if genome.memories[slot].kind == EMPTY:
                genome.memories[slot] = mate.memories[slot]
            genome.is_broken |= SHAPES[genome.memories[slot].kind] != SHAPES[mate.memories[slot].kind]
    insert_rule(tools, genome, mate, first, last)


@part
def change(tools: Tools, genome: Genome, piece: Genome, mate: Genome, choice: Any) -> None:
    """Make the change that this choice of MUTATIONS_ROW stands for."""
    action, symbol = choice.first, choice.stop if choice.first <= box.AS_RULES else -1
    at = random_place(tools, genome, action != box.AT_SUBTREE and action != box.CHANGE_NODE)
    if at < 0:
        genome.is_broken = True
        return
    node, stop, subject = genome.nodes[at], subtree_end(genome, at), 0
    piece.length, piece.is_broken = 0, False
    splice(piece, 0, 0, genome, at, stop)
    if action == box.AT_CONDITION:
        at += 1
    elif action == box.AS_RULES:
        at = -1
    elif action == box.DELETE_RULE or action == box.MOVE_RULE:
        splice(genome, at, stop, piece, 0, 0)
        if action == box.MOVE_RULE:
            insert_rule(tools, genome, piece, 0, piece.length)
    elif action == box.SPLIT_RULE:
        _split_rule(tools, genome, piece, at)
        # Half of the copies differ in their last leaf too.
        if uniform(tools) < 0.5 and piece.length > 2:
            at, symbol = stop + piece.length - 1, tools.wrapped
    elif action == box.CHANGE_GUARD:
        _change_guard(tools, genome, node)
    elif action == box.CHANGE_TARGET:
        slot = random_slot(tools, genome, box.ANY)
        node.index = (
            slot if SHAPES[genome.memories[slot].kind] == SHAPES[genome.memories[node.index].kind] else node.index
        )
    elif action == box.CHANGE_NODE:
        symbol = _change_node(tools, genome, node)
    elif action == box.CHANGE_MEMORY:
        _change_memory(tools, genome)
    elif action == box.CROSSOVER:
        _cross(tools, genome, mate)
    elif action == box.DEEPEN:
        subject, at = _deepen(tools, genome), -1
        symbol = tools.dropping if subject >= 0 else -1
    if symbol >= 0 and not genome.is_broken:
        rewrite(tools, genome, piece, symbol, subject, at)

"""From genomes to the instructions that the lanes executor plays. They do what `rules/compiling.py` makes of rules."""

from typing import Any

import numpy as np

from ...functions.builtin import ADD, AS_NUMBER, CONST, COPY, FUNCTIONS, IF, OR, WRAP
from ...functions.function import Sort
from ...functions.numbers import is_name
from ...functions.own import own_function
from ...memories.choosable import MAX_MEMORIES, MOST_SHOWN
from ...runtime import rule_program as run
from ...runtime.jit import allow_in_kernels, bare, part
from ...runtime.lanes.calls import address_of
from ...runtime.lanes.forms import ASKED, CONTAINER, EXTENT, INSTRUCTION, LOAD, NO_ROW, STORE, Records, Wired, record
from .channels import MOST_CHANNELS
from .genome import ADD_TO, DROP, INPUT, KINDS, LOOK_UP, OWN, POP, ROOM, SHOWN, SLOTS, TRUE, WRITE, Genome, Genomes
from .primitives import Primitives

allow_in_kernels(is_name)

# A node takes no more instructions than this.
_MOST_PER_NODE, _MOST_OWN, _MOST_INPUTS = 4, 64, 4096
# The rows: 0, 1, what the memories show and the constants; the answers; a rule's own values; and the inputs.
_ZERO, _ONE, _FIRST_SHOWN = range(3)
FIRST_ANSWER = _FIRST_SHOWN + SLOTS * MOST_SHOWN + ROOM
_FIRST_WORKING = FIRST_ANSWER + SLOTS
FIRST_INPUT = _FIRST_WORKING + _MOST_PER_NODE * ROOM

# By op and place, whether a function takes a name as it is; and by op, whether it may give one back.
_TAKES_NAMES = np.array([[sort is not Sort.NUMBER for sort in (*each.takes, *Sort)[:3]] for each in FUNCTIONS])
_PASSES_NAMES = np.array([each.gives is Sort.ANY for each in FUNCTIONS])
_IS_LAZY = np.array([each.is_lazy for each in FUNCTIONS])
_HOLDS_NAMES = np.array([kind.holds_names for kind in KINDS])
_IS_REGISTER = np.array([kind.single for kind in KINDS])

# A node whose operands are being assembled. `taken` is the row that is true where it is worked out at all.
_OPEN_NODE = record(at="i8", done="i8", taken="i8", rows=("i8", 3), may_be_name="i8")
_BENCH = record(
    # The task.
    outputs="i8",
    classes="f8",
    named_classes="f8",
    most_items="i8",
    has_names=("i8", _MOST_INPUTS),
    columns=("i8", MOST_CHANNELS),
    number_tokens=("i8", MOST_CHANNELS),
    addresses=("u8", _MOST_OWN),
    # The program in hand. `holding_names` has a bit for each slot that may hold a name.
    instructions="i8",
    next_row="i8",
    holding_names="i8",
    rows=("i8", SLOTS),
    containers=("i8", SLOTS),
    open_nodes=(_OPEN_NODE, ROOM),
)


def new_bench(primitives: Primitives) -> Records:
    """What one thread needs for assembling, as an array of one record."""
    benches, task = np.zeros(1, _BENCH), primitives.task
    bench = benches[0]
    bench.outputs, bench.classes, bench.named_classes = (
        task.output_count,
        task.class_count or 0,
        len(task.lexicon.answers),
    )
    bench.has_names[: len(task.inputs)] = [bool(alphabet.names) for alphabet in task.lexicon.alphabets]
    for number, channel in enumerate(primitives.channels):
        bench.columns[number], bench.number_tokens[number] = channel.column, channel.number_tokens
    for number, name in enumerate(primitives.own_functions):
        bench.addresses[number] = address_of(own_function(name))
    return benches


def new_wired(programs: int, longest: int) -> Wired:
    """Room for genomes of up to `longest` nodes."""
    return Wired(
        np.zeros(programs, EXTENT),
        np.zeros((programs, _MOST_PER_NODE * (longest + SLOTS)), INSTRUCTION),
        np.zeros((programs, MAX_MEMORIES), CONTAINER),
        np.zeros((programs, _FIRST_SHOWN + SLOTS * MOST_SHOWN + longest)),
    )


@part
def _emit(bench: Any, code: Records, op: int, a: Any, b: int) -> Any:
    """The instruction's result gets a row of its own."""
    instruction = code[bench.instructions]
    instruction.op, instruction.to, instruction.a, instruction.b = op, bench.next_row, a, b
    instruction.c = instruction.guard = instruction.value = 0
    bench.instructions += 1
    bench.next_row += 1
    return instruction


@part
def _converted(bench: Any, code: Records, op: int, row: int, value: float) -> int:
    _emit(bench, code, op, row, _ZERO).value = value
    return int(bench.next_row - 1)


@part
def _effect(bench: Any, code: Records, genome: Genome, opened: Any) -> None:
    node = genome.nodes[opened.at]
    slot, value, key = node.index, opened.rows[1], opened.rows[2]
    memory, container = genome.memories[slot], bench.containers[slot]
    if node.op == DROP:
        _emit(bench, code, run.TAKE, NO_ROW, _ZERO).memory = container
        return
    if node.op == ADD_TO:
        key, value = value, key
        _emit(bench, code, run.LOOK_UP, key, _ZERO).memory = container
        held = _converted(bench, code, AS_NUMBER, bench.next_row - 1, 0.0)
        _emit(bench, code, ADD, held, value)
        value = bench.next_row - 1
    if memory.modulus:
        value = _converted(bench, code, WRAP, value, float(memory.modulus))
    elif opened.may_be_name:
        bench.holding_names |= 1 << slot
    if _IS_REGISTER[memory.kind]:
        _emit(bench, code, STORE, value, _ZERO).to = bench.rows[slot]
    else:
        _emit(bench, code, run.WRITE, key if node.arity == 3 else value, value).memory = container


@part
def _value(bench: Any, code: Records, node: Any, opened: Any, pops_follow: bool) -> int:
    """The row of a node that is neither a rule nor a constant."""
    if node.op == INPUT:
        return int(FIRST_INPUT + node.index)
    op: Any = np.int64(node.op)
    first = opened.rows[0]
    if op == SHOWN:
        op, first = COPY, bench.rows[node.index] + node.part
        if not pops_follow:
            return int(first)
    elif op == POP:
        op, first = run.TAKE, NO_ROW if opened.taken == _ONE else opened.taken
    elif op == LOOK_UP:
        op = run.LOOK_UP
    instruction = _emit(bench, code, run.CALL if op == OWN else op, first, opened.rows[1])
    instruction.c = opened.rows[2]
    instruction.memory = bench.addresses[node.index] if node.op == OWN else np.uint64(bench.containers[node.index])
    return int(bench.next_row - 1)


@part
def _may_be_name(bench: Any, node: Any, opened: Any, rule: Any) -> bool:
    if node.op == INPUT:
        is_guarded = rule.guard != 0 and bench.columns[rule.part] == node.index
        return bool(bench.has_names[node.index] and not (is_guarded and rule.guard <= bench.number_tokens[rule.part]))
    if node.op >= SHOWN:
        return bool(bench.holding_names >> node.index & 1 != 0 and node.part == 0)
    if node.op == CONST:
        return is_name(node.value)
    return bool(node.op < INPUT and _PASSES_NAMES[node.op] and opened.may_be_name)


@part
def _hand_up(bench: Any, code: Records, genome: Genome, parent: Any, row: int, may_be_name: bool) -> None:
    node, place = genome.nodes[parent.at], parent.done
    if node.op >= WRITE and place == 0:
        if row != _ONE:
            _emit(bench, code, run.WHEN, row, _ZERO)
    elif may_be_name:
        if node.op < INPUT:
            is_kept, is_passed_on = _TAKES_NAMES[node.op, place], place > 0
        else:
            is_kept = node.op != OWN and _HOLDS_NAMES[genome.memories[node.index].kind]
            is_kept, is_passed_on = is_kept and (node.op != ADD_TO or place == 1), node.op == WRITE and place == 1
        parent.may_be_name |= is_kept and is_passed_on
        row = row if is_kept else _converted(bench, code, AS_NUMBER, row, 0.0)
    parent.rows[place] = row
    parent.done += 1


@part
def _assemble_rule(bench: Any, code: Records, genome: Genome, start: int, extent: Any, first_values: Any) -> int:
    """Gives where the next rule begins."""
    nodes, rule, stop, last_pop = genome.nodes, genome.nodes[start], start + 1, 0
    while stop < genome.length and nodes[stop].op < WRITE:
        last_pop = stop if nodes[stop].op == POP else last_pop
        stop += 1
    first, depth, bench.next_row = bench.instructions, 0, _FIRST_WORKING
    _emit(bench, code, run.RULE, np.int64(rule.part), _ZERO).guard = rule.guard
    for at in range(start, stop):
        opened, taken = bench.open_nodes[depth], _ONE
        if depth and at <= last_pop:
            parent = bench.open_nodes[depth - 1]
            op, taken = nodes[parent.at].op, parent.taken
            if op < INPUT and _IS_LAZY[op] and parent.done:
                is_else = op == OR or parent.done == 2
                _emit(bench, code, IF, parent.rows[0], _ZERO if is_else else taken).c = taken if is_else else _ZERO
                taken = bench.next_row - 1
        opened.at, opened.done, opened.taken, opened.may_be_name = at, 0, taken, False
        opened.rows[0] = opened.rows[1] = opened.rows[2] = _ZERO
        depth += 1
        while depth > 1 and opened.done == nodes[opened.at].arity:
            node, row = nodes[opened.at], _ONE
            if node.op == CONST:
                row, first_values[extent.rows] = extent.rows, node.value
                extent.rows += 1
            elif node.op != TRUE:
                row = _value(bench, code, node, opened, at < last_pop)
            may_be_name = _may_be_name(bench, node, opened, rule)
            depth -= 1
            opened = bench.open_nodes[depth - 1]
            _hand_up(bench, code, genome, opened, row, may_be_name)
    _effect(bench, code, genome, bench.open_nodes[0])
    for number in range(first, bench.instructions):
        code[number].skip_to = bench.instructions
    return stop


@part
def _place_memories(bench: Any, genome: Genome, extent: Any, containers: Records, first_values: Any) -> None:
    first_values[_ZERO], first_values[_ONE], extent.rows, extent.containers = 0, 1, _FIRST_SHOWN, 0
    for slot in range(SLOTS):
        memory, bench.rows[slot] = genome.memories[slot], _ZERO
        if memory.kind >= 0:
            bench.rows[slot] = extent.rows
            first_values[extent.rows] = memory.start % memory.modulus if memory.modulus else memory.start
            extent.rows += 1
        if memory.kind >= 0 and not _IS_REGISTER[memory.kind]:
            container, bench.containers[slot] = containers[extent.containers], extent.containers
            container.kind, container.row = memory.kind, bench.rows[slot]
            container.limit = memory.capacity if 0 < memory.capacity < bench.most_items else bench.most_items
            first_values[extent.rows] = 0
            extent.rows += MOST_SHOWN - 1
            extent.containers += 1


@part
def _load_inputs(bench: Any, code: Records, genome: Genome) -> None:
    bench.instructions = 0
    for at in range(genome.length):
        node, is_new = genome.nodes[at], True
        if node.op == INPUT:
            for earlier in range(bench.instructions):
                is_new &= code[earlier].a != node.index
            if is_new:
                _emit(bench, code, LOAD, np.int64(node.index), _ZERO).to = FIRST_INPUT + node.index


@part
def _give_answers(bench: Any, code: Records) -> None:
    bench.next_row = _FIRST_WORKING
    _emit(bench, code, ASKED, _ZERO, _ZERO)
    for slot in range(bench.outputs):
        row = bench.rows[slot]
        if bench.holding_names >> slot & 1:
            row = _converted(bench, code, AS_NUMBER, row, bench.named_classes)
        _converted(bench, code, WRAP if bench.classes else COPY, row, bench.classes)
        code[bench.instructions - 1].to = FIRST_ANSWER + slot


@bare
def assemble(genomes: Genomes, first: int, stop: int, benches: Records, wired: Wired) -> None:
    """Assemble the genomes from `first` up to `stop`, into the first rows of `wired`."""
    bench = benches[0]
    for program in range(first, stop):
        place = program - first
        genome, extent, code = genomes[program], wired.extents[place], wired.code[place]
        first_values, bench.holding_names, assumed = wired.first_values[place], 0, -1
        # A rule may read a memory before a later rule is seen to store a name in it.
        while assumed != bench.holding_names:
            assumed, at = bench.holding_names, 0
            _place_memories(bench, genome, extent, wired.containers[place], first_values)
            _load_inputs(bench, code, genome)
            while at < genome.length:
                at = _assemble_rule(bench, code, genome, at, extent, first_values)
        _give_answers(bench, code)
        extent.instructions, extent.output = bench.instructions, FIRST_ANSWER

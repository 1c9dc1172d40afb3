"""The grammar and the weights as the kernels read them: one record, of which each thread has a copy."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...functions.builtin import CONST, FUNCTIONS, OP_OF
from ...functions.own import known_function
from ...memories import KIND_NUMBERS, Choosable
from ...runtime.lanes.forms import Records, record
from ...search.tuning import Tuning
from ..genomes import genome as ops
from ..genomes.channels import MOST_CHANNELS
from ..genomes.genome import KINDS, MEMORY, NODE
from ..genomes.primitives import Primitives
from .guards import guard_odds, token_groups
from .productions import Productions, function_words, productions_of_kind, shared_productions

# Further ops, of the grammar's symbols. A nonterminal's `part` is its row, to which BY_KIND adds the memory's kind.
NONTERMINAL, BY_KIND, OLD, PART_OF_OLD, ANY_SUBTREE = range(110, 115)
# A nonterminal's `index` says which memory it is about.
WHOSE = ("", "subject", "output", "any", "register", "saved", "new", "helper")
SAME, SUBJECT, OUTPUT, ANY, REGISTER, SAVED, NEW, HELPER = range(len(WHOSE))
# A rule's `guard` says how it gets one.
GUARDINGS = ("", "always", "otherwise")
DRAWN, ALWAYS, OTHERWISE = range(len(GUARDINGS))

# What a mutation does. The first three expand a nonterminal: at a subtree, at a condition, or to rules alone.
AT_SUBTREE, AT_CONDITION, AS_RULES = range(3)
DELETE_RULE, MOVE_RULE, SPLIT_RULE, CHANGE_GUARD, CHANGE_TARGET, CHANGE_NODE, CHANGE_MEMORY, CROSSOVER = range(3, 11)
DEEPEN = CROSSOVER + 1

# Row i has the choices from `rows[i]` up to `rows[i + 1]`. `odds` add up within a row. A choice is a production,
# with the symbols from `first` up to `stop`; or a mutation, a guard or a memory, with those numbers in their place.
_CHOICE = record(odds="f8", first="i8", stop="i8")
_MOST_ROWS, _MOST_CHOICES, _MOST_SYMBOLS, _MOST_MEMORIES, _DEEPEST = 256, 16384, 16384, 128, 64
MUTATIONS_ROW, GUARDS_ROW, MEMORIES_ROW, FUNCTIONS_ROW, FIRST_GROUPS_ROW = range(5)
TOOLBOX = record(
    state="u8",
    outputs="i8",
    slots="i8",
    # Sets of slots: those that are kept whatever reads them, and those that no rule may read.
    live="i8",
    unreadable="i8",
    most_nodes="i8",
    further_change="f8",
    immigrants="f8",
    has_reals="i8",
    # Symbols with which kernels begin.
    first_rule="i8",
    leaf="i8",
    constant="i8",
    wrapped="i8",
    dropping="i8",
    channels="i8",
    all_tokens=("i8", MOST_CHANNELS),
    number_tokens=("i8", MOST_CHANNELS),
    other_token=("i8", MOST_CHANNELS),
    rows=("i8", _MOST_ROWS),
    choices=(_CHOICE, _MOST_CHOICES),
    symbols=(NODE, _MOST_SYMBOLS),
    memories=(MEMORY, _MOST_MEMORIES),
    # While a production is expanded: the symbols that wait, and the slot that each is about.
    waiting=("i8", _DEEPEST),
    waiting_slots=("i8", _DEEPEST),
)
NEW_MEMORY_CHOICES = 3

_WORDS = {
    "true": (ops.TRUE, 0),
    "pop": (ops.POP, 0),
    "look_up": (ops.LOOK_UP, 1),
    "write": (ops.WRITE, 2),
    "put": (ops.WRITE, 3),
    "add_to": (ops.ADD_TO, 3),
    "drop": (ops.DROP, 1),
    "old": (OLD, 0),
    "part_of_old": (PART_OF_OLD, 0),
    "any_subtree": (ANY_SUBTREE, 0),
}
Choice = tuple[float, int, int]


class Toolbox:
    """`records` has one TOOLBOX. A restart says which kinds of memory may be added."""

    def __init__(self, primitives: Primitives, tuning: Tuning) -> None:
        self._primitives, self._symbols = primitives, list[tuple[Any, ...]]()
        shared = shared_productions(primitives, tuning)
        by_kind = [productions_of_kind(kind, primitives, tuning) for kind in KINDS]
        first_row = FIRST_GROUPS_ROW + len(primitives.channels)
        self._rows = {name: (NONTERMINAL, row) for row, name in enumerate(shared, first_row)}
        for number, name in enumerate(by_kind[0]):
            self._rows[name] = BY_KIND, first_row + len(shared) + number * len(KINDS)
        self._memories = primitives.new_memories(primitives.kinds)
        rows = [
            self._mutations(tuning),
            [(odds, *guard) for guard, odds in guard_odds(primitives.channels).items()],
            [(1.0, number, 0) for number in range(len(self._memories))],
            self._choices(function_words(primitives)),
            *([(odds, group, 0) for group, odds in token_groups(each).items()] for each in primitives.channels),
            *map(self._choices, shared.values()),
            *(self._choices(productions[name]) for name in by_kind[0] for productions in by_kind),
        ]
        self.records: Records = np.zeros(1, TOOLBOX)
        self._fill(self.records[0], rows, tuning)
        self.offer(primitives.kinds)

    def offer(self, kinds: Sequence[type[Choosable]]) -> None:
        tools = self.records[0]
        odds = np.cumsum([odds * (type(memory) in kinds) for memory, odds in self._memories.items()])
        tools.choices["odds"][tools.rows[MEMORIES_ROW] : tools.rows[MEMORIES_ROW + 1]] = odds

    def _mutations(self, tuning: Tuning) -> list[Choice]:
        """Those that add a memory come first, as a new program draws one of them."""
        return [
            (0.45 * tuning.new_memory, AT_SUBTREE, self._symbol("<new.memory_in_subtree>")),
            (0.15 * tuning.new_memory, AT_CONDITION, self._symbol("<new.memory_in_condition>")),
            (0.40 * tuning.new_memory, AS_RULES, self._symbol("<new.memory_in_rule>")),
            (tuning.new_rule, AS_RULES, self._symbol("<new_rule>")),
            (tuning.new_subtree, AT_SUBTREE, self._symbol("<new_subtree>")),
            (tuning.wrap_node, AT_SUBTREE, self._symbol("<wrapped>")),
            (tuning.hoist, AT_SUBTREE, self._symbol("part_of_old")),
            (tuning.copy_subtree, AT_SUBTREE, self._symbol("any_subtree")),
            (tuning.change_condition, AT_CONDITION, self._symbol("<new_condition>")),
            (tuning.delete_rule, DELETE_RULE, 0),
            (tuning.move_rule, MOVE_RULE, 0),
            (tuning.split_rule, SPLIT_RULE, 0),
            (tuning.change_guard * bool(self._primitives.channels), CHANGE_GUARD, 0),
            (tuning.change_target, CHANGE_TARGET, 0),
            (tuning.change_node, CHANGE_NODE, 0),
            (tuning.change_memory, CHANGE_MEMORY, 0),
            (tuning.crossover, CROSSOVER, 0),
            (tuning.deepen, DEEPEN, 0),
        ]

    def _choices(self, productions: Productions) -> list[Choice]:
        """A production with a function that the user left out is dropped."""
        choices = []
        for production, odds in productions.items():
            words, first = production.split(), len(self._symbols)
            if odds and all(self._primitives.allows(word) for word in words if word in OP_OF):
                choices.append((odds, first, max(map(self._symbol, words)) + 1))
        return choices

    def _symbol(self, word: str) -> int:
        """Add the symbol, and give its number."""
        self._symbols.append(self._fields(word))
        return len(self._symbols) - 1

    def _fields(self, word: str) -> tuple[Any, ...]:
        if match := re.fullmatch(r"<(?:(\w+)\.)?(\w+)>", word):
            op, row = self._rows[match[2]]
            return op, 0, WHOSE.index(match[1] or ""), row, 0, 0.0
        match word.split(":"):
            case ["constant", value]:
                return CONST, 0, 0, 0, 0, float(value)
            case ["input", column]:
                return ops.INPUT, 0, int(column), 0, 0, 0.0
            case ["shown", part]:
                return ops.SHOWN, 0, 0, int(part), 0, 0.0
            case ["own", name]:
                return ops.OWN, known_function(name).arity, self._primitives.own_functions.index(name), 0, 0, 0.0
        if word in OP_OF:
            return OP_OF[word], FUNCTIONS[OP_OF[word]].arity, 0, 0, 0, 0.0
        name, _, guarding = word.partition("@")
        return *_WORDS[name], 0, 0, GUARDINGS.index(guarding), 0.0

    def _fill(self, tools: Any, rows: list[list[Choice]], tuning: Tuning) -> None:
        primitives, outputs = self._primitives, self._primitives.task.output_count
        tools.outputs, tools.slots, tools.live = outputs, primitives.slots, (1 << outputs) - 1
        tools.unreadable = 0 if primitives.has_registers else tools.live
        tools.further_change, tools.immigrants = tuning.further_change, tuning.immigrants
        tools.has_reals, tools.channels = primitives.has_reals, len(primitives.channels)
        for name in ("first_rule", "leaf", "constant", "wrapped", "dropping"):
            tools[name] = self._symbol(f"<{name}>")
        for name in ("all_tokens", "number_tokens", "other_token"):
            _write(tools[name], [getattr(channel, name) for channel in primitives.channels])
        _write(tools.rows, np.cumsum([0, *map(len, rows)]))
        _write(tools.choices, [choice for row in rows for choice in _added_up(row)])
        _write(tools.symbols, self._symbols)
        _write(tools.memories, [_memory_fields(memory) for memory in self._memories])


def _added_up(row: list[Choice]) -> Iterable[Choice]:
    totals = np.cumsum([odds for odds, _, _ in row]).tolist()
    return [(total, first, stop) for total, (_, first, stop) in zip(totals, row, strict=True)]


def _memory_fields(memory: Choosable) -> tuple[int, int, int, float]:
    return KIND_NUMBERS[memory.kind], memory.modulus, memory.capacity, memory.start


def _write(array: Any, values: Any) -> None:
    if len(values):
        array[: len(values)] = values

"""Between genomes and programs of rules, and between genomes and checkpoints."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

from ...functions.builtin import CONST, FUNCTIONS, OP_OF
from ...functions.own import known_function
from ...memories import KIND_NUMBERS, Choosable
from ...memories.choosable import MAX_ITEMS, MAX_MODULUS
from ...rules.agent import Rules
from ...rules.answers import with_answers_named
from ...rules.flow import with_implied_modulus
from ...rules.listing import Listing
from ...rules.syntax import ASK, Call, Effect, Guard, Input, LookUp, Name, Node, Number, Rule, Shown, Take, call
from ...rules.vocabulary import free_name, spellings
from ...runtime.layout import output_roles
from ...runtime.names import names_of
from . import genome as ops
from .genome import EMPTY, KINDS, ROOM, SLOTS, Genome, new_genomes
from .primitives import Primitives

# The fields of a NODE, and of a MEMORY.
Fields = tuple[int, int, int, int, int, float]
MemoryFields = tuple[int, int, int, float]
# As a checkpoint holds a genome: its slots up to the last in use, and its nodes.
Stored = tuple[list[MemoryFields], list[Fields]]

_NO_MEMORY = (EMPTY, 0, 0, 0.0)


class Coder:
    def __init__(self, primitives: Primitives) -> None:
        self._primitives, self._task = primitives, primitives.task
        self._inputs, self._names = spellings(tuple(self._task.inputs)), names_of(self._task.lexicon)
        self._outputs = output_roles(self._task.output_count)

    def rules(self, genome: Genome) -> Rules:
        """A memory that may grow gets the modulus that it implies, as it does when rules are read from text."""
        return with_answers_named(with_implied_modulus(self.exact_rules(genome), self._task), self._task)

    def exact_rules(self, genome: Genome) -> Rules:
        nodes: list[Fields] = genome.nodes[: genome.length].tolist()
        memories = self._memories(genome, [index for op, _, index, *_ in nodes if op >= ops.SHOWN])
        remaining = iter(nodes)
        rules = [self._rule(root, remaining, memories) for root in remaining]
        return Rules(tuple(memories.values()), tuple(rules))

    def _memories(self, genome: Genome, slots: list[int]) -> dict[int, Choosable]:
        """They are named in the order in which the rules mention them."""
        memories: dict[int, Choosable] = {}
        for slot in dict.fromkeys([*range(len(self._outputs)), *slots]):
            number, modulus, capacity, start = genome.memories[slot].tolist()
            kind, taken = KINDS[number], [*self._inputs, *(memory.name for memory in memories.values())]
            name = self._outputs[slot] if slot < len(self._outputs) else free_name(kind.kind, taken)
            start = start % modulus if modulus else start
            memories[slot] = kind(name, modulus=modulus, capacity=capacity, start=start)
        return memories

    def _rule(self, root: Fields, nodes: Iterator[Fields], memories: dict[int, Choosable]) -> Rule:
        op, arity, slot, channel, tokens, _ = root
        memory, first = memories[slot], next(nodes)
        condition = None if first[0] == ops.TRUE else self._tree(first, nodes, memories)
        args = tuple([self._tree(next(nodes), nodes, memories) for _ in range(arity - 1)])
        if op == ops.DROP:
            effect = Effect(memory.name, memory.takes, ())
        elif op == ops.ADD_TO:
            effect = Effect(memory.name, memory.writes, args, adds=True)
        else:
            effect = Effect(memory.name, memory.writes, args[::-1])
        return Rule(effect, self._primitives.channels[channel].guard(tokens) if tokens else None, condition)

    def _tree(self, root: Fields, nodes: Iterator[Fields], memories: dict[int, Choosable]) -> Node:
        op, arity, index, part, _, value = root
        args = tuple([self._tree(next(nodes), nodes, memories) for _ in range(arity)])
        match op:
            case ops.INPUT:
                return Input(self._inputs[index])
            case ops.OWN:
                return Call(self._primitives.own_functions[index], args=args)
            case ops.SHOWN:
                return Shown(memories[index].name, memories[index].shown_parts[part])
            case ops.POP:
                return Take(memories[index].name, memories[index].takes)
            case ops.LOOK_UP:
                return LookUp(memories[index].name, memories[index].looks_up, args=args)
        if op != CONST:
            return Call(FUNCTIONS[op].name, args=args)
        name = self._names.name_of(value)
        return Number(value) if name is None else Name(name)

    def genome(self, listing: Listing) -> Genome:
        return _genome_of(self._stored_form(listing))

    def keeps_as_written(self, listing: Listing) -> bool:
        """Whether its genome has the same guards. One that no channel can express becomes a condition."""
        return all(self._channel_and_tokens(rule.guard)[1] for rule in listing.rules if rule.guard)

    def _stored_form(self, listing: Listing) -> Stored:
        slots = {memory.name: slot for slot, memory in enumerate(listing.memories)}
        memories = [(KIND_NUMBERS[each.kind], each.modulus, each.capacity, each.start) for each in listing.memories]
        return memories, [node for rule in listing.rules for node in self._rule_nodes(rule, listing, slots)]

    def _rule_nodes(self, rule: Rule, listing: Listing, slots: dict[str, int]) -> Iterator[Fields]:
        effect, condition = rule.effect, rule.condition
        channel, tokens = self._channel_and_tokens(rule.guard) if rule.guard else (0, 0)
        if rule.guard and not tokens:
            test = self._as_condition(rule.guard)
            condition = test if condition is None else call("and_", test, condition)
        op = ops.ADD_TO if effect.adds else ops.WRITE if effect.args else ops.DROP
        yield op, 1 + len(effect.args), slots[effect.memory], channel, tokens, 0.0
        if condition is None:
            yield ops.TRUE, 0, 0, 0, 0, 0.0
        args = effect.args if effect.adds else effect.args[::-1]
        for tree in args if condition is None else (condition, *args):
            yield from (self._fields(node, listing, slots) for _, node in tree.walk())

    def _channel_and_tokens(self, guard: Guard) -> tuple[int, int]:
        """No tokens if no channel can express the guard."""
        for number, channel in enumerate(self._primitives.channels):
            if tokens := channel.tokens_of(guard):
                return number, tokens
        return 0, 0

    def _as_condition(self, guard: Guard) -> Node:
        symbol, ask = Input(guard.input or self._inputs[0]), None if guard.input else self._task.lexicon.ask
        tests: list[Node] = []
        for wanted in guard.symbols:
            # Only a number stays itself in arithmetic.
            test = call("eq", symbol, wanted if isinstance(wanted, Number | Name) else call("add", symbol, Number(0)))
            if ask is not None:
                asking = Input(self._inputs[ask])
                tests.append(asking if wanted == ASK else call("and_", test, call("not_", asking)))
            else:
                tests.append(test)
        return reduce(lambda a, b: call("or_", a, b), tests)

    def _fields(self, node: Node, listing: Listing, slots: dict[str, int]) -> Fields:
        match node:
            case Number(value):
                return CONST, 0, 0, 0, 0, float(value)
            case Name(text):
                return CONST, 0, 0, 0, 0, self._names.value_of[text]
            case Input(name):
                return ops.INPUT, 0, self._inputs.index(name), 0, 0, 0.0
            case Shown(name, part):
                return ops.SHOWN, 0, slots[name], listing.by_name[name].shown_parts.index(part), 0, 0.0
            case Take(name):
                return ops.POP, 0, slots[name], 0, 0, 0.0
            case LookUp(name):
                return ops.LOOK_UP, 1, slots[name], 0, 0, 0.0
        assert isinstance(node, Call)
        if node.function in OP_OF:
            return OP_OF[node.function], len(node.args), 0, 0, 0, 0.0
        return ops.OWN, len(node.args), self._primitives.own_functions.index(node.function), 0, 0, 0.0

    def restored(self, stored: Stored) -> Genome:
        """The kernels trust their indices, so a ValueError refuses any flaw."""
        memories, nodes = stored
        outputs = len(self._outputs)
        if not outputs <= len(memories) <= self._primitives.slots or len(nodes) > ROOM:
            raise ValueError("a program is too large")
        for slot, (kind, modulus, capacity, _) in enumerate(memories):
            is_known = kind == 0 if slot < outputs else EMPTY <= kind < len(KINDS)
            if not (is_known and 0 <= modulus <= MAX_MODULUS and 0 <= capacity <= MAX_ITEMS):
                raise ValueError("a program has an unknown memory")
        missing, follows_root = 0, False
        for node in nodes:
            is_root = node[0] >= ops.WRITE
            is_in_place = is_root == (missing == 0) and (node[0] != ops.TRUE or follows_root)
            if not is_in_place or node[1] != self._arity(node, memories):
                raise ValueError("a program has an unknown node")
            missing, follows_root = missing + node[1] - (not is_root), is_root
        if missing:
            raise ValueError("a program is cut short")
        return _genome_of(stored)

    def _arity(self, node: Fields, memories: list[MemoryFields]) -> int | None:
        """What the node's must be, or None if there can be no such node."""
        op, _, index, part, tokens, _ = node
        primitives = self._primitives
        if min(op, index, part, tokens) < 0:
            return None
        if op < len(FUNCTIONS):
            return FUNCTIONS[op].arity if FUNCTIONS[op].word or op == CONST else None
        if op < ops.SHOWN:
            own = [known_function(name).arity for name in primitives.own_functions]
            arities = {ops.TRUE: [0], ops.INPUT: [0] * len(self._inputs), ops.OWN: own}.get(op, [])
            return arities[index] if index < len(arities) else None
        if index >= len(memories) or memories[index][0] == EMPTY:
            return None
        if tokens and (part >= len(primitives.channels) or tokens > primitives.channels[part].all_tokens):
            return None
        kind = KINDS[memories[index][0]]
        arity, is_possible = {
            ops.SHOWN: (0, part < len(kind.shown_parts)),
            ops.LOOK_UP: (1, bool(kind.looks_up)),
            ops.POP: (0, bool(kind.takes)),
            ops.WRITE: (2 + kind.is_keyed, True),
            ops.ADD_TO: (3, kind.is_keyed),
            ops.DROP: (1, bool(kind.takes)),
        }.get(op, (0, False))
        return arity if is_possible else None


def stored(genome: Genome) -> Stored:
    memories: list[Any] = genome.memories.tolist()
    while memories[-1][0] == EMPTY:
        memories.pop()
    return memories, genome.nodes[: genome.length].tolist()


def _genome_of(stored: Stored) -> Genome:
    (memories, nodes), genome = stored, new_genomes(1)[0]
    genome.memories = [*memories, *[_NO_MEMORY] * (SLOTS - len(memories))]
    if nodes:
        genome.nodes[: len(nodes)] = nodes
    genome.length, genome.node_count = len(nodes), sum(node[0] != ops.TRUE for node in nodes)
    return genome

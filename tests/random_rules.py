"""Random programs of rules. They are made from the registries, so a new function or kind of memory is among them."""

import math
import random

from hypothesis import strategies as st

from memgp.engine.functions.own import rule_functions
from memgp.engine.memories import CHOOSABLE_KINDS, Register
from memgp.engine.rules.agent import Rules
from memgp.engine.rules.parsing import with_start_wrapped
from memgp.engine.rules.syntax import ASK, Effect, Guard, Input, LookUp, Name, Number, Rule, Shown, Take, call
from memgp.engine.rules.vocabulary import free_name, number_word, spellings
from memgp.engine.runtime.layout import output_roles
from memgp.tasks.task import lexicon_of

WHOLE = (0.0, 1.0, -1.0, 2.0, 3.0, 7.0)
ODD = (*WHOLE, *WHOLE, 0.5, -2.5, 1e15, 1e200, math.inf, -math.inf, math.nan)


def programs(task, **options):
    """A strategy of `random_program`."""
    return st.integers(0, 2**32).map(lambda seed: random_program(task, seed, **options))


def random_program(task, seed, *, kinds=tuple(CHOOSABLE_KINDS), functions=None, numbers=WHOLE, most_rules=7, depth=3):
    """`kinds` and `functions` are the names of those that it may use. Its last rules write the outputs."""
    rng = random.Random(seed)
    outputs = [Register(name) for name in output_roles(task.output_count)]
    memories = [_with_bounds(memory, rng) for memory in outputs]
    for kind in rng.choices(kinds, k=rng.randint(1, 4)):
        name = free_name(rng.choice([kind, kind, "held"]), [memory.name for memory in memories])
        memories.append(_with_bounds(CHOOSABLE_KINDS[kind](name), rng))
    writer = _Writer(rng, task, memories, functions or list(rule_functions()), numbers)
    targets = [*rng.choices(memories[len(outputs) :], k=rng.randint(1, most_rules - 1)), *outputs]
    return Rules(tuple(memories), tuple(writer.rule(target, depth) for target in targets))


def _with_bounds(memory, rng):
    capacity = rng.choice([0, 1, 3]) if memory.has_capacity else 0
    start = rng.choice([0.0, 0.0, 1.0, -1.0]) if memory.single else 0.0
    return with_start_wrapped(type(memory)(memory.name, rng.choice([0, 0, 0, 2, 5]), capacity, start))


class _Writer:
    def __init__(self, rng, task, memories, functions, numbers):
        self.rng, self.memories, self.functions, self.numbers = rng, memories, functions, numbers
        self.inputs, self.lexicon = spellings(tuple(task.inputs)), lexicon_of(task)

    def rule(self, memory, depth):
        guard = self.guard() if self.rng.random() < 0.5 else None
        condition = self.node(2) if self.rng.random() < 0.25 else None
        return Rule(self.effect(memory, depth), guard, condition)

    def effect(self, memory, depth):
        if memory.takes and self.rng.random() < 0.15:
            return Effect(memory.name, memory.takes, ())
        if memory.is_keyed:
            return Effect(memory.name, memory.writes, (self.node(1), self.node(depth)), self.rng.random() < 0.5)
        return Effect(memory.name, memory.writes, (self.node(depth),))

    def guard(self):
        rng, may_ask = self.rng, self.lexicon.ask is not None
        names_input = rng.random() < 0.2 if may_ask else len(self.inputs) > 1
        column = rng.randrange(len(self.inputs)) if names_input else 0
        alphabet = self.lexicon.alphabets[column]
        numbers = [
            n for n in (WHOLE if alphabet.numbers is None else alphabet.numbers[:4]) if n not in alphabet.name_of
        ]
        symbols = [Name(name) for name in alphabet.code_of] + [Number(float(number)) for number in numbers]
        symbols += [number_word(alphabet)] * 2 if numbers else []
        symbols += [ASK] * 2 if may_ask and not names_input else []
        chosen = dict.fromkeys(rng.choices(symbols, k=rng.randint(1, 3)))
        return Guard(tuple(chosen), self.inputs[column] if names_input else "")

    def node(self, depth):
        if depth == 0 or self.rng.random() < 0.3:
            return self.leaf(depth)
        function = rule_functions()[self.rng.choice(self.functions)]
        args = [self.node(depth - 1) for _ in function.takes]
        is_signed_number = function.name == "neg" and isinstance(args[0], Number)  # text has that as one number
        return args[0] if is_signed_number else call(function.name, *args)

    def leaf(self, depth):
        rng, draw = self.rng, self.rng.random()
        if draw < 0.3:
            return Input(rng.choice([self.inputs[0], *self.inputs]))
        if draw < 0.45:
            return Number(rng.choice(self.numbers))
        if draw < 0.52 and self.lexicon.names:
            return Name(rng.choice(self.lexicon.names))
        memory = rng.choice(self.memories)
        uses = [Shown(memory.name, part) for part in memory.shown_parts]
        uses += [Take(memory.name, memory.takes)] if memory.takes else []
        uses += [LookUp(memory.name, memory.looks_up, args=(self.node(max(0, depth - 1)),))] if memory.looks_up else []
        return rng.choice(uses)

"""Rules as the body of a loop in Python, with the same arithmetic as the executors. A name is a str there."""

import builtins
import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import groupby

from memgp.tasks import Task

from ..functions import sources
from ..functions.builtin import OP_OF
from ..functions.function import Binding, Sort
from ..functions.numbers import floor, mod, whole, wrapped
from ..functions.own import own_function
from ..memories import Choosable
from ..runtime.agent import PythonStep
from .flow import NameFlow, function_of
from .listing import Listing
from .printing import expression, number_text
from .syntax import ASK, Call, Effect, Guard, Input, Name, Node, Number, Reading, Rule, Word
from .vocabulary import spellings

_METHODS = {"reset", "step", "act", "predict", "memories"}
_LOCALS = {"self", "inputs", "key"}
# Python multiplies whole numbers exactly, where floats round. So a larger constant is written as a float.
_LARGEST_INT = 10_000


def python_step(listing: Listing, task: Task, passing: Collection[str] = (), *, reads_names: bool = True) -> PythonStep:
    """The `passing` registers last for one step, and so they are local variables."""
    return _Writer(listing, task, passing, reads_names).step()


def _free(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


class _Writer:
    def __init__(self, listing: Listing, task: Task, passing: Collection[str], reads_names: bool) -> None:
        self._listing, self._task, self._lexicon = listing, task, task.lexicon
        self._flow = NameFlow(listing, task) if reads_names else None
        self._definitions: list[str] = []
        called = {node.function for rule in listing.rules for node in rule.nodes if isinstance(node, Call)}
        self._own = {name: _free(name, sources.MODULE_NAMES) for name in sorted(called - OP_OF.keys())}
        taken = {*sources.MODULE_NAMES, *_LOCALS, *self._own.values()}
        self._variables: dict[str, str] = {}
        self._inputs = spellings(tuple(task.inputs))
        for name in (*self._inputs, *passing):
            self._variables[name] = _free(name, {*taken, *self._variables.values()})
        self._lasting = [memory for memory in listing.memories if memory.name not in passing]
        for memory in self._lasting:
            attribute = _free(memory.name, _METHODS | listing.by_name.keys() - {memory.name})
            self._variables[memory.name] = f"self.{attribute}"
        # The input that the guard in hand has shown to be a number.
        self._surely_number = ""

    def step(self) -> PythonStep:
        variables = self._variables
        reset = [f"{variables[memory.name]} = {self._new(memory)}" for memory in self._lasting]
        body = [line for guard, rules in groupby(self._listing.rules, _guard_of) for line in self._block(guard, rules)]
        outputs = [self._answer(name) for name in self._listing.outputs]
        for name, spelling in self._own.items():
            self._definitions += sources.own_source(own_function(name), spelling)
        return PythonStep(
            inputs=[variables[name] for name in self._inputs],
            reads_names=self._flow is not None,
            memories={memory.name: variables[memory.name] for memory in self._lasting},
            definitions=list(dict.fromkeys(self._definitions)),
            reset=reset,
            body=[*body, f"return {', '.join(outputs)}"],
        )

    def _new(self, memory: Choosable) -> str:
        if memory.single:
            return _float(memory.start)
        self._definitions += [*map(sources.source_of, memory.helpers), memory.source]
        return memory.constructor

    def _answer(self, name: str) -> str:
        text = self._variables[name]
        if self._flow and name in self._flow.memories:
            text = self._helper("class_of" if self._lexicon.answers else "as_number", text)
        return self._wrapped(text, self._task.class_count or 0, self._listing.by_name[name].modulus)

    def _wrapped(self, text: str, modulus: int, has_modulus: int = 0) -> str:
        if modulus in (0, has_modulus):
            return text
        helpers: list[Callable[..., float]] = [floor, whole, mod, wrapped]
        self._definitions += [sources.source_of(helper) for helper in helpers]
        return f"wrapped({text}, {modulus})"

    def _helper(self, name: str, text: str) -> str:
        self._definitions.append(sources.ON_NAMES[name])
        return f"{name}({text})"

    # Statements

    def _block(self, guard: Guard | None, rules: Iterator[Rule]) -> Iterator[str]:
        """Rules in a row with one guard share its `if`."""
        tests, self._surely_number = [], ""
        if guard:
            is_about_numbers = all(not isinstance(symbol, Name) for symbol in guard.symbols)
            may_have_cue = ASK in guard.symbols
            self._surely_number = (guard.input or self._inputs[0]) if is_about_numbers and not may_have_cue else ""
            tests = self._guard(guard)
        lines = [line for rule in rules for line in self._rule(rule)]
        yield from [f"if {' or '.join(tests)}:", *_indented(lines)] if tests else lines

    def _guard(self, guard: Guard) -> list[str]:
        """Tests of which one must hold. There are none if it always does."""
        column = self._inputs.index(guard.input) if guard.input else 0
        symbol, tests = self._variables[self._inputs[column]], []
        listed = [self._text(each, Sort.ANY) for each in guard.symbols if not isinstance(each, Word)]
        if listed:
            tests.append(f"{symbol} == {listed[0]}" if len(listed) == 1 else f"{symbol} in ({', '.join(listed)})")
        if any(isinstance(each, Word) and each != ASK for each in guard.symbols):
            has_names = self._lexicon.alphabets[column].names
            tests = [*tests, f"not {self._helper('is_name', symbol)}"] if has_names else ["True"]
        if guard.input or self._lexicon.ask is None:
            return [] if tests == ["True"] else tests
        ask = self._variables[self._inputs[self._lexicon.ask]]
        if ASK in guard.symbols:
            return [] if tests == ["True"] else [ask, *tests]
        if all(isinstance(each, Name) for each in guard.symbols) and not self._lexicon.has_cues:
            return tests  # a step that asks has no name
        either = tests[0] if len(tests) == 1 else f"({' or '.join(tests)})"
        return [f"not {ask} and {either}".removesuffix(" and True")]

    def _rule(self, rule: Rule) -> list[str]:
        lines = self._effect(rule.effect)
        if rule.condition is None:
            return lines
        return [f"if {self._text(rule.condition, Sort.CONDITION)}:", *_indented(lines)]

    def _effect(self, effect: Effect) -> list[str]:
        memory, target = self._listing.by_name[effect.memory], self._variables[effect.memory]
        if not effect.args:
            return [f"{target}.{effect.part}()"]
        sort = Sort.ANY if memory.holds_names else Sort.NUMBER
        key = self._text(effect.args[0], sort) if memory.is_keyed else ""
        if effect.adds:
            return self._addition(memory, key, effect.args[1])
        value = self._stored(effect.args[-1], Sort.NUMBER if memory.modulus else sort, memory.modulus)
        if memory.is_keyed:
            return [f"{target}[{key}] = {value}"]
        return [f"{target}.{effect.part}({value})" if effect.part else f"{target} = {value}"]

    def _addition(self, memory: Choosable, key: str, value: Node) -> list[str]:
        target, holds_names = self._variables[memory.name], self._flow and memory.name in self._flow.memories
        if not memory.modulus and not holds_names:
            return [f"{target}[{key}] += {self._text(value, Sort.NUMBER)}"]
        held = self._helper("as_number", f"{target}[key]") if holds_names else f"{target}[key]"
        total = f"{held} + {self._text(value, Sort.NUMBER, Binding.PRODUCT)}"
        return [f"key = {key}", f"{target}[key] = {self._wrapped(total, memory.modulus)}"]

    def _stored(self, node: Node, sort: Sort, modulus: int) -> str:
        """A memory holds floats alone. Python's whole numbers would grow without end."""
        if isinstance(node, Number):
            return _float(wrapped(node.value, modulus) if modulus else node.value)
        if modulus:
            return self._wrapped(self._text(node, sort), modulus)
        text = self._text(node, sort)
        if not _may_be_int(node):
            return text
        return self._helper("as_float", text) if sort is Sort.ANY and self._may_be_name(node) else f"float({text})"

    # Expressions

    def _may_be_name(self, node: Node) -> bool:
        return self._flow is not None and self._flow.may_be_name(node) and node != Input(self._surely_number)

    def _text(self, node: Node, sort: Sort, within: int = Binding.IF) -> str:
        return expression(self._in_python(node, sort), within)

    def _in_python(self, node: Node, sort: Sort) -> Node:
        """A tree that prints as Python. An Input is printed as its name stands, so it can hold any such text."""
        if sort is Sort.NUMBER and self._may_be_name(node):
            return Input(self._helper("as_number", self._text(node, Sort.ANY)))
        match node:
            case Number(value):
                return Input(number_text(value) if abs(value) < _LARGEST_INT else _float(value))
            case Name(text):
                return Input(ascii(text))
            case Input(name):
                return Input(self._variables[name])
            case Reading(name):
                cue_sort = Sort.ANY if self._listing.by_name[name].holds_names else Sort.NUMBER
                cues = tuple(self._in_python(arg, cue_sort) for arg in node.args)
                return replace(node, memory=self._variables[name], args=cues)
        assert isinstance(node, Call)
        return self._call(node, sort)

    def _call(self, node: Call, sort: Sort) -> Node:
        function = function_of(node)
        call = node.with_args(tuple(map(self._in_python, node.args, function.takes)))
        operands = ", ".join(map(expression, call.args))
        if node.function in self._own:
            return Input(f"{self._own[node.function]}({operands})")
        if function.helpers or not (function.sign or hasattr(builtins, function.word)):
            self._definitions += sources.function_sources(function)
            return Input(f"{function.name}({operands})")
        # Python's `and` and `or` give one of their operands.
        gives_an_operand = function.is_lazy and function.gives is Sort.CONDITION
        return Input(f"bool({expression(call)})") if gives_an_operand and sort is not Sort.CONDITION else call


def _guard_of(rule: Rule) -> Guard | None:
    return rule.guard


def _may_be_int(node: Node) -> bool:
    if not isinstance(node, Call):
        return isinstance(node, Number)
    function = function_of(node)
    if function.gives is Sort.CONDITION:
        return True
    operands = [
        _may_be_int(arg) for arg, sort in zip(node.args, function.takes, strict=True) if sort is not Sort.CONDITION
    ]
    # A sum or a product with one float in it is a float.
    return all(operands) if function.keeps_remainders else any(operands)


def _float(value: float) -> str:
    return repr(value + 0.0) if math.isfinite(value) else re.sub("inf|nan", r"math.\g<0>", repr(value))


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]

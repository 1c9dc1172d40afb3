"""A rule with one step's values in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..runtime.agent import number
from ..runtime.equation import Equation
from ..runtime.names import names_of
from ..runtime.rule_program import RuleProgram
from .printing import INDEXING, effect_text, expression
from .syntax import Call, Input, Node, Rule


class _Filled(NamedTuple):
    """A tree with values for its leaves; the same with values for the arguments of its root; and its own value."""

    leaves: Node
    root: Node
    value: float


def value_text(program: RuleProgram, value: float) -> str:
    """As rules write it: a name in quotes, or else a number."""
    name = names_of(program.layout.lexicon).name_of(value)
    return number(value, 10 if value.is_integer() else 4) if name is None else repr(name)


def has_fired(program: RuleProgram, place: int, registers: Sequence[float]) -> bool:
    return all(registers[test] != 0 for test in program.rule_tests[place])


def condition_equation(rule: Rule, program: RuleProgram, place: int, registers: Sequence[float]) -> Equation:
    """For a rule that has a condition, on a step on which its guard holds."""
    assert rule.condition is not None
    condition = next(_filled_trees(rule, program, place, registers))
    return _equation("condition", expression(rule.condition), condition)


def effect_equation(rule: Rule, program: RuleProgram, place: int, registers: Sequence[float]) -> Equation:
    """For a rule that fired. The value is as computed, before a modulus wraps it."""
    effect = rule.effect
    if not effect.args:
        return Equation(effect_text(effect), "", "", registers[program.shown[place]])
    *keys, value = list(_filled_trees(rule, program, place, registers))[-len(effect.args) :]
    if effect.part in INDEXING:
        entry = f"{effect.memory}[{value_text(program, keys[0].value)}]"
        name = f"added to {entry}" if effect.adds else entry
    else:
        name = f"into {effect.memory}" if effect.part else effect.memory
    return _equation(name, expression(effect.args[-1]), value)


def _equation(name: str, formula: str, filled: _Filled) -> Equation:
    return Equation(name, formula, expression(filled.leaves), filled.value, expression(filled.root))


def _filled_trees(rule: Rule, program: RuleProgram, place: int, registers: Sequence[float]) -> Iterator[_Filled]:
    values = (registers[register] for register in program.node_registers[place])

    def leaf(value: float) -> Node:
        return Input(value_text(program, value))  # an input is printed as its name stands

    def fill(node: Node) -> _Filled:
        value = next(values)
        args = [fill(arg) for arg in node.args]
        if not isinstance(node, Call):
            return _Filled(leaf(value), leaf(value), value)
        leaves, root = tuple(arg.leaves for arg in args), tuple(leaf(arg.value) for arg in args)
        return _Filled(replace(node, args=leaves), replace(node, args=root), value)

    return map(fill, rule.trees)

"""The exact rules and the functions on arrays, against the plain executor."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from memgp.champions.simplifier.algebra import Algebra
from memgp.engine.choosing.rules import exactly_simplified, with_algebra
from memgp.engine.choosing.values import OPERATIONS
from memgp.engine.formulas.expr import argument, call, constant
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.runtime.plain import compute_from
from memgp.engine.teams.naming import TEAM_FUNCTIONS
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import make_task

TASK = make_task("bucket-sort")
WITH_TABLE = ChoosingTeam((CHOOSABLE_KINDS["table"]("table"),), {})
ODD_VALUES = [0.0, 1.0, -1.0, 2.0, 0.5, 1e308, math.inf, -math.inf, math.nan]


def trees(functions, constants):
    def calls(inner):
        return st.one_of(
            st.builds(call, st.just(name), *[inner] * len(TEAM_FUNCTIONS[name].takes)) for name in functions
        )

    return st.recursive(st.sampled_from([argument(0), argument(1), *map(constant, constants)]), calls, max_leaves=9)


def values(tree, rows):
    program = ChoosingTeam((), {"output": tree}).compile(TASK)
    return [compute_from(program, row, None)[program.shown[0]] for row in rows]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(trees(TEAM_FUNCTIONS, [0, 1, 2, -1, 0.5, True, False]))
@example(call("mod", call("not_", argument(0)), constant(math.inf)))
def test_the_rules_keep_every_value(tree):
    rows = [[first, second] for first in ODD_VALUES for second in ODD_VALUES]
    simple = exactly_simplified(tree)
    assert simple.size <= tree.size
    np.testing.assert_array_equal(values(simple, rows), values(tree, rows))


@settings(max_examples=80, deadline=None, derandomize=True)
@given(trees([name for name in TEAM_FUNCTIONS if name != "protected_div"], [0, 1, 2, -1]))
def test_algebra_keeps_the_values_of_whole_numbers(tree):
    rows = [[float(first), float(second)] for first in range(-2, 4) for second in range(-2, 4)]
    simple = with_algebra(tree, Algebra(math.inf).simplify)
    assert simple.size <= tree.size
    assert values(simple, rows) == values(tree, rows)


@pytest.mark.parametrize("name", TEAM_FUNCTIONS)
def test_a_function_on_arrays_is_the_executors(name):
    rows = [[first, second] for first in ODD_VALUES for second in ODD_VALUES]
    places = [0, 1, 0][: len(TEAM_FUNCTIONS[name].takes)]
    with np.errstate(all="ignore"):
        found = OPERATIONS[name](*np.array(rows).T[places])
    np.testing.assert_array_equal(found, values(call(name, *map(argument, places)), rows))


@pytest.mark.parametrize(
    ("text", "simple"),
    [
        ("symbol % 0", "symbol"),
        ("symbol == 0", "not symbol"),
        ("(symbol == 2) == 1", "symbol == 2"),
        ("symbol if not ask else 2", "2 if ask else symbol"),
        ("1 if symbol < 2 else 0", "symbol < 2"),
        ("table.get(symbol + 1 - 1) + ask - ask", "table.get(symbol)"),
        ("table.get(ask) * 2 - table.get(ask)", "table.get(ask)"),
        # These are not what they may seem.
        ("not (not symbol)", "not (not symbol)"),
        ("symbol == symbol", "symbol == symbol"),
        ("symbol % symbol", "symbol % symbol"),
        ("symbol % 5", "symbol % 5"),
    ],
)
def test_examples(text, simple):
    assert with_algebra(WITH_TABLE.parse(text, TASK), Algebra(math.inf).simplify) == WITH_TABLE.parse(simple, TASK)

import math
import time
from fractions import Fraction
from itertools import product

import pytest
from helpers import champion_of, champions, near, trees
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import Champion, load, simplify, verify
from memgp.champions.champion import champion_text, parse_champion
from memgp.champions.simplifier import simplification
from memgp.champions.simplifier.algebra import Algebra
from memgp.engine.formulas.notation import formula
from memgp.engine.formulas.parse import parse_tree
from memgp.engine.papers.trees.team import Team
from memgp.tasks import Classification, Copy, Recall

EXACTLY = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "protected_div": lambda a, b: a / b if b else Fraction(1),
    "if_then_else": lambda condition, a, b: a if condition else b,
    "and_": min,
    "or_": max,
    "not_": lambda a: not a,
    "lt": lambda a, b: a < b,
    "eq": lambda a, b: a == b,
}


def value(tree, point):
    if tree.args:
        return EXACTLY[tree.name](*(value(arg, point) for arg in tree.args))
    return Fraction(tree.value).limit_denominator(10**6) if tree.input is None else Fraction(point[tree.input])


@settings(max_examples=100)
@given(trees(2, constants=(0.0, 1.0, -2.0)))
def test_algebra_keeps_the_value_at_zero_too_and_never_grows(text):
    tree = parse_tree(text, "xy")
    simpler = Algebra(math.inf).simplify(tree)
    assert simpler.size <= tree.size
    assert all(value(simpler, point) == value(tree, point) for point in product((-1, 0, 1, 3), repeat=2))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x + y - y", "x"),
        ("x / x", "1"),
        ("y / (x - x)", "1"),
        ("(x + x) / (y + y)", "x / y"),
        ("x if x < x + 1 else y", "x"),
        ("x * y + x * x", "x * (x + y)"),
        ("0 / x", "0 / x"),
        ("x * y / x", "x * y / x"),
        ("1 / (1 / x)", "1 / (1 / x)"),
    ],
)
def test_algebra_knows_what_protected_division_allows(before, after):
    assert formula(Algebra(math.inf).simplify(parse_tree(before, "xy", infix=True)), "xy") == after


def test_a_rewrite_that_rounds_to_another_action_is_dropped():
    champion = champion_of(Recall(), push="value + 1e17 - 1e17", pop_head="0.5", no_op="mode - mode")
    assert simplify(champion, exact=True).champion.formulas() == {
        "push": "value + 1e+17 - 1e+17",
        "pop_head": "0.5",
        "no_op": "0",
    }


def actions(champion, episode):
    return champion.trace(episode).actions.tolist()


@pytest.mark.parametrize("name", ["thesis-4.2", "thesis-4.3", "thesis-4.6", "copy-stack"])
@settings(max_examples=8)
@given(data=st.data(), exact=st.booleans())
def test_simplify_never_changes_an_action_or_worsens_a_verdict(name, data, exact):
    base = load(name)
    champion = data.draw(near(base) | champions(base.task, constants=(0.0, 1.0, 3.5), depth=2))
    result = simplify(champion, exact=exact)
    simpler = parse_champion(champion_text(result.champion), "simpler")
    assert simpler.nodes == result.nodes_after <= result.nodes_before == champion.nodes
    for size in (1, 2, 7, 64, 900):
        for episode in champion.task.sized(size).episodes(2, seed=size):
            assert actions(simpler, episode) == actions(champion, episode)
    assert verify(simpler).status in {"unknown": ("unknown", "proven")}.get(before := verify(champion).status, before)


def test_a_failing_champion_keeps_its_mistake_however_late():
    result = simplify(load("copy-overflow"))
    assert result.nodes_after < result.nodes_before
    assert verify(result.champion).counterexample.size == 1024


@pytest.mark.parametrize(("name", "most"), [("thesis-4.2", 8), ("thesis-4.4", 14), ("thesis-4.7", 18)])
def test_pruning_leaves_something_readable_and_proven(name, most):
    result = simplify(load(name))
    assert result.nodes_after <= most
    assert result.proven
    assert "proven for every" in result.guarantee


def test_under_noise_a_proven_champion_keeps_its_proof():
    result = simplify(load("classification-noise"))
    assert (result.proven, result.verdict.status) == (True, "proven")
    assert result.nodes_after < result.nodes_before


def test_a_high_power_is_simplified_without_a_deep_chain():
    power = "ARG0"
    for _ in range(9):
        power = f"mul({power}, {power})"
    champion = Champion(Recall(), Team.from_data({"push": power, "no_op": "ARG1"}, Recall()))
    assert simplify(champion).nodes_after < 10


def test_under_noise_and_without_a_teacher_the_guarantee_is_only_a_check():
    result = simplify(load("classification-noise").with_options(fitness="outcome"))
    assert not result.proven
    assert "checked but not proven" in result.guarantee
    assert result.champion.test(seed=7).success == 100


@pytest.mark.parametrize("task", [Copy(), Classification()], ids=str)
def test_no_time_gives_the_original_back(task):
    champion = champion_of(task, push="ARG0 + ARG1 - ARG1")
    result = simplify(champion, seconds=0)
    assert result.champion.agent == champion.agent
    assert "limit" in result.guarantee


def test_slow_checks_leave_the_search_its_time(monkeypatch):
    now = [0.0]

    def slow_verify(champion):
        now[0] += 1000
        return verify(champion)

    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(simplification, "verify", slow_verify)
    result = simplify(load("thesis-4.1"))
    assert result.nodes_after < result.nodes_before
    assert "limit" not in result.guarantee

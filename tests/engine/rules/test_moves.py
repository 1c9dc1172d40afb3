"""The cost and the moves that the search and `simplify` share."""

import random
from itertools import islice

import pytest
from random_rules import TASKS, random_team

from memgp.engine.rules.agent import Rules
from memgp.engine.rules.cost import cost
from memgp.engine.rules.moves import finite_forms, neighbours, with_plain_names
from memgp.engine.teams.translation import as_rules
from memgp.tasks import make_task

SUMS = make_task("modular-arithmetic")


def parsed(text, task=SUMS):
    return Rules.parse(text.replace("; ", "\n"), task)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_every_neighbour_costs_less_compiles_and_reads_back(task):
    rng = random.Random(1)
    rules = Rules.parse(as_rules(random_team(task, rng), task).text, task)
    for _ in range(3):
        found = list(neighbours(rules, task))
        assert all(cost(each) < cost(rules) and each == each.without_dead_rules() for each in found)
        for each in [*rng.sample(found, min(len(found), 15)), *islice(finite_forms(rules, task), 5)]:
            each.compile(task)
            assert Rules.parse(each.text, task) == each
        rules = max(found, key=cost, default=rules)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if symbol == '*': output = 1", "on * output = 1"),
        ("on + output = 1; on - output = 1", "on + - output = 1"),
        ("on 0 1 2 3 4 output = symbol", "on digit output = symbol"),
        ("output = output + symbol", "on digit output = output + symbol"),
        ("on digit x = symbol + 1; on digit output = x * 2", "on digit output = (symbol + 1) * 2"),
        ("on digit output = symbol * 6 + 9", "on digit output = symbol - 1"),
        ("on digit x = (x + symbol) % 3; output = x == 1", "modulo 3 x; on digit x = x + symbol; output = x == 1"),
        ("stack.push(symbol); output = stack.top", "register = symbol; output = register"),
        (
            "on + queue.push(1); on ask output = queue.top; on ask queue.pop()",
            "on + queue.push(1); on ask output = queue.pop()",
        ),
        ("on digit x = x + symbol; on ask output = x", "on digit output = output + symbol"),
        ("start output = 3; on + output = 1", "on + output = 1"),
    ],
)
def test_a_move_is_offered(before, after):
    assert parsed(after) in neighbours(parsed(before), SUMS)


def test_a_stack_that_only_counts_has_a_finite_form():
    forms = finite_forms(parsed("on + stack.push(1); output = stack.size"), SUMS)
    counting = parsed("modulo 5 register; on + register = register + 1; output = register")
    assert counting in [with_plain_names(form, SUMS) for form in forms]


def test_plain_names_follow_the_order_of_mention():
    rules = parsed("stack pile; register2 = symbol; pile.push(register2); b = pile.top; output = b")
    assert list(with_plain_names(rules, SUMS).by_name) == ["output", "register", "pile", "b"]

"""A team acts as its translation does."""

import json
import random

import numpy as np
import pytest
from helpers import SAMPLES, written_champion
from random_rules import TASKS, outputs, random_team

from memgp.engine.rules.agent import Rules
from memgp.engine.teams.team import ChoosingTeam
from memgp.engine.teams.translation import as_rules
from memgp.tasks import make_task


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_a_random_team_acts_as_its_translation_does(task):
    rng = random.Random(0)
    for _ in range(12):
        team = random_team(task, rng)
        rules = as_rules(team, task)
        np.testing.assert_array_equal(outputs(rules, task), outputs(team, task), f"{team.to_data()}\n{rules.text}")
        assert Rules.parse(rules.text, task).rules == rules.rules


def lines(team, task):
    return [" ".join(line.split()) for line in as_rules(team, task).text.splitlines()]


def test_a_test_of_the_symbol_becomes_a_guard():
    task = make_task("modular-arithmetic")
    register = "register * 2 if symbol == 7 else (register + symbol if symbol < 5 else register)"
    team = written_champion(task, {"output": "register", "register": register}, "register").agent
    assert lines(team, task) == [
        "always output = register",
        "on digit register = register + symbol",
        "on * register = register * 2",
    ]


def test_only_a_swap_needs_a_copy():
    task, names = make_task("parity-check"), ("register", "register2")
    chain = written_champion(task, {"output": "register2", "register": "symbol", "register2": "register"}, *names)
    assert lines(chain.agent, task)[1:] == ["always register2 = register", "always register = symbol"]
    swap = written_champion(task, {"output": "register", "register": "register2 + 1", "register2": "register"}, *names)
    assert sum("= old_register" in line for line in lines(swap.agent, task)) == 1


def test_a_released_champion_reads_as_a_person_would_write_it():
    task = make_task("duplicate-string")
    team = ChoosingTeam.from_data(json.loads((SAMPLES / "champion-2-queue.json").read_text())["team"], task)
    assert lines(team, task) == [
        "capacity 48 queue",
        "always output = queue.top",
        "on bit queue.push(symbol)",
        "on ask queue.push(queue.pop())",
    ]

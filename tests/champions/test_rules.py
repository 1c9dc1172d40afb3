"""Rules, and the mistakes that are laid at their door."""

from dataclasses import replace

import pytest
from helpers import SAMPLES

from memgp.champions import load, verify
from memgp.champions.champion import test_episode as episode_at
from memgp.champions.rules import rulebook, rules


def edited(name, role, formula):
    champion = load(name)
    return replace(champion, agent=champion.agent.with_tree(role, champion.agent.parse(formula, champion.task)))


def test_a_chosen_memory_has_a_rule_for_each_kind_of_step():
    assert sorted(map(str, rules(load("duplicate-queue")))) == [
        "output:  asked → answer queue.top",
        "queue:  ask = 0 → push symbol",
        "queue:  ask = 1 → pop and push queue.top",
    ]
    assert "table:  register = 1 → write symbol at register2" in map(str, rules(load("recall-table")))


@pytest.mark.parametrize(
    "champion",
    [
        load("classification-lost-tie"),
        load(SAMPLES / "champion-1-neat.json"),
        edited("reverse-stack", "output", "1").with_options(length=3),
    ],
    ids=["trees", "neat", "choosing"],
)
def test_each_failing_episode_counts_under_one_rule_whose_place_is_a_first_mistake(champion):
    found = rulebook(champion, 300).rules
    assert sum(rule.mistakes for rule in found) == round(300 - 3 * champion.test(300).success)
    for place in (rule.place for rule in found if rule.mistakes):
        assert champion.trace(episode_at(champion.task, 0, place.episode)).mistakes[0] == place.step


def test_a_full_queue_is_marked_where_it_first_loses_an_item():
    champion = load("duplicate-short-queue")
    (rule,) = [rule for rule in rulebook(champion, 50).rules if rule.when == "full, with 48"]
    assert (rule.mistakes, rule.place.step) == (50 - champion.test(50).success / 2, 48)


def test_a_loss_that_episodes_survive_is_no_fault():
    champion = load("reverse-stack").with_options(length=5)
    data = {"memories": [{"kind": "queue", "capacity": 1}], "trees": {"output": "queue.top"}}
    data["trees"] |= {"queue.item": "symbol", "queue.push": "1", "queue.pop": "0"}
    last_symbol = replace(champion, agent=champion.agent.from_data(data, champion.task))
    assert 0 < last_symbol.test(100).success < 100
    marks = {rule.when: rule.mistakes for rule in rulebook(last_symbol, 100).rules}
    assert marks["full, with 1"] == 0 < marks["asked"]


def test_a_memory_that_no_answer_reads_is_said_to_be_idle():
    assert str(rules(edited("reverse-stack", "output", "symbol"))[0]) == "stack:  always → no answer depends on it"


def test_the_counterexample_marks_a_rule_that_the_test_cannot_fault():
    champion = load("copy-overflow")
    found = verify(champion).counterexample
    book = rulebook(champion, 100, found.episode)
    assert [(rule.mistakes, rule.place) for rule in book.rules if rule.mistakes] == [(1, (None, found.step))]
    assert "too many to draw" in book.note

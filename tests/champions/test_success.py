"""A champion's one success figure."""

from dataclasses import replace

import pytest

from memgp.champions import Library, load
from memgp.champions.diagnosis import success_by_size
from memgp.champions.success import KEY, stored_success, success_of


def test_every_bundled_champion_holds_the_figure_that_a_test_gives():
    for entry in Library().entries():
        stored, tested = stored_success(entry.champion), entry.champion.test()
        assert (stored, stored.accuracy, stored.baseline) == (tested, tested.accuracy, tested.baseline), entry.name


def test_the_figure_is_void_once_the_task_changes():
    deeper = load("classification-lost-tie").with_options(depth=7)
    assert stored_success(deeper) is None
    assert success_of(deeper) == deeper.test()


@pytest.mark.parametrize("change", [{"success": 101}, {"success": "all"}, {"episodes": 0}, {"episodes": None}])
def test_a_damaged_figure_is_measured_again(change):
    champion = load("classification-lost-tie")
    damaged = replace(champion, record={KEY: champion.record[KEY] | change})
    assert success_of(damaged) == champion.test()


def test_a_run_of_any_seed_stores_the_figure_beside_its_own(memgp):
    ran = memgp("train", "classification", "--search", "paper", "--generations", 1, "--seed", 3, "--json").json
    champion = load(ran["path"])
    assert stored_success(champion) == champion.test()
    assert ran["success"] == champion.record["training"]["success"] == champion.test(seed=3).success


def test_the_trained_depth_is_among_the_sizes_with_the_same_figure():
    champion = load("classification-lost-tie")
    assert success_by_size(champion)[4] == champion.test().success

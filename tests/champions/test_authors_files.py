"""The files that the thesis's scripts saved. They have no licence, so they are not in the project."""

from statistics import median

import pytest
from helpers import SHARED

from memgp.champions import import_champions, simplify, verify
from memgp.champions.exchange.choosing import choose
from memgp.champions.exchange.importing import read_file
from memgp.tasks import Classification, Copy, Recall

FOLDER = SHARED / "authors-champions"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the authors' files are not here")


def working(name, task):
    return [
        champion for champion in import_champions(FOLDER / f"{name}.pickle", task) if champion.test(200).success == 100
    ]


@pytest.mark.parametrize(
    ("name", "task", "count", "late_failures", "most_nodes"),
    [
        ("recall-21-div", Recall(depth=21, left=-1), 47, {}, 8),
        ("recall-21-full", Recall(depth=21, left=-1), 50, {}, 8),
        ("classification-21-div", Classification(depth=21), 34, {}, 14),
        ("copy-div", Copy(), 48, {"champion_44": 1024}, 16),
        ("copy-full", Copy(), 46, {"champion_21": 205, "champion_7": 322, "champion_47": 501}, 18),
    ],
)
def test_the_tree_files_give_their_known_answers(name, task, count, late_failures, most_nodes):
    champions = working(name, task)
    verdicts = {champion.name: verify(champion) for champion in champions}
    assert len(champions) == count
    assert {key: v.counterexample.size for key, v in verdicts.items() if v.status != "proven"} == late_failures
    assert median(simplify(champion).nodes_after for champion in champions[::6]) <= most_nodes


@pytest.mark.parametrize(("name", "task", "count"), [("copy-neat", Copy(), 5), ("recall-4-neat", Recall(left=-1), 48)])
def test_the_neat_files_give_their_known_answers(name, task, count):
    assert len(working(name, task)) == count


@pytest.mark.parametrize(
    ("name", "task", "count"),
    [
        ("classification-21-div", Classification(), 34),
        ("recall-21-full", Recall(left=-1), 50),
        ("copy-neat", Copy(), 5),
    ],
)
def test_the_files_tasks_are_found(name, task, count):
    best, ties = choose(read_file(FOLDER / f"{name}.pickle").fits({}))
    assert (best.fit.task, best.flawless, ties) == (task, count, [])

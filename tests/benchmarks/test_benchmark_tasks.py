"""The tasks that the search is measured on, against examples worked by hand."""

import math
import runpy
from pathlib import Path

import numpy as np
import pytest

from memgp.tasks import check_task, parse_sequence
from memgp.tasks.registry import task_types
from memgp.tasks.task import defined_types


def tasks_in(file, listing):
    """Their classes are forgotten again, so that no other test meets their names."""
    known = len(defined_types)
    kinds = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / file))[listing]
    del defined_types[known:]
    return {kind.name: kind() for kind in kinds}


MIPS, UNSEEN = tasks_in("mips_tasks.py", "MIPS_TASKS"), tasks_in("unseen_tasks.py", "UNSEEN_TASKS")


def test_all_are_there_and_pass_the_checker():
    assert (len(MIPS), len(UNSEEN)) == (62, 10)
    assert not (MIPS | UNSEEN).keys() & task_types().keys()
    for task in (MIPS | UNSEEN).values():
        check_task(task.sized(12))
    longer = {name for name, task in MIPS.items() if task.length == 20}
    assert longer == {"sum-last-5", "sum-last-6", "sum-last-7", "prev-4", "prev-5"}


@pytest.mark.parametrize(
    ("name", "columns", "answers"),
    [
        ("base-3-addition", [[2, 2, 0], [1, 0, 0]], [0, 0, 1]),
        ("parity-zeros", [[0, 1, 0]], [1, 1, 0]),
        ("sum-last-3", [[1, 2, 4, 8]], [1, 3, 7, 14]),
        ("prev-2", [[5, 6, 7]], [0, 0, 5]),
        ("previous-equals-current", [[0, 3, 3]], [1, 0, 1]),
        ("diff-abs-values", [[-5, 2]], [5, -3]),
        ("min-seen", [[5, 7, 2]], [5, 5, 2]),
        ("majority-0-2", [[2, 1, 2, 0, 0]], [2, 1, 2, 2, 0]),
        ("bit-palindrome", [[1, 0, 0, 1, 1]], [1, 0, 0, 1, 0]),
        ("balanced-parenthesis", [[1, 0, 0, 1, 1, 0]], [0, 1, 0, 0, 0, 0]),
        ("alternating-last-3", [[1, 0, 1, 1]], [0, 1, 1, 0]),
        ("bit-shift-right", [[1, 0, 1]], [0, 1, 0]),
        ("div-5", [[1, 1, 0, 1, 1]], [0, 0, 1, 0, 1]),
        ("dithering", [[8, 8, 15, 13, 1]], [0, 1, 1, 0, 1]),
        ("newton-gravity", [[3, 0, 0]], [2, 3, 3]),
        ("newton-spring", [[1, 0, 0, 0]], [1, 1, 0, -1]),
        ("newton-magnetic", [[1, 0, 0], [0, 0, 2]], [(1, 0), (2, 1), (2, 5)]),
    ],
)
def test_a_mips_task_by_hand(name, columns, answers):
    assert list(MIPS[name].answers_to(*columns)) == answers


def test_a_palindrome_is_planted():
    assert all(episode.answers[1:10].any() for episode in MIPS["bit-palindrome"].episodes(50))


def test_the_magnetic_field_asks_only_for_exact_answers():
    (episode,) = MIPS["newton-magnetic"].sized(200).episodes(1)
    assert not np.isnan(episode.all_answers[:88]).any()
    assert np.nanmax(np.abs(episode.all_answers)) < 2**50


@pytest.mark.parametrize("name", UNSEEN)
def test_an_unseen_task_follows_its_example_and_lists_what_it_draws(name):
    task = UNSEEN[name]
    typed, answers = task.__doc__.split("Example: ")[1].strip().split(" gives ")
    wanted = [int(answer) for answer in parse_sequence(task, typed).answers if not math.isnan(answer)]
    assert [task.answer_names[answer] if task.answer_names else str(answer) for answer in wanted] == answers.split()
    for length in (1, 3, 4):
        listed = {episode.inputs.tobytes() for episode in task.every_episode(length)}
        assert {episode.inputs.tobytes() for episode in task.sized(length).episodes(20)} <= listed

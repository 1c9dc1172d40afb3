"""The sample episode on the Train screen."""

import pytest

from memgp.app.tui.train.kinds import listed_kinds, plain_task
from memgp.app.tui.train.sample import episode_table, explain
from memgp.tasks import make_task
from memgp.tasks.answers_only import answers_only


@pytest.mark.parametrize("name", [name for name in listed_kinds() if plain_task(name)])
def test_every_task_is_explained_in_a_small_panel(name):
    for task in (plain_task(name), answers_only(plain_task(name))):
        text = explain(task, 43, 19).plain
        assert "A good agent" in text and ("reward" if task.wants == "reward" else "wanted") in text
        assert len(text.splitlines()) <= 19


def test_a_corridor_takes_one_line_and_the_pops_show():
    task = make_task("recall", depth=2, corridor="10")
    lines = episode_table(task, next(task.episodes(1)))
    assert [line.split()[3] for line in lines[1:]] == ["push", "push", "no_op", "pop_head", "no_op", "pop_head"]
    assert lines[-1].endswith("empty")


def test_a_symbol_that_is_no_number_is_spelled_out():
    task = make_task("modular-arithmetic")
    rows = [line.split() for line in episode_table(task, task.from_words(["3+4"]))]
    assert rows[0] == ["step", "symbol", "ask", "wanted"]
    assert rows[2][1] == "+"
    assert rows[-1] == ["4", "ask", "1", "2"]

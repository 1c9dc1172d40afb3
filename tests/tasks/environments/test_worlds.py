import sys

import gymnasium
import pytest

from memgp.tasks import Environment, InputError, TMaze, load_task_file, make_task
from memgp.tasks.environments.base import roll_out
from memgp.tasks.environments.recording import record, repeats
from memgp.tasks.environments.t_maze import EAST, NORTH, SOUTH, Place
from memgp.tasks.registry import environments_of, task_from_data, task_to_data


def walker(heeds):
    cues = []

    def act(row):
        cues.append(row[0])
        if not row[1]:
            return [EAST]
        return [NORTH if cues[0] * heeds > 0 else SOUTH]

    return act


def test_the_maze_pays_for_the_arm_that_its_first_step_shows():
    task = TMaze(corridor=6)
    for seed in task.seeds(8):
        right, wrong = (roll_out(task.open(), walker(heeds), seed) for heeds in (1, -1))
        assert (right.total, wrong.total, len(right)) == (1, -1, 7)
        assert not right.inputs[1:6].any()
        walk = task.walk(right)
        assert walk.places[-1] == Place(6, walk.rewarded_arm)
    assert roll_out(task.open(), lambda row: [NORTH], 0).rewards.tolist() == [-0.01] * 12


def test_the_maze_trains_on_short_corridors_and_tests_on_long_ones():
    for task, low, high in ((TMaze().for_training(), 1, 40), (TMaze(), 41, 500)):
        maze, drawn = task.open(), set()
        for seed in task.seeds(20_000):
            maze.reset(seed)
            drawn.add((maze.corridor, maze.rewarded_arm))
        assert drawn == {(corridor, arm) for corridor in range(low, high + 1) for arm in (1, -1)}
    assert not set(TMaze().seeds(500, 0, "training")) & set(TMaze().seeds(500, 0, "test"))


def test_only_an_environment_that_ignores_the_actions_is_recorded():
    task = make_task("gym:popgym-RepeatPreviousEasy-v0")
    recording = record(task, task.open(), 5)
    assert recording.best_total == pytest.approx(1)
    assert recording.rewards[3:].argmax(axis=1).tolist() == recording.inputs[:-3, 0].tolist()
    for name in ("gym:CartPole-v1", "gym:Pendulum-v1", "gym:popgym-MultiarmedBanditEasy-v0", "t-maze"):
        task = make_task(name)
        assert repeats(task, task.open(), [1, 2])
        assert record(task, task.open(), 5) is None


def test_a_name_never_causes_an_import(tmp_path, monkeypatch):
    (tmp_path / "unasked.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    stored = task_to_data(make_task("gym:CartPole-v1")) | {"name": "gym:unasked:CartPole-v1"}
    with pytest.raises(InputError, match="never imports"):
        make_task(stored["name"])
    with pytest.raises(InputError, match="never imports"):
        task_from_data(stored).open()
    assert "unasked" not in sys.modules


def test_names_and_options_are_checked():
    assert make_task("GYM:cartpole-v1") == make_task("gym:CartPole-v1")
    assert (make_task("gym:CartPole-v1").goal, make_task("gym:CartPole-v1", target="-5").goal) == (475, -5)
    with pytest.raises(InputError, match="Did you mean gym:CartPole-v1"):
        make_task("gym:CartPol-v1")
    with pytest.raises(InputError, match="target must be a number"):
        make_task("t-maze", target="nan")
    with pytest.raises(InputError, match="unknown option"):
        make_task("gym:CartPole-v1", depth=3)
    with pytest.raises(InputError, match="a function that makes one"):
        Environment(gymnasium.make("CartPole-v1"))


def test_a_changed_environment_is_noticed():
    stored = task_to_data(make_task("gym:CartPole-v1")) | {"name": "gym:MountainCar-v0"}
    with pytest.raises(InputError, match="other observations or actions"):
        task_from_data(stored).open()


def test_a_task_file_may_only_register_environments(tmp_path):
    path = tmp_path / "lake.py"
    path.write_text(
        "import gymnasium, popgym\n"
        "gymnasium.register('FiledLake-v0', lambda: gymnasium.make('FrozenLake-v1'), reward_threshold=0.5)\n"
    )
    assert load_task_file(path) == []
    assert environments_of(path) == ["gym:FiledLake-v0"]
    assert make_task("gym:FiledLake-v0").goal == 0.5

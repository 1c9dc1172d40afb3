import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from memgp.tasks import InputError, TMaze, as_gymnasium, make_task, register_with_gymnasium


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
def test_every_task_passes_gymnasiums_checker():
    ids = register_with_gymnasium()
    assert {"memgp/copy-v0", "memgp/reverse-string-v0", "memgp/t-maze-v0"} <= set(ids)
    for name in ids:
        check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize(
    "task",
    [make_task(name) for name in ("recall", "classification", "parity", "odds-first", "image-recall")]
    + [make_task("copy", fitness="outcome")],
    ids=str,
)
def test_a_seed_gives_the_tasks_own_episodes_and_right_actions_earn_one(task):
    environment = as_gymnasium(task)
    for index, episode in enumerate(task.episodes(3, 7, "training")):
        observation, _ = environment.reset(seed=None if index else 7)
        right, total = episode.actions if task.uses_list else np.nan_to_num(episode.answers), 0
        for step, action in enumerate(right.tolist()):
            assert observation[: len(task.inputs)].tolist() == episode.inputs[step].tolist()
            observation, reward, ended, _, _ = environment.step(int(action))
            total += reward
            assert ended == (step == len(episode) - 1)
        assert total == pytest.approx(1)


def test_wrong_answers_earn_nothing_and_wrong_use_is_named():
    task = make_task("parity-check")
    environment, (episode,) = as_gymnasium(task), task.episodes(1, 0, "training")
    environment.reset(seed=0)
    with pytest.raises(InputError, match="not in Discrete"):
        environment.step(2)
    assert sum(environment.step(1 - int(answer))[1] for answer in np.nan_to_num(episode.answers)) == 0
    with pytest.raises(InputError, match="Call reset"):
        environment.step(0)


def test_the_maze_is_offered_on_its_own_seeds():
    environment = as_gymnasium(TMaze())
    cues = [environment.reset(seed=None if index else 3)[0][0] for index in range(20)]
    assert cues == [episode.inputs[0, 0] for episode in TMaze().episodes(20, 3, "training")]


@pytest.mark.parametrize("name", ["copy", "t-maze"])
def test_episodes_name_an_unknown_purpose(name):
    with pytest.raises(InputError, match="Did you mean training"):
        list(make_task(name).episodes(1, 0, "train"))


def test_an_offered_task_has_the_habits_of_gymnasiums_own():
    register_with_gymnasium()
    with pytest.warns(UserWarning, match="draws nothing"):
        maze = gymnasium.make("memgp/t-maze-v0", render_mode="rgb_array", train_corridor=1)
    maze.reset(seed=0)
    assert [maze.step(3)[2:4] for _ in range(7)][-2:] == [(False, False), (False, True)]
    answers = gymnasium.make("memgp/parity-v0", render_mode=None).action_space
    assert abs(answers.sample()) <= 2 and np.array([1.0]) in answers


@pytest.mark.parametrize("name", ["odds-first", "t-maze"])
def test_a_copy_goes_on_as_the_original_does(name):
    original = as_gymnasium(make_task(name))
    original.reset(seed=4)
    original.reset()

    def further(environment):
        return [(environment.step(1)[0].tolist(), environment.reset()[0].tolist()) for _ in range(9)]

    copies = [copy.deepcopy(original), pickle.loads(pickle.dumps(original))]
    assert further(copies[0]) == further(copies[1]) == further(original)

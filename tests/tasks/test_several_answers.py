"""A task that wants several answers on a step."""

import math

import numpy as np
import pytest

from memgp.engine import Settings
from memgp.engine.search.run import Run
from memgp.tasks import InputError, ListTask, MachineTask, Step, Task, as_gymnasium, check_task, parse_sequence


def task_of(*answers, base=Task, **declared):
    def steps(self, rng):
        return [Step([1], answer=answer) for answer in answers]

    return type("Pair", (base,), {"name": "pair", "inputs": ("x",), "answers_per_step": 2, "steps": steps} | declared)()


def test_an_episode_has_a_column_for_each_answer():
    task = task_of((1, 2), math.nan, None, np.array([3, 4]))
    check_task(task)
    (episode,) = task.episodes(1)
    np.testing.assert_array_equal(episode.all_answers, [[1, 2], [math.nan] * 2, [math.nan] * 2, [3, 4]])
    assert (task.output_count, task.usual_memory) == (2, "auto")
    assert parse_sequence(task, "1 1 1").all_answers.shape == (3, 2)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (task_of((1, 2), 3), "step 2 of pair has the answer 3, but answers_per_step is 2"),
        (task_of((1, 2, 3)), "a tuple of 2 numbers"),
        (task_of(("a", 1)), "a tuple of 2 numbers"),
        (task_of((1, None)), "step 1 of pair gives only some of its answers"),
        (task_of((1, math.inf)), "an infinite answer"),
        (task_of((1, 2), classes=2), "asks for the answer 2, outside its 2 classes"),
        (task_of((1, 2), answers_per_step=1), "set answers_per_step"),
        (task_of((1, 2), answers_per_step="2"), "a whole number from 1 to 8"),
        (task_of((1, 2), base=ListTask), "has a list, which gives one answer"),
        (
            task_of(base=MachineTask, inputs=MachineTask.inputs, after=lambda *_: 0, answer_in=lambda *_: 0),
            "Subclass Task and write `steps`",
        ),
    ],
)
def test_a_fault_is_named(task, message):
    with pytest.raises(InputError, match=message):
        check_task(task)


@pytest.mark.parametrize("settings", [{"memory": "list"}, {"method": "neat"}, {"method": "linear"}])
def test_the_papers_methods_refuse_it(settings):
    with pytest.raises(InputError, match="wants several answers on a step"):
        Run(task_of((1, 2)), Settings(**settings))


@pytest.mark.parametrize("classes", [None, 3])
def test_as_an_environment_it_pays_only_if_all_are_right(classes):
    environment = as_gymnasium(task_of((1, 2), (1, 2), classes=classes))
    environment.reset(seed=0)
    assert [environment.step(np.array(action))[1] for action in ([1, 0], [1, 2])] == [0, 0.5]

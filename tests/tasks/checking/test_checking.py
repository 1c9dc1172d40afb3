import math
import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from memgp.champions import import_champions, train
from memgp.tasks import (
    Action,
    Episode,
    InputError,
    ListTask,
    Recall,
    Step,
    Task,
    check_task,
    load_task_file,
    make_task,
    option,
    registry,
)
from memgp.tasks.checking.checks import require_usable

PUSH, POP, WAIT = Step([1], Action.PUSH, 5), Step([2], Action.POP_HEAD), Step([0])
ASK = Step([1], answer=1)
IDLE = """
from memgp.tasks import ListTask, Step, option
class Idle(ListTask):
    name, inputs, act = "idle", ("x",), 2
    def steps(self, rng): yield Step([1], self.act)
"""


@pytest.fixture(autouse=True)
def _no_task_files(monkeypatch):
    monkeypatch.setattr(registry, "_users_tasks", {})
    monkeypatch.setattr(registry, "_sources", {})


def task_of(base, *steps, **attributes):
    return type("Mine", (base,), {"name": "mine", "inputs": ("x",), "steps": lambda self, rng: steps, **attributes})


def with_arrays(**changes):
    arrays = {
        "inputs": np.eye(2, 1),
        "items": np.ones(2),
        "actions": np.array([0, 1]),
        "answers": np.array([np.nan, 1]),
    }
    return task_of(ListTask, episode=lambda self, rng: Episode(**arrays | changes, size=2))


def train_briefly(task):
    return train(task, generations=1, population=4, episodes=2)


REFUSED = [
    (task_of(Task, ASK, feedback=("state", "memory")), "feedback is a tuple"),
    (task_of(Task, ASK, feedback="state"), "feedback is a tuple"),
    (task_of(ListTask, PUSH, feedback=("tail", "head")), "in that order"),
    (task_of(Task, ASK, inputs="x"), "inputs is a tuple"),
    (task_of(Task, ASK, inputs=("state",), feedback=("state",)), "different"),
    (task_of(Task, ASK, answer="last"), "unknown answer"),
    (task_of(Task, ASK, size_option="depth"), "unknown size_option"),
    (task_of(Task, ASK, tolerance=-1), "tolerance"),
    (task_of(Task, Step([1, 2], answer=1)), "a number for each of: x"),
    (task_of(Task, Step([math.nan], answer=1)), "input x of mine is nan at step 1"),
    (task_of(Task, WAIT, Step([1], answer=(0, 1))), r"one number, not \(0, 1\)"),
    (task_of(Task, Step([1], answer="yes")), "one number, not 'yes'"),
    (task_of(Task, Step([1], answer=math.inf)), "infinite answer"),
    (task_of(Task, WAIT), "asks for an answer"),
    (task_of(ListTask, Step([1], Action.PUSH, (1, 2))), "one number as the item"),
    (task_of(ListTask, ASK), "no teacher"),
    (task_of(ListTask, ASK, answer="output"), "subclass Task"),
    (task_of(ListTask, PUSH, ASK), "answer 1 at step 2 of mine would be ignored"),
    (task_of(ListTask, PUSH, POP._replace(answer=0)), "which gives 5 there"),
    (task_of(Recall, PUSH, inputs=Recall.inputs), "`steps` of Mine would be ignored"),
    (task_of(Task, episode=lambda self, rng: [ASK]), "Return self.teach"),
    (task_of(Task, episodes=lambda self, *_: iter(())), "no episodes"),
    (with_arrays(inputs=np.ones((2, 3))), r"inputs .* \(2, 3\)"),
    (with_arrays(inputs=np.ones(2)), r"inputs .* \(2,\)"),
    (with_arrays(items=np.ones(1)), "items"),
    (with_arrays(answers=[1, 1]), "numpy array"),
    (with_arrays(actions=np.array([0, 9])), "action 9"),
]
WARNED = [
    (task_of(Task, steps=lambda self, rng: [Step([random.random()], answer=1)]), "does not repeat"),
    (task_of(Task, steps=lambda self, rng: [Step([np.random.rand()], answer=1)], name="numpy"), "does not repeat"),
    (task_of(Task, ASK, name=""), "`name` of its own"),
    (task_of(Task, Step([math.inf], answer=1)), "is inf"),
    (task_of(Task, PUSH, ASK), "actions are ignored"),
    (task_of(Task, ASK, feedback=("head",)), "no head"),
    (task_of(ListTask, PUSH._replace(item=math.nan), POP), "pushes nan"),
    (task_of(ListTask, PUSH._replace(answer=0), POP._replace(answer=5)), "answer 0 at step 1"),
    (with_arrays(answers=np.zeros(2)), "only actions are scored"),
]
SOUND = [
    task_of(ListTask, PUSH, POP._replace(answer=5)),
    task_of(ListTask, PUSH._replace(answer=None), WAIT._replace(item=math.nan), POP),
    task_of(ListTask, PUSH, ASK, answer="head_sign"),
    task_of(ListTask, PUSH, WAIT, feedback=["tail"]),
    task_of(Task, steps=lambda self, rng: [ASK if rng.random() < 0.01 else WAIT]),
    with_arrays(),
]


@pytest.mark.parametrize(("kind", "message"), REFUSED)
def test_a_fault_is_named_by_the_check_and_refused_by_training(kind, message):
    for use in (check_task, train_briefly):
        with pytest.raises(InputError, match=message):
            use(kind())


@pytest.mark.parametrize(("kind", "message"), WARNED)
def test_a_lesser_fault_is_named_by_the_check_and_only_warned_of_in_training(kind, message, caplog, monkeypatch):
    monkeypatch.setattr("memgp.tasks.checking.checks._warned", set())
    with pytest.raises(InputError, match=message):
        check_task(kind)
    assert train_briefly(kind()).record["training"]["generations"] == 1
    assert caplog.text.count(message) == 1


@pytest.mark.parametrize("kind", SOUND)
def test_an_unusual_but_sound_task_passes(kind):
    assert check_task(kind) is None


@pytest.mark.parametrize("name", registry.task_types())
def test_every_registered_task_passes(name):
    task = make_task(name, values=range(120)) if name.endswith("series") else make_task(name)
    assert check_task(task) is None
    if task.uses_list:
        assert check_task(task.replace(fitness="outcome")) is None


def test_the_options_in_use_are_checked():
    with pytest.raises(InputError, match="no teacher"):
        train_briefly(task_of(ListTask, ASK)(fitness="outcome"))
    with pytest.raises(InputError, match="pops nothing"):
        train_briefly(task_of(ListTask, PUSH)(fitness="outcome"))
    assert check_task(with_arrays(actions=np.array([2, 2]))(fitness="outcome")) is None


def test_a_task_is_checked_once_and_the_callers_draws_are_kept():
    drawn = []

    class Counted(Task):
        name, inputs = "counted", ("x",)
        levels: list = option((1,))

        def steps(self, rng):
            drawn.append(random.random() + np.random.rand())
            yield ASK

    before = random.getstate(), np.random.get_state()[1:3]
    require_usable(Counted(levels=[2]))
    count = len(drawn)
    require_usable(Counted(levels=[2]))
    assert len(drawn) == count > 0
    assert random.getstate() == before[0]
    np.testing.assert_equal(np.random.get_state()[1:3], before[1])


def test_an_ill_shaped_episode_is_refused_however_rare():
    def episode(self, rng):
        episode = self.teach([ASK, ASK])
        if rng.random() < 0.002:
            episode.inputs = episode.inputs[:1]
        return episode

    with pytest.raises(InputError, match="shape"):
        list(task_of(Task, episode=episode)().episodes(5000))


def test_a_file_a_package_and_an_import_meet_the_same_check(monkeypatch):
    Path("idle.py").write_text(IDLE)
    with pytest.raises(InputError, match=r"idle\.py: idle has no teacher"):
        load_task_file("idle.py")

    Path("team.txt").write_text("ARG0\nARG0\nARG0\nARG0\n")
    with pytest.raises(InputError, match="no teacher"):
        import_champions("team.txt", task_of(ListTask, ASK)())

    point = SimpleNamespace(name="mine", load=lambda: task_of(ListTask, PUSH, ASK))
    monkeypatch.setattr(registry, "entry_points", lambda group: [point])
    monkeypatch.setattr(registry, "_broken_plugins", [])
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    with pytest.raises(InputError, match="would be ignored"):
        make_task("mine")


@pytest.mark.parametrize(
    ("more", "name", "options"),
    [
        ("    act: int = option(2)\n", "idle", {"act": 0}),
        ("class Busy(Idle):\n    name, act = 'busy', 0\n", "busy", {}),
    ],
    ids=["by an option", "by a subclass"],
)
def test_a_file_loads_if_its_fault_is_mended(more, name, options):
    Path("idle.py").write_text(IDLE + more)
    load_task_file("idle.py")
    assert train_briefly(make_task(name, **options)).task.act == Action.PUSH
    with pytest.raises(InputError, match="no teacher"):
        train_briefly(make_task("idle"))

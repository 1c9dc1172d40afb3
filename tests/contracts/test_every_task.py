"""What every registered task must do. A new one is tested as soon as it is registered."""

import math

import pytest

from memgp.champions import Champion, load
from memgp.engine import Settings
from memgp.engine.search.run import Run
from memgp.tasks import check_task, make_task
from memgp.tasks.registry import task_types

SERIES = ("series", "seasonal-series")
# Only for tasks that cannot be made with their defaults.
NEEDED_OPTIONS = {name: {"values": tuple(math.sin(step / 3) for step in range(120))} for name in SERIES}


@pytest.fixture(params=list(task_types()))
def task(request):
    return make_task(request.param, **NEEDED_OPTIONS.get(request.param, {}))


def drawn(task, seed):
    parts = [(each.inputs, each.actions, each.items, each.answers) for each in task.episodes(3, seed)]
    return [[part.tobytes() for part in episode] for episode in parts]


def test_it_passes_the_checker_and_a_seed_repeats(task):
    check_task(task)
    assert drawn(task, 5) == drawn(task.replace(), 5)


def test_its_options_pass_through_a_champion_file_and_it_is_traced(task):
    if task.size_option:
        task = task.sized(3)
    few_episodes = {} if task.wants == "reward" else {"episodes": 3}
    (report,) = Run(task, Settings(generations=1, population=10, **few_episodes))
    Champion(task, report.champion).save("saved.json")
    champion = load("saved.json")
    assert (champion.task, champion.task.options) == (task, task.options)
    trace = champion.trace()
    assert [moment.step for moment in trace] == list(range(len(trace.episode)))
    assert [moment.step for moment in trace if moment.mistake] == trace.mistakes

"""What every method and each of its searches must do. A new one is tested as soon as it is registered."""

from itertools import islice

import pytest
from helpers import assert_the_export_acts_alike

from memgp.champions import Training, export, load, simplify, train
from memgp.champions.champion import champion_text
from memgp.champions.exchange.formats import WRITERS
from memgp.engine import Settings
from memgp.engine.search.method import methods
from memgp.tasks import Classification, Copy, InputError, Parity, Sunspots, make_task
from memgp.tasks.registry import task_types


def task_for(method):
    """Copy, which has a list and a state; or else the first task that the method takes."""
    if not method.refusal(Copy()):
        return Copy()
    return next(task for kind in task_types().values() if not method.refusal(task := kind()))


def naming(method):
    """The settings that ask for this method."""
    return {"method": method.name, "memory": "auto" if method.chooses_memory else "list"}


SEARCHES = {
    f"{method.title}-{search}": (task_for(method), naming(method) | {"search": search})
    for method in methods()
    for search in method.searches
}
# Runs whose checkpoints hold something that those do not.
OTHER_RUNS = {
    "typed-trees": (Copy(), {"ops": "full", "seed": 3}),
    "cases": (Classification(noise=0.5), {}),
    "answers": (Parity(), {}),
    "strings": (make_task("reverse-string", length=50), {}),
    "forecast": (Sunspots(), {}),
}
RUNS = SEARCHES | OTHER_RUNS


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumed_again_and_again_equals_an_unbroken_one(name):
    task, settings = RUNS[name]
    generations = 32 if settings.get("search", "tuned") == "tuned" else 10
    settings = Settings(**settings, generations=generations, population=40, stop=False)
    unbroken, broken = Training(task, settings), Training(task, settings, checkpoint="run.json")
    expected, reports = list(unbroken), []
    while len(reports) < len(expected):
        reports += islice(broken, 7)
        broken.save_checkpoint()
        broken = Training.resume("run.json")
    assert reports == expected
    champion = unbroken.champion()
    assert champion_text(broken.champion()) == champion_text(champion)
    assert_it_saves_and_loads(champion)
    assert_the_export_acts_alike(champion)
    assert_each_export_is_written_or_refused(champion)


def assert_it_saves_and_loads(champion):
    champion.save("saved.json")
    again = load("saved.json")
    assert (again.task, again.agent) == (champion.task, champion.agent)
    assert champion_text(again) == champion_text(champion)


def assert_each_export_is_written_or_refused(champion):
    for format in WRITERS:
        try:
            text = export(champion, format)
        except InputError as error:
            text = str(error)
            assert "Use another format" in text
        assert text.strip()


@pytest.mark.parametrize("method", methods(), ids=lambda method: method.title)
def test_an_agent_lists_draws_edits_and_tidies_itself(method):
    champion = train(task_for(method), **naming(method), generations=1, population=10)
    agent, task = champion.agent, champion.task
    assert len(agent.lines(task)) == len(agent.compile(task).shown)
    assert agent.latex(task) and all("&" in row for row in agent.latex(task))
    assert agent.memory_notes(task).keys() <= {memory.name for memory in agent.compile(task).layout.memories}
    assert champion.memories == ["list"] or method.chooses_memory or not task.uses_list
    assert agent.graph(task).parts
    if texts := agent.editable(task):
        assert agent.edited(texts, task) == agent
    tidied = simplify(champion, exact=True).champion
    assert tidied.nodes <= champion.nodes
    assert decisions(tidied) == decisions(champion)


def decisions(champion):
    return [moment.action or moment.answer for moment in champion.trace()]

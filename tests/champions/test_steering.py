"""Steering a search: a champion to start from, and a list of functions."""

import json
import re

import pytest

from memgp.champions import Training, load, train
from memgp.engine import Settings
from memgp.engine.search.ops import functions_in
from memgp.tasks import InputError, make_task


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("reverse-stack", {}),
        ("t-maze-register", {}),
        ("copy-example", {"ops": "full"}),
        ("recall-example", {"ops": "full", "search": "paper"}),
    ],
)
def test_a_search_from_a_solution_has_one_at_once(name, settings):
    start = load(name)
    assert train(start.task, start=start, population=4, generations=1, **settings).test(20).passes


def test_a_search_mends_an_edited_champion():
    good = load("reverse-stack")
    broken = type(good)(good.task, good.agent.edited({"output": "stack.top + 7.25"}, good.task))
    assert not broken.test(20).passes
    assert train(good.task, start=broken, population=100, generations=2).test(20).passes


def test_the_command_takes_a_file_that_its_checkpoint_does_not_need(tmp_path, memgp):
    start, checkpoint, out = (str(tmp_path / name) for name in ("start.json", "run.json", "out.json"))
    load("recall-example").save(start)
    flags = ["--ops", "full", "--generations", "1", "--checkpoint", checkpoint, "--out", out]
    assert memgp("train", "recall", "--from", start, *flags).status == 0
    (tmp_path / "start.json").unlink()
    resumed = Training.resume(checkpoint, generations=2, stop=False)
    assert [report.generation for report in resumed] == [2]
    assert json.loads(resumed.settings.start).keys() == {"format", "method", "trees"}


@pytest.mark.parametrize(
    ("name", "task", "settings", "message"),
    [
        ("recall-neat", "recall", {}, "only trees can start"),
        ("sunspots-example", "sunspots", {}, "only trees can start"),
        ("recall-example", "recall", {"method": "linear"}, "Leave method and memory out"),
        ("reverse-stack", "reverse-string", {"memory": "queue"}, "has a stack"),
        ("t-maze-register", "t-maze", {"ops": "mod"}, "which ops leaves out"),
        ("t-maze-register", "gym:FrozenLake-v1", {}, "does not fit"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(name, task, settings, message):
    with pytest.raises(InputError, match=message):
        train(make_task(task), start=load(name), **settings)


def test_ops_are_read_from_words_signs_or_a_list():
    assert {Settings(ops=ops).ops for ops in ("if, +  <", ["lt", "add", "if_then_else"], "add,if,lt")} == {"add,if,lt"}
    assert functions_in(Settings(ops=Settings(ops="*").ops).ops) == ("mul",)
    assert Settings(ops="MUL").ops == "mul"
    assert Settings(ops="xor // - MAX abs").ops == "sub,max,abs,floordiv,xor"


@pytest.mark.parametrize(
    ("task", "ops"), [("recall", "add,mul"), ("copy", "sub,if,lt"), ("even-pairs", "sub,mul"), ("t-maze", "add,lt")]
)
def test_a_champion_uses_only_the_listed_functions(task, ops):
    for report in Training(make_task(task), Settings(ops=ops, population=40, generations=5, stop=False)):
        called = re.findall(r"(?<![\w.])(\w+)\(", report.champion.deap_text())
        assert set(called) <= set(functions_in(ops))


@pytest.mark.parametrize(
    ("ops", "message"), [("add,sine", "unknown ops"), ("", "ops"), ("add,min", "have min"), ("add,if", "each other")]
)
def test_functions_that_cannot_work_are_refused(ops, message):
    with pytest.raises(InputError, match=message):
        train(make_task("recall"), ops=ops)


def test_a_name_in_place_of_the_champion_to_start_from_is_told_to_load_it():
    with pytest.raises(InputError, match=r"start=load\('reverse-stack'\)"):
        train(make_task("reverse-string"), start="reverse-stack")

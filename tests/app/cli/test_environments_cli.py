"""The commands on tasks with rewards, and the manual's page on them."""

import re
import shlex
from pathlib import Path

import gymnasium
import pytest
from helpers import ROOT, cliff_walking, written_champion

from memgp.champions import load
from memgp.tasks import make_task

PAGE = (ROOT / "docs" / "environments.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def doors(monkeypatch):
    monkeypatch.setattr("memgp.tasks.registry._environment_files", {})
    Path("doors.py").write_text(blocks("python")[0])
    yield
    gymnasium.registry.pop("Doors-v0", None)


@pytest.mark.filterwarnings("ignore:.*Overriding environment")
def test_the_page_leads_from_an_environment_to_an_exported_policy(memgp, doors, monkeypatch, capsys):
    lines = [line for block in blocks("sh")[1:3] for line in block.splitlines()]
    runs = [memgp(*shlex.split(line)[1:]) for line in lines]
    assert [run.status for run in runs] == [0] * len(lines)
    assert runs[0].out.startswith("Solved") and "ran on a recording" in runs[0].out
    monkeypatch.syspath_prepend(".")
    exec(blocks("python")[1], {})
    assert capsys.readouterr().out == "1.0\n"


def test_without_a_target_nothing_is_called_solved(memgp, doors):
    Path("doors.py").write_text(blocks("python")[0].replace(", reward_threshold=1", ""))
    data = memgp("train", "doors.py", "--generations", 2, "--json").json
    assert (data["solved"], data["success"], data["target"], data["recorded"]) == (False, None, None, True)
    tested = memgp("test", data["path"], "--json").json
    assert (tested["mean_return"], tested["return_std"]) == (data["mean_return"], data["return_std"])
    assert memgp("list", "--json").json["champions"][0]["mean_return"] == data["mean_return"]
    assert "nothing counts as solved" in memgp("test", data["path"]).out
    assert "The mean is below the target of 2" in memgp("test", data["path"], "--target", 2).out


def test_a_run_goes_on_with_more_steps(memgp):
    first = memgp("train", "t-maze", "--population", 10, "--steps", 100, "--checkpoint", "c.json", "--json").json
    assert "Leave episodes out" in memgp("train", "t-maze", "--episodes", 5).err
    assert "steps already" in memgp("resume", "c.json", "--steps", 100).err
    again = memgp("resume", "c.json")
    assert "has ended already" in again.err and "more than the budget of 100," in again.out
    second = memgp("resume", "c.json", "--steps", first["environment_steps"] + 1, "--json").json
    assert (first["generations"], second["generations"]) == (1, 2)


def test_the_list_and_the_trace_give_returns(memgp):
    listed = {row["name"]: row for row in memgp("list", "--json").json["champions"]}
    assert (listed["t-maze-register"]["mean_return"], listed["t-maze-register"]["return_std"]) == (1, 0)
    traced = memgp("trace", "t-maze-register", "--corridor", 2, "--json").json
    assert ([step["reward"] for step in traced["steps"]], traced["return"]) == ([0, 0, 1], 1)
    assert memgp("trace", "t-maze-register", "--corridor", 2).out.endswith("Return 1 in 3 steps.\n")


def test_a_registers_two_columns_have_different_headings(memgp):
    heading = memgp("trace", "t-maze-register", "--corridor", 2).out.splitlines()[0]
    assert heading.split("  register  ")[1].endswith("return  register after")


def test_verify_gives_the_corridor_of_a_failure(memgp):
    written_champion(make_task("t-maze", corridor=5), {"output": "1 - junction"}).save("c.json")
    ran = memgp("verify", "c.json", "--json")
    assert (ran.status, ran.json["counterexample"]["corridor"]) == (1, 5)


def test_an_import_claims_no_success_without_a_target(memgp):
    Path("team.txt").write_text("# memories: []\noutput = ARG0")
    said = memgp("import", "team.txt", "--task", cliff_walking(), "--option", "max_steps=5", "--out", "in").out
    assert "no target" in said and "%" not in said


def test_out_replaces_neither_a_task_file_nor_the_champion_to_start_from(memgp, doors):
    exported = memgp("export", "t-maze-register", "--task-file", "doors.py", "--out", "doors.py")
    assert "must be kept" in exported.err and Path("doors.py").read_text() == blocks("python")[0]
    load("t-maze-register").save("maze.json")
    assert "must be kept" in memgp("train", "t-maze", "--from", "maze.json", "--out", "maze.json").err


def test_import_tries_the_environments_of_a_task_file(memgp, doors, monkeypatch):
    monkeypatch.setattr("memgp.champions.exchange.fitting.task_names", lambda: ["t-maze"])
    memgp("train", "doors.py", "--out", "doors.json")
    memgp("export", "doors.json", "--out", "doors.txt")
    imported = memgp("import", "doors.txt", "--task-file", "doors.py", "--json").json
    assert (imported["task"]["name"], imported["success"]) == ("gym:Doors-v0", 100)


def test_an_observation_with_more_than_its_space_declares_is_refused(memgp, doors):
    Path("doors.py").write_text(blocks("python")[0].replace('"bell": 0}', '"bell": 0, "wait": self.wait}'))
    assert "has 3 numbers, and its space has 2" in memgp("train", "doors.py").err


def test_a_task_file_may_be_named_twice(memgp, doors, recwarn):
    assert memgp("show", "t-maze-register", "--task-file", "doors.py", "--task-file", "./doors.py").status == 0
    assert not [warning for warning in recwarn if "Overriding" in str(warning.message)]


@pytest.mark.parametrize("line", ["import beside", "gymnasium.register('Doors-v0', 'beside:Doors')"])
def test_a_module_that_is_not_found_says_where_to_put_it(memgp, doors, line):
    Path("doors.py").write_text(f"import gymnasium\n{line}")
    assert "put it beside the task file" in memgp("train", "doors.py").err

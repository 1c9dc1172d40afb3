import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES, blocks, start

import memgp.app
import memgp.champions
import memgp.engine
import memgp.tasks
from memgp.champions import Library, load
from memgp.champions.champion import with_verdict

PACKAGES = [memgp.app, memgp.champions, memgp.engine, memgp.tasks]


def test_train_then_list_show_test_simplify_and_verify(memgp, home):
    trained = memgp("train", "copy", "--seed", 3, "--json").json
    assert (trained["success"], trained["path"]) == (100, str(home / "copy-div-3.json"))
    assert trained["evaluations"] == 100 * trained["generations"]
    assert re.search(r"copy-div-3 .* 100% +proven", memgp("list").out)
    assert "ARG" not in memgp("show", "copy-div-3", "--tree").out
    tested = memgp("test", "copy-div-3", "--length", 100, "--episodes", 7, "--json").json
    assert (tested["success"], tested["episodes"], tested["accuracy"]) == (100, 7, 100)
    simplified = memgp("simplify", "copy-div-3", "--json").json
    assert (
        load(simplified["path"]).nodes
        == simplified["nodes_after"]
        < simplified["nodes_before"]
        == load("copy-div-3").nodes
    )
    assert memgp("verify", simplified["path"], "--json").json["verdict"] == "proven"


def test_a_counterexample_exits_with_1_and_can_be_traced_as_strict_json(memgp):
    verified = memgp("verify", "copy-overflow", "--json")
    assert (verified.status, verified.json["counterexample"]["length"]) == (1, 1024)
    Path("found.json").write_text(verified.out)
    steps = memgp("trace", "copy-overflow", "--sequence", "found.json", "--json").json["steps"]
    step = steps[verified.json["counterexample"]["step"]]
    assert (step["inputs"], step["expected"], step["action"]) == ([0, 0, "inf"], "pop_head", "no_op")
    assert "nan" in step["bids"]


def test_a_trace_goes_on_after_a_mistake_and_says_why(memgp):
    Path("signals.txt").write_text("+ - 0 + -")
    assert len(memgp("trace", "classification-lost-tie", "--sequence", "signals.txt", "--json").json["steps"]) == 5
    assert "lost a tie" in memgp("test", "classification-lost-tie").out


@pytest.mark.parametrize("name", ["recall-neat", "parity-example", "sunspots-example", "copy-stack"])
@pytest.mark.parametrize("command", ["show", "test", "trace", "simplify", "verify", "export"])
def test_each_command_serves_each_kind_of_champion(memgp, name, command):
    plain, as_json = memgp(command, name), memgp(command, name, "--json")
    assert (plain.status, as_json.status) == (0, 0)
    assert plain.out.strip()
    assert isinstance(as_json.json, dict)


def test_an_unsolvable_cell_says_why(memgp):
    ran = memgp("train", "recall", "--ops", "mul", "--generations", 2, "--json")
    assert (ran.status, ran.json["success"]) == (0, 0)
    assert "no constant" in ran.err


def test_import_writes_numbered_files_and_overwrites_no_other_champion(memgp):
    memgp("export", "thesis-4.1", "--format", "deap", "--out", "trees.txt")
    importing = ["import", "trees.txt", "--task", "recall", "--out", "new"]
    assert memgp(*importing, "--left", -1).status == memgp(*importing, "--left", -1).status == 0
    assert memgp(*importing).status == 2
    assert load("new/champion_1.json").task.left == -1


def test_forecast_gives_baselines_next_values_and_a_champion(memgp):
    ran = memgp(
        "forecast", ROOT / "tasks/series/sunspots.csv", "--column", "Sunspots", "--generations", 10, "--json"
    ).json
    assert ran["nmse"]["test"] < ran["baselines"]["last value"]["test"]
    assert len(ran["next"]) == 5
    assert memgp("test", ran["path"], "--json").json["nmse"] == ran["nmse"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("frobnicate", "frobnicate"),
        ("train", "TASK"),
        ("train copy --ops pow", "pow"),
        ("train copy --depth 3", "unknown option of copy"),
        ("train copy --seed=-1", "seed must be from"),
        ("train copy --out c.json/x", "not a folder"),
        ("train copy --out new/", "is a folder"),
        ("test c", "Did you mean c.json?"),
        ("train copy --checkpoint c.json", "not a checkpoint"),
        ("train parity --method neat", "Use method linear"),
        ("train recall --method neat --neat-config c.json", "c.json"),
        ("test thesis-4.9", "Did you mean"),
        ("test thesis-4.5 --full-vector", "reads 3 inputs"),
        ("test c.json --episodes 0", "episodes must be from"),
        ("test c.json --depth 40000 --episodes 100000", "limit"),
        ("trace thesis-4.5 --length 99999", "limit"),
        ("simplify c.json --out c.json", "must be kept"),
        ("export recall-neat --format deap", "holds trees"),
        ("resume c.json", "not a checkpoint"),
        ("import c.json --task recall", "needs no import"),
        ("forecast c.json", "c.json"),
        ("study c.json --out s", "not valid TOML"),
        ("step c.json", "needs a terminal"),
    ],
)
def test_bad_input_exits_with_2_and_loses_nothing(memgp, line, message):
    Path("c.json").write_text(minimal := (SAMPLES / "champion-1-minimal.json").read_text())
    ran = memgp(*line.split())
    assert (ran.status, ran.out, Path("c.json").read_text()) == (2, "", minimal)
    assert message in ran.err


@pytest.mark.parametrize(
    "call",
    [
        lambda: memgp.champions.train("copy"),
        lambda: memgp.champions.train(memgp.tasks.Copy),
        lambda: memgp.champions.Training(memgp.tasks.Copy(), {"seed": 1}),
        lambda: memgp.champions.verify("copy-example"),
        lambda: memgp.champions.simplify("copy-example"),
        lambda: memgp.champions.export("copy-example"),
        lambda: memgp.champions.Library().add("copy-example"),
        lambda: memgp.champions.import_champions("trees.txt", "copy"),
        lambda: memgp.tasks.parse_sequence("copy", "10110010"),
        lambda: load("copy-example").trace("10110010"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_told_the_right_one(call):
    with pytest.raises(memgp.tasks.InputError, match=r"this takes .* such as"):
        call()


def test_an_edit_by_hand_voids_the_stored_success(memgp):
    assert "success 100%" in memgp("show", "copy-example").out
    data = json.loads(Library().path("copy-example").read_text())
    data["trees"]["push"] = "ARG0"
    Path("c.json").write_text(json.dumps(data))
    assert "success" not in memgp("show", "c.json").out
    with_verdict(load("c.json"), "fails").save("c.json")
    assert "success" not in memgp("show", "c.json").out


def test_an_exports_format_follows_its_files_name(memgp):
    assert memgp("export", "copy-example", "--out", "c.TEX", "--json").json["format"] == "latex"
    assert memgp("export", "copy-example", "--out", "c.tex", "--format", "dot", "--json").json["format"] == "dot"


ECHO = """
from memgp.tasks import Step, Task

class Echo(Task):
    name, inputs = "echo", ("x",)

    def steps(self, rng):
        print("drawing")
        yield Step([1], answer=1)
"""


def test_a_task_files_prints_stay_out_of_the_json(memgp):
    Path("echo.py").write_text(ECHO)
    ran = memgp("train", "echo.py", "--json")
    assert (ran.json["success"], "drawing" in ran.err) == (100, True)


def test_a_task_that_asks_for_nothing_is_refused(memgp):
    Path("echo.py").write_text(ECHO.replace(", answer=1", ""))
    assert "echo.py: no step of echo asks for an answer" in memgp("train", "echo.py").err


def test_a_name_shows_as_typed_and_cannot_drive_the_terminal(memgp, home):
    home.mkdir()
    data = json.loads((SAMPLES / "champion-1-minimal.json").read_text()) | {"note": "\x1b[2J[/red]"}
    (home / "[b]名 前.json").write_text(json.dumps(data))
    assert "[b]名 前" in memgp("list").out
    assert "\ufffd[2J[/red]" in memgp("show", "[b]名 前").out


def test_a_closed_pipe_is_quiet():
    process = start("trace", "thesis-4.1", "--depth", 300)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() == 141


def test_help_loads_nothing_heavy():
    code = "import sys, memgp.app; memgp.app.main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "train" in loaded
    assert not {"numpy", "numba", "sympy", "textual", "deap"} & set(loaded)


def test_version_and_completion(memgp):
    assert re.fullmatch(r"memgp \d+\.\d+\.\d+\s*", memgp("--version").out)
    assert "--full-vector" in memgp("completion", "bash").out


def test_the_manuals_own_task_works_and_its_champion_loads_no_code(memgp, no_figures):
    Path("brackets.py").write_text(blocks("docs/own-task.md", "python")[0])
    outputs = [memgp(*shlex.split(line)[1:]) for line in blocks("docs/own-task.md", "sh")[0].splitlines()]
    assert [ran.status for ran in outputs] == [0] * 4
    assert "success 100%" in outputs[1].out
    Path("plan.toml").write_text('task = "brackets"\nruns = 1')
    assert memgp("study", "plan.toml", "--out", "s", "--task-file", "brackets.py", "--json").json["runs"] == 1
    assert "--task-file" in start("test", "matcher.json").communicate()[1]


def test_an_installed_task_needs_no_flag(tmp_path, monkeypatch):
    (tmp_path / "brackets.py").write_text(blocks("docs/own-task.md", "python")[0])
    (package := tmp_path / "brackets-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: brackets\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[memgp.tasks]\nbrackets = brackets:Brackets\nbroken = missing:Task\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert json.loads(start("train", "brackets", "--json").communicate()[0])["success"] == 100


@pytest.mark.parametrize(
    ("change", "message"),
    [(("import Action", "import Actoin"), "line 1"), (("[-kind]", "[1, 2]"), "each step"), (("0.2:", "0.2"), "line")],
)
def test_a_fault_in_a_task_file_is_named(memgp, change, message):
    Path("brackets.py").write_text(blocks("docs/own-task.md", "python")[0].replace(*change))
    ran = memgp("train", "brackets.py")
    assert ran.status == 2
    assert re.search(f"brackets.py: .*{message}", ran.err)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_python_runs(page, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert "proven" in capsys.readouterr().out


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_every_public_name_is_in_the_manual(package):
    manual = (ROOT / "docs/python.md").read_text()
    assert [name for name in package.__all__ if not hasattr(package, name) or f"`{name}" not in manual] == []


def test_forecasting_the_dates_names_the_column_and_not_a_row(memgp):
    Path("days.csv").write_text("date,units\n" + "".join(f"2024-01-{day:02},{day % 7}\n" for day in range(1, 31)))
    assert "that column holds no number" in memgp("forecast", "days.csv", "--column", "date").err


def test_the_trees_of_a_team_are_drawn_as_text(memgp):
    drawn = memgp("show", "thesis-4.1", "--tree").out
    assert "\npop_head:\n  /\n  ├ mode\n  └ value\n" in drawn


def test_a_file_that_is_not_json_is_sent_to_import(memgp):
    Path("team.json").write_text("add(ARG0, ARG1)")
    ran = memgp("show", "team.json")
    assert ran.status == 2 and "memgp import" in ran.err

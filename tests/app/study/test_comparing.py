import csv
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import SAMPLES

from memgp.app.study.figures import CHARTS, mean_with_interval
from memgp.app.study.plan import read_plan
from memgp.tasks.strings import STRING_TASKS


def studied(memgp, plan):
    Path("plan.toml").write_text(plan)
    return memgp("study", "plan.toml", "--out", "s", "--jobs", 1, "--json").json


def table(name):
    return list(csv.DictReader(Path("s", name).read_text().splitlines()))


def test_no_run_of_any_method_exceeds_the_plans_evaluations(memgp, light_studies):
    methods = 'method = ["trees", "neat", "linear"]\nmemory = ["list", "auto"]'
    ran = studied(memgp, f'task = "copy"\nruns = 1\nevaluations = 1100\nstop = false\n{methods}')
    runs = table("runs.csv")
    learners = [(row["method"], row["memory"]) for row in runs]
    assert learners == [("trees", "list"), ("trees", "auto"), ("neat", "list"), ("linear", "list")]
    assert [row["option_fitness"] for row in runs] == ["actions", "outcome", "actions", "actions"]
    for row in runs:
        assert 500 <= int(row["evaluations"]) <= 1100
        assert (row["task"], row["setting_evaluations"], row["bits"]) == ("copy", "1100", "8")
        assert float(row["cpu_seconds"]) > 0
        curve = [point for point in table("curves.csv") if point["cell"] == row["cell"]]
        assert curve[-1]["evaluations"] == row["evaluations"]
    assert {row["budgets"] for row in ran["tables"]["comparisons"]} == {"equal"}
    assert "different budgets" not in Path("s/report.md").read_text()


def test_a_cell_that_starts_from_a_champion_is_named_so(memgp):
    shutil.copy(SAMPLES / "champion-2-queue.json", "first.json")
    Path("plan.toml").write_text('task = "duplicate-string"\nstart = "first.json"')
    (cell,) = read_plan("plan.toml").cells
    assert "-start-" in cell.name and "config" not in cell.name


def test_the_report_says_when_budgets_differ(memgp, light_studies):
    ran = studied(memgp, 'task = "copy"\nruns = 1\nsearch = "paper"\nstop = false\ngenerations = [1, 9]')
    assert "different budgets" in Path("s/report.md").read_text()
    assert all("against" in row["budgets"] for row in ran["tables"].get("comparisons", []))


def test_of_many_comparisons_the_terminal_shows_those_with_the_least_p(memgp, light_studies):
    plan = 'task = "copy"\nruns = 2\nsearch = "paper"\ngenerations = 9\npopulation = [10, 40, 60, 80, 100, 150, 200]'
    compared = studied(memgp, plan)["tables"]["comparisons"]
    printed = memgp("study", "plan.toml", "--out", "s").out
    assert f"... and {len(compared) - 12} more in the report." in printed


def test_the_memory_table_says_which_kind_a_task_needs(memgp, light_studies):
    ran = studied(memgp, 'task = "reverse-string"\nruns = 1\nevaluations = 9000\nmemory = ["heap", "stack", "auto"]')
    (row,) = ran["tables"]["memories"]
    assert [row[key] for key in ("heap", "stack", "auto", "auto chose")] == ["0/1", "1/1", "1/1", "stack (1)"]


def test_the_plans_of_strings_cover_the_tasks():
    names = [kind.name for kind in STRING_TASKS]
    assert [cell.task["name"] for cell in read_plan("chomsky").cells] == names[:15]
    cells = read_plan("memories").cells
    assert {cell.task["name"] for cell in cells} >= {"recall", "classification", "copy", *names}
    assert len({cell.settings["memory"] for cell in cells}) == 7
    assert len({cell.budget for cell in cells}) == 1


def test_an_interval_is_students():
    middle, margin = mean_with_interval(np.array([[0.0], [50.0], [100.0]]))
    assert (middle[0], margin[0]) == pytest.approx((50, 4.3027 * 50 / 3**0.5), rel=1e-4)


def test_a_plan_varies_the_choices_of_the_search(memgp, light_studies):
    Path("plan.toml").write_text('task = "reverse-string"\nlength = 5\nruns = 1\nset = ["", "form_phases=0"]\n')
    assert memgp("study", "plan.toml", "--out", "study").status == 0
    assert [row["set"] for row in csv.DictReader(Path("study/runs.csv").read_text().splitlines())] == [
        "",
        "form_phases=0",
    ]
    assert "| the defaults | 1/1 | 1.00 |" in Path("study/report.md").read_text()


def test_a_study_with_rewards_reports_returns(memgp, light_studies):
    ran = studied(memgp, 'task = "t-maze"\nruns = 2\ncorridor = 3\nevaluations = 600\nmemory = ["stack", "auto"]')
    assert [row["learner"] for row in ran["tables"]["returns"]] == ["trees stack tuned", "trees auto tuned"]
    assert "success" not in ran["tables"]
    assert all(-2 < float(row["mean_return"]) <= 1 and int(row["environment_steps"]) for row in table("runs.csv"))


@pytest.mark.parametrize("sample", ["study-1-memories", "study-1-rules"])
def test_a_stored_study_of_chosen_memories_opens_whole(memgp, no_figures, sample):
    shutil.copytree(SAMPLES / sample, "s")
    before = table("runs.csv")
    ran = memgp("study", "s/plan.toml", "--out", "s", "--json").json
    assert (ran["runs"], ran["new_runs"]) == (2, 0)
    assert [{key: row[key] for key in before[0]} for row in table("runs.csv")] == before


def test_steps_and_episodes_are_left_out_where_they_mean_nothing():
    Path("plan.toml").write_text('task = ["t-maze", "copy"]\nsteps = 1000\nepisodes = 10')
    plan = read_plan("plan.toml")
    assert [(cell.settings.get("steps"), cell.settings["episodes"]) for cell in plan.cells] == [(1000, 50), (None, 10)]
    assert not plan.warning


def test_a_study_warns_of_keys_that_no_cell_reads_and_claims_no_longer_tests(memgp, light_studies):
    grid = 'task = "gym:CartPole-v1"\nmax_steps = 3\ntarget = 3\npopulation = 4\ngenerations = 1\nseeds = [0]'
    Path("plan.toml").write_text(f"{grid}\nruns = 9\npasses = 3\ntest_at = [50]")
    ran = memgp("study", "plan.toml", "--out", "s", "--json")
    assert "has a use for passes = 3, runs = 9, test_at = [50]." in ran.err
    assert "generalisation" not in ran.json["tables"]
    (row,) = table("runs.csv")
    assert row["success_at_50"] == "" and "spaces" not in row


def test_a_cell_has_no_line_by_length_if_only_its_older_runs_were_tested_so():
    Path("plan.toml").write_text('task = "sunspots"\ntest_at = [9]')
    (cell,) = read_plan("plan.toml").cells
    runs = [SimpleNamespace(tests={"9": 100.0}), SimpleNamespace(tests={})]
    assert not [line for chart in CHARTS if chart.suffix == "-length" for line in chart.lines([(cell, runs)])]

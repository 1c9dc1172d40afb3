import csv
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import SAMPLES, start, wait_for

from memgp.app.study.folder import Study
from memgp.app.study.plan import read_plan
from memgp.app.study.published import published
from memgp.app.study.tables import holm
from memgp.champions import load
from memgp.tasks import InputError

PLAN = 'runs = 3\ntask = ["recall", "copy"]\nsearch = ["tuned", "paper"]\ndepth = 5\ntest_at = [50]\n'
FRAGILE = """
import os
from memgp.tasks import Action, ListTask, Step, option

class Fragile(ListTask):
    name = "fragile"
    inputs = ("x",)
    fault: str = option("none", choices=("none", "raise", "die"))

    def steps(self, rng):
        print("chatter")
        if self.fault == "die":
            os._exit(9)
        yield Step([1 / (self.fault != "raise")], Action.PUSH)
"""


def rows(folder):
    """Without the one column that differs from time to time."""
    return [{key: value for key, value in row.items() if key != "cpu_seconds"} for row in table(folder, "runs.csv")]


def table(folder, name):
    path = Path(folder, name)
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


@pytest.fixture(autouse=True)
def plan(home):
    Path("plan.toml").write_text(PLAN)


def test_a_killed_study_leaves_no_process_and_goes_on_to_the_same_rows(memgp, monkeypatch):
    process = start("study", "plan.toml", "--out", "killed", "--jobs", 2)
    wait_for(lambda: rows("killed"))
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate()
    wait_for(lambda: not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers))
    finished = {path: path.stat().st_mtime_ns for path in Path("killed").glob("champions/*/seed-*.json")}

    with monkeypatch.context() as patch:
        patch.setattr("memgp.app.study.report.CHARTS", ())
        resumed = memgp("study", "plan.toml", "--out", "killed", "--jobs", 1, "--json").json
    assert (resumed["runs"], resumed["new_runs"]) == (12, 12 - len(finished))
    assert all(path.stat().st_mtime_ns == written for path, written in finished.items())
    assert "Wilson" in memgp("study", "plan.toml", "--out", "whole", "--jobs", 1).out
    assert rows("killed") == rows("whole")

    row = rows("whole")[-1]
    champion = load(f"whole/champions/{row['cell']}/seed-{row['seed']}.json")
    assert champion.test(seed=2).success == float(row["success"])
    report = Path("whole/report.md").read_text()
    assert "95.1 ± 21.35" in report
    pictures = list(Path("whole/figures").glob("*.png"))
    assert sum(f"(figures/{path.name})" in report for path in pictures) == 6
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in pictures)
    assert {"success.csv", "success.tex", "comparisons.csv"} <= {path.name for path in Path("whole/tables").iterdir()}


def test_a_run_that_crashes_is_reported_and_costs_no_other(memgp, no_figures):
    Path("fragile.py").write_text(FRAGILE)
    Path("plan.toml").write_text('task = "fragile"\nruns = 1\nfault = ["die", "raise", "none"]')
    ran = memgp("study", "plan.toml", "--out", "s", "--task-file", "fragile.py", "--jobs", 1)
    assert (ran.status, [row["success"] for row in rows("s")]) == (1, ["100.0"])
    assert "ZeroDivisionError" in ran.err
    assert "killed or crashed" in Path("s/report.md").read_text()
    Path("fragile.py").write_text(FRAGILE.replace("PUSH", "NO_OP"))
    assert "another version" in memgp("study", "plan.toml", "--out", "s", "--task-file", "fragile.py").err


def test_a_changed_plan_is_never_mixed_into_old_results():
    Study.start(read_plan("plan.toml"), "s")
    Path("plan.toml").write_bytes(f"\ufeff# The same.\n{PLAN}".replace("\n", "\r\n").encode())
    assert len(Study.start(read_plan("plan.toml"), "s").missing(runs=5, only=["copy", "tuned"])) == 5
    Path("plan.toml").write_text(PLAN + "generations = 9")
    with pytest.raises(InputError, match="another plan"):
        Study.start(read_plan("plan.toml"), "s")


def test_dask_gives_the_same_rows_though_a_worker_is_killed(memgp, light_studies, tmp_path, monkeypatch):
    from distributed import LocalCluster

    def start_worker(folder):
        folder.mkdir()
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--nthreads", "1", "--no-nanny"]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def add_and_kill(*run, add=Study.add):
        add(*run)
        nodes[0].kill()

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=0, processes=False, protocol="tcp://", **local) as cluster:
        nodes = [start_worker(tmp_path / f"node-{number}") for number in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=90)
            with monkeypatch.context() as patch:
                patch.setattr(Study, "add", add_and_kill)
                memgp("study", "plan.toml", "--out", "cluster", "--scheduler", cluster.scheduler_address)
            assert [node.poll() is None for node in nodes] == [False, True]
        finally:
            for node in nodes:
                node.kill()
                node.wait()
    memgp("study", "plan.toml", "--out", "local")
    assert len(rows("local")) == 12
    assert rows("cluster") == rows("local")
    assert not list(tmp_path.glob("node-*/cluster"))


def test_the_thesis_plan_has_every_cell_and_each_has_its_published_figure():
    cells = read_plan("thesis").cells
    assert sum(cell.settings["search"] == "tuned" for cell in cells) == 49
    assert sum(cell.settings["method"] == "neat" for cell in cells) == 11
    assert all(published(cell) for cell in cells + read_plan("linear-gp").cells)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task = ", "not valid TOML"),
        ("runs = 2", "name a task"),
        ('task = "copy"\ndepth = 4', "unknown key 'depth'"),
        ('task = "copy"\nserch = "paper"', "Did you mean search"),
        ('task = "copy"\nruns = 1e9', "runs must be from"),
        ('task = "copy"\nops = []', "no list may be empty"),
        (f'task = "recall"\ndepth = {list(range(1, 99))}\ncorridor = {list(range(1, 99))}', "1,000 cells"),
        ('[[grid]]\ntask = "copy"\n[[grid]]\ntask = "parity"\nmethod = "neat"', "grid 2: method neat cannot"),
        ('task = "brackets.py"', "unknown task"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=range(10),
)
def test_a_bad_plan_says_where(text, message):
    Path("plan.toml").write_text(text)
    with pytest.raises(InputError, match=f"plan.toml: .*{message}"):
        read_plan("plan.toml")


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_released_study_opens_whole_and_has_nothing_left_to_do(memgp):
    shutil.copytree(SAMPLES / "study-1", "s")
    before = rows("s")
    ran = memgp("study", "s/plan.toml", "--out", "s", "--json").json
    assert (ran["runs"], ran["new_runs"]) == (4, 0)
    assert [{key: row[key] for key in before[0]} for row in rows("s")] == before
    assert list(rows("s")[0])[: len(before[0])] == list(before[0])
    assert ran["tables"]["forecasts"]


def test_a_released_study_goes_on(memgp, light_studies):
    shutil.copytree(SAMPLES / "study-1", "s")
    ran = memgp("study", "s/plan.toml", "--out", "s", "--runs", 3, "--only", "trees", "--jobs", 1, "--json").json
    assert (ran["runs"], ran["new_runs"]) == (5, 1)
    assert {row["memories"] for row in rows("s") if row["method"] == "trees"} == {"", "list"}

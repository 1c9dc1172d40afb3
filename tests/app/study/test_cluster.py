"""A cluster that is not fit for a study. Everything listens on 127.0.0.1 only."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from memgp.app.study.cluster import ClusterError
from memgp.app.study.folder import Study
from memgp.app.study.plan import read_plan
from memgp.app.study.runner import Runner
from memgp.app.study.workers import Workers

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
ANOTHER_RELEASE = "from memgp.app.study import cluster\ncluster._release = lambda: 'another'"


@pytest.fixture
def cluster(home, monkeypatch):
    import dask
    from distributed import LocalCluster

    Path("plan.toml").write_text('task = "recall"\nruns = 2\ndepth = 3')
    with LocalCluster(
        n_workers=0,
        processes=False,
        threads_per_worker=1,
        protocol="tcp://",
        scheduler_kwargs={"dashboard": False},
        **LOCAL,
    ) as started:
        monkeypatch.setattr("memgp.app.study.cluster._on_this_node", processes := Workers())
        yield started
        processes.close()
        # Else closing waits long for a scheduler that a test has ended.
        monkeypatch.setitem(dask.config.get("distributed.comm.timeouts"), "connect", "1s")


def run_study(cluster, on_notice):
    study = Study.start(read_plan("plan.toml"), "s")
    return list(Runner(study, study.missing(), scheduler=cluster.scheduler_address, notify=on_notice))


def test_another_version_of_dask_is_named(cluster, memgp, monkeypatch):
    monkeypatch.setitem(cluster.scheduler.handlers, "versions", lambda: {"packages": {"distributed": "2019.1.0"}})
    ran = memgp("study", "plan.toml", "--out", "s", "--scheduler", cluster.scheduler_address)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "has Dask 2019.1.0, and this machine has" in ran.err
    assert "the same command does the rest" in ran.err


@pytest.mark.parametrize(
    ("python_flags", "dask_flags", "fault"),
    [(["-S"], [], "no memgp"), ([], ["--preload", ANOTHER_RELEASE], "another release")],
    ids=["absent", "another"],
)
def test_a_study_waits_for_workers_and_names_one_with_the_wrong_memgp(cluster, python_flags, dask_flags, fault):
    workers = []

    def start_worker(notice):
        assert "no workers" in notice
        command = [sys.executable, *python_flags, "-m", "dask", "worker", cluster.scheduler_address, *dask_flags]
        command += ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        # -S reads no .pth file, by which memgp is installed for its tests.
        libraries = {"PYTHONPATH": sysconfig.get_path("purelib")} if python_flags else {}
        workers.append(subprocess.Popen(command, env=os.environ | libraries, stderr=subprocess.DEVNULL))

    try:
        with pytest.raises(ClusterError, match=f"the worker at .* has {fault}"):
            run_study(cluster, start_worker)
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
    assert len(workers) == 1


def test_a_scheduler_that_ends_stops_the_study_and_blames_no_run(cluster, monkeypatch):
    monkeypatch.setattr("memgp.app.study.cluster._CONNECT_SECONDS", 2)
    cluster.scale(1)
    study = Study.start(read_plan("plan.toml"), "s")
    runs = Runner(study, study.missing(50), scheduler=cluster.scheduler_address)
    with pytest.raises(ClusterError, match="stopped answering"):
        for _ in runs:
            cluster.sync(cluster.scheduler.close)
    assert not study.errors
    assert 0 < len(Study.open("s").missing(50)) < 50

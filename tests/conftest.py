import gc
import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from memgp.app import main
from memgp.app.collector import collect_less

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=30, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_finish():
    """The imported libraries stay to the end, so the garbage collector need not search them again and again."""
    gc.freeze()
    collect_less()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a library and a working folder of its own."""
    monkeypatch.setenv("MEMGP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MEMGP_DEBUG", "1")
    monkeypatch.delenv("MEMGP_TASK_FILE", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_task_files_left_loaded(monkeypatch):
    monkeypatch.setattr("memgp.tasks.registry._users_tasks", {})
    monkeypatch.setattr("memgp.tasks.registry._sources", {})


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of a small study's time."""
    monkeypatch.setattr("memgp.app.study.report.CHARTS", ())


@pytest.fixture
def light_studies(no_figures, monkeypatch):
    """For tests of what a study finds: it starts no worker, and does its runs in this process."""
    from memgp.app.study.job import run_once

    def run_here(runner, requests):
        for index, request in enumerate(json.loads(json.dumps(requests))):
            yield index, (*run_once(request, None), None)

    monkeypatch.setattr("memgp.app.study.runner.Runner._locally", run_here)


@pytest.fixture
def short_races(monkeypatch):
    """For tests of a live search that ask how it works, and not how much it earns."""
    for name, steps in (("_POOL_STEPS", 300), ("_RACE_STEPS", 1000), ("_DUEL_STEPS", 600)):
        monkeypatch.setattr(f"memgp.engine.evolution.scoring.rewards.live.{name}", steps)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self.out, parse_constant=refuse)


@pytest.fixture
def memgp(capsys):
    """Run a command line in this process."""

    def run(*arguments):
        return Ran(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run

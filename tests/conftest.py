import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from memgp.app import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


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

"""Environments that print, quit, hang or leave garbage, under the real command."""

import gc
import json
import os
import signal
from pathlib import Path

import gymnasium
import psutil
import pytest
from helpers import start, wait_for

from memgp.champions import load

SOURCE = """
import gc, os, sys, pathlib
import gymnasium
from gymnasium import spaces
from pace import LAPS

gymnasium.register("Track-v0", "track:Track")


def spin():
    while True:
        pass


class Track(gymnasium.Env):
    observation_space, action_space = spaces.Discrete(9), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.lap, self.place = 0, int(self.np_random.integers(3))
        return self.place, {}

    def step(self, action):
        self.lap, self.place, reward = self.lap + 1, self.place + action, self.np_random.random()
        HABIT
        return self.place, reward, self.lap == LAPS, False, {}
"""
# The checkpoint is there once a generation has ended.
LATER = "if os.path.exists('run.json'): "
STUCK = "if os.path.exists('jam') and self.lap == 2: pathlib.Path(f'stuck{os.getpid()}').touch(); spin()"
TRAIN = ("train", "code/track.py", "--population", 12, "--checkpoint", "run.json", "--out", "best.json")


@pytest.fixture
def track():
    def write(habit):
        Path("code").mkdir()
        Path("code/pace.py").write_text("LAPS = 3")
        Path("code/track.py").write_text(SOURCE.replace("HABIT", habit))

    yield write
    gymnasium.registry.pop("Track-v0", None)


def test_what_an_environment_prints_stays_out_of_the_json(track):
    track("sys.stdout.write('lap'); os.write(1, b'raw')")
    out, err = start(*TRAIN, "--generations", 1, "--json").communicate()
    assert json.loads(out)["generations"] == 1 and "lap" in err and "raw" in err


@pytest.mark.parametrize(("habit", "words"), [("sys.exit()", "called sys.exit"), ("reward = 1e308", "is 1e+308")])
def test_quitting_or_overflowing_is_named_and_the_best_so_far_is_saved(track, memgp, habit, words):
    track(LATER + habit)
    ran = memgp(*TRAIN)
    assert ran.status == 2 and words in ran.err and load("best.json").record["training"]["generations"] == 1


def test_the_collector_runs_at_its_usual_pace(track, memgp):
    track("assert gc.isenabled() and gc.get_threshold()[0] <= 2000")
    gc.set_threshold(50_000)
    assert memgp(*TRAIN, "--generations", 2).status == 0


def test_a_run_at_a_baseline_suggests_reading_the_reward(track, memgp):
    track("pass")
    assert "--read-reward" in memgp(*TRAIN, "--generations", 1).out
    Path("run.json").unlink()
    assert "--read-reward" not in memgp(*TRAIN, "--generations", 1, "--read-reward").out


def stuck_run(cores):
    process = start(*TRAIN, "--steps", 10**9, "--evaluations", 10**9, env=os.environ | {"OMP_NUM_THREADS": str(cores)})
    wait_for(Path("run.json").exists)
    wait_for(lambda: cores == 1 or len(psutil.Process(process.pid).children()) == cores)
    written = Path("run.json").stat().st_mtime_ns
    wait_for(lambda: cores == 1 or Path("run.json").stat().st_mtime_ns != written)  # so the workers have begun
    Path("jam").touch()
    wait_for(lambda: list(Path().glob("stuck*")))
    return process


@pytest.mark.parametrize("cores", [1, 2])
def test_a_second_ctrl_c_names_the_stuck_step_and_saves_the_best_so_far(track, cores):
    track(STUCK)
    process = stuck_run(min(cores, os.cpu_count()))
    try:
        process.send_signal(signal.SIGINT)
        while "Ctrl-C again" not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    finally:
        process.kill()
    assert process.returncode == 130 and "at step 2 after reset(seed=" in out and "Traceback" not in err
    assert load("best.json").record["training"]["generations"] >= 1


def test_stuck_workers_end_with_their_parent(track):
    track(STUCK)
    process = stuck_run(min(2, os.cpu_count()))
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate()
    wait_for(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers))

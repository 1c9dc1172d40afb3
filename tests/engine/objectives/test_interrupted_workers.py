"""Ctrl-C while worker processes are in their environments."""

import importlib
import sys
from contextlib import closing
from pathlib import Path
from threading import Thread

import pytest
from helpers import rules_champion, wait_for

from memgp.engine.objectives import stepping
from memgp.tasks import make_task

# Seed 0 plays. Any other hangs, and the higher it is, the longer it takes to say so.
SOURCE = """
import pathlib, time


class Swamp:
    name = "swamp"

    def open(self):
        return self

    def reset(self, seed):
        try:
            if seed:
                pathlib.Path(f"stuck{seed}").touch()
                time.sleep(600)
        except KeyboardInterrupt:
            time.sleep(seed / 10)
            raise KeyboardInterrupt(f"At seed {seed}.") from None
        return [0.0] * 8

    def step(self, outputs):
        return [], 0.0, True

    def close(self):
        pass
"""


@pytest.fixture
def swamp(monkeypatch):
    Path("swamp.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(Path.cwd())
    yield importlib.import_module("swamp").Swamp()
    del sys.modules["swamp"]


@pytest.mark.parametrize("seeds", [(0, 1), (1, 3)], ids=["one is stuck", "both are stuck"])
@pytest.mark.parametrize("moment", ["start", "join"])
def test_each_stuck_worker_is_named_whenever_the_interrupt_comes(swamp, monkeypatch, moment, seeds):
    monkeypatch.setattr(stepping, "_SECONDS_BEFORE_WORKERS", 0)
    monkeypatch.setattr(stepping, "_SECONDS_TO_SAY_WHERE", 60)
    monkeypatch.setattr(stepping, "core_count", lambda: 2)
    program = rules_champion(make_task("parity-check"), "output = 0")._program
    stuck, started = [seed for seed in seeds if seed], []

    def interrupt():
        wait_for(lambda: all(Path(f"stuck{seed}").exists() for seed in stuck))
        raise KeyboardInterrupt

    class InterruptedThread(Thread):
        def start(self):
            super().start()
            started.append(self)
            if moment == "start" and len(started) == 2:
                interrupt()

        def join(self):
            interrupt()

    with closing(stepping.Players(swamp)) as players:
        players.play([(program, [0])])
        monkeypatch.setattr(stepping, "Thread", InterruptedThread)
        with pytest.raises(KeyboardInterrupt) as stop:
            players.play([(program, [seed]) for seed in seeds])
    assert str(stop.value) == " ".join(f"At seed {seed}." for seed in stuck)

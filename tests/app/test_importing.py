"""Importing with no task named, by the command and in the app."""

import asyncio
import time
from pathlib import Path

from memgp.app.tui.application import MemgpApp
from memgp.champions import Library, export, load
from memgp.tasks import Classification

EITHER_LEFT = "push = mul(mode, 9)\npop_head = 0.01\nno_op = value\n"
MIRROR = """
from memgp.tasks import Step, Task, option

class Mirror(Task):
    name = "mirror"
    inputs = ("light",)
    flipped: bool = option(False)

    def steps(self, rng):
        light = float(rng.integers(1, 9))
        yield Step((light,), answer=-light if self.flipped else light)
"""


def importing(memgp, text, *flags):
    Path("trees.txt").write_text(text)
    return memgp("import", "trees.txt", *flags)


def test_a_tie_is_named(memgp):
    said = importing(memgp, EITHER_LEFT).out
    assert "Task: recall, depth 4." in said
    assert "Success 100%" in said
    assert "tie with: recall, depth 4, left -1." in said
    assert "as well on recall, depth 4, left -1" in load("trees-1").record["note"]


def test_options_given_by_flags_are_kept(memgp):
    ran = importing(memgp, EITHER_LEFT, "--left", -1, "--depth", 6, "--json").json
    assert (ran["task"]["left"], ran["task"]["depth"], ran["success"], ran["ties"]) == (-1, 6, 100, [])
    assert "Nothing scores" in importing(memgp, EITHER_LEFT, "--reverse", "--fitness", "actions").out
    assert "no task has the options" in importing(memgp, EITHER_LEFT, "--left", 0, "--bits", 3).err


def test_a_named_task_keeps_its_defaults_and_assumptions_are_listed(memgp):
    ran = importing(memgp, "push = mul(mode, 9)\npop_tail = 0.01\nno_op = y", "--task", "recall", "--json").json
    assert (ran["count"], ran["chosen"], ran["task"]["reverse"], ran["scores"]) == (1, False, False, False)
    assert ran["assumptions"] == ["Assumed that y is the input value."]


def test_a_users_task_and_its_options_are_tried(memgp):
    Path("mirror.py").write_text(MIRROR)
    assert "fits no task" in importing(memgp, "neg(light)").err
    ran = importing(memgp, "neg(light)", "--task-file", "mirror.py", "--json").json
    assert (ran["task"], ran["success"]) == ({"name": "mirror", "flipped": True}, 100)


async def sees(app, *texts):
    deadline = time.monotonic() + 90
    while True:
        screen = "\n".join(strip.text for strip in app.screen._compositor.render_strips())
        if all(text in screen for text in texts):
            return
        assert time.monotonic() < deadline, screen
        await asyncio.sleep(0.02)


async def test_the_app_proposes_the_task_before_it_adds_anything():
    classifier = next(entry.champion for entry in Library().entries() if entry.champion.task.name == "classification")
    Path("t").write_text(export(classifier, "deap").replace("ARG0", "x"))
    app = MemgpApp()
    async with app.run_test(size=(80, 24), notifications=True) as pilot:
        await sees(app, "Settings")
        await pilot.press("2")
        await sees(app, "enter to inspect")
        await pilot.press("i")
        await sees(app, "best fit", "neat config")
        await pilot.press("t", "enter")
        await sees(app, "Task: classification, depth 4.", "Success 100%", "Assumed that x is the input signal.")
        assert all(entry.bundled for entry in Library().entries())
        await pilot.press("enter")
        await sees(app, "Imported 1 champion.")
    assert load("t-1").task == Classification()

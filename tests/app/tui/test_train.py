"""The Train screen as a user drives it."""

import psutil
import pytest
from piloting import SIZES, own_names, running

from memgp.app.tui.train.job import Snapshot
from memgp.champions import load


@pytest.mark.parametrize("size", SIZES)
async def test_a_new_user_trains_opens_simplifies_and_steps(size):
    async with running(size=size) as user:
        await user.press("enter", "down", "down", "enter", "s")
        await user.sees("Solved", "copy, length 10-20", "success 100%", "B best", "push =", "Press o")
        curve = user.app.screen.snapshot["curve"]
        assert curve[0][1] < curve[-1][1] == 100
        await user.press("o")
        await user.sees("✓ proven", "Original:", "s simplify")
        await user.press("s")
        await user.sees("Simplified:", "proven for every length")
        await user.press("w")
        await user.until(lambda: len(own_names()) == 2)
        assert load("copy-div-0-simplified").nodes < load("copy-div-0").nodes
        await user.press("space")
        await user.sees("step 1/40")
        await user.press("right", "right", "right", "left")
        first_word = load("copy-div-0").task.show_item(user.app.session.trace.episode.items[1])
        await user.sees(
            "step 3/40", "List memory (2)", f"head {first_word}", "← in", "wins", "Program state", "written"
        )
        await user.answer("g", step="22")
        await user.sees(f"out  {first_word} ✓")


async def test_a_bad_field_is_explained_and_starts_nothing():
    async with running() as user:
        await user.fill(depth="deep")
        await user.press("s")
        await user.sees("depth must be a whole")
        assert user.app.screen.worker is None


async def test_pause_stop_resume_a_killed_worker_and_quit_lose_nothing():
    async with running() as user:
        page = user.app.screen
        await user.fill(stop=False, generations="1000000")
        await user.press("s")
        await user.sees("Training")
        await user.press("p")
        await user.sees("Paused")
        paused_at = page.snapshot["generation"]
        await user.press("x")
        await user.sees("Stopped", "Saved as")
        assert load("recall-div-0").record["training"]["generations"] == paused_at

        for ending in ("kill", "quit"):
            await user.until(lambda: page.worker is None)
            await user.press("r")
            await user.sees("recall-trees-0")
            await user.press("enter")
            await user.sees("is at generation")
            await user.press("enter")
            await user.sees("Training")
            assert page.snapshot["generation"] > paused_at
            worker = psutil.Process(page.worker.pid)
            if ending == "kill":
                worker.kill()
                await user.sees("Failed", "killed")
        await user.press("ctrl+c")
    assert not worker.is_running()
    assert len(own_names()) == 2


@pytest.mark.parametrize("curve", [[[1, 0, 0, 0]], [[g, 100, 100, 100] for g in range(1, 300)]], ids=["one", "flat"])
async def test_any_curve_can_be_drawn(curve):
    async with running() as user:
        counts = {"generation": len(curve), "budget": 300, "evaluations": 9, "nodes": 1}
        user.app.screen.show(Snapshot(status="Training", curve=curve, formulas={"push": "x[i] [/b]"}, **counts))
        await user.sees("push = x[i] [/b]", "S success")

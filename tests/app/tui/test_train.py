"""The Train screen as a user drives it."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from piloting import SIZES, own_names, running

from memgp.app.tui.train import job
from memgp.app.tui.train.job import Snapshot
from memgp.app.tui.train.kinds import entry_of
from memgp.app.tui.train.progress import Progress
from memgp.app.worker import Inbox
from memgp.champions import load
from memgp.engine import Settings
from memgp.tasks import make_task


def field(user, name):
    return next(field for field in user.app.screen.query("Field") if field.key == name and field.parent.display)


def pretend_run(user, curve, champion):
    page, task = user.app.screen, champion.task
    page.progress = Progress(task, Settings().resolved(task), Path("none.json"))
    spent = Snapshot(generation=9, evaluations=900, seconds=1.0, environment_steps=0)
    page.show(spent | Snapshot(status="Paused", curve=curve, agent=champion.agent.to_data()))


async def test_a_new_user_trains_opens_simplifies_and_steps():
    async with running() as user:
        await user.press("enter", "down", "down", "enter")
        await user.sees("The task: copy", "length       10-20")
        await user.press("s")
        await user.sees("Solved", "copy, length 10-20", "Success 100% of 1,000", "B best", "push =", "Press o")
        curve = user.app.screen.progress.snapshot["curve"]
        assert curve[0][1] < curve[-1][1] == 100
        await user.press("o")
        await user.sees("✓ proven", "s simplify")
        await user.press("s")
        await user.sees("Simplified", "proven for every length")
        await user.press("w")
        await user.until(lambda: len(own_names()) == 2)
        assert load("copy-div-0-simplified").nodes < load("copy-div-0").nodes
        await user.press("space")
        await user.sees("step 1/40")


async def test_the_first_screen_explains_the_task_and_the_list_previews_the_others():
    async with running() as user:
        await user.sees("The task: recall", "A good agent", "push", "pop_head")
        await user.press("enter")
        await user.sees("classification", "duplicate-string")
        await user.press(*"bucket")
        await user.sees("The task: bucket-sort", "smallest first")
        await user.press("escape")
        await user.sees("The task: recall")
        assert user.app.screen.form.task_name == "recall"
        await user.pilot.resize_terminal(200, 55)
        await user.sees("All tasks", "image-recall", "pop_head")


async def test_the_form_shows_the_settings_that_the_method_reads():
    async with running(size=SIZES[1]) as user:
        await user.sees("memory       list", "generations  250", "mutation")
        await user.fill(task="reverse-string")
        await user.sees("memory       auto", "evaluations  2,000,000", "Trained up to length 40")
        assert field(user, "ops").display and not field(user, "mutation").display
        await user.fill(memory="stak")
        await user.sees("✗", "stack?", "Sample of reverse-string")
        await user.fill(task="recall")
        await user.sees("memory       list")
        await user.fill(memory="auto")
        await user.until(lambda: not field(user, "fitness").display)
        await user.fill(memory="list")
        await user.sees("fitness      actions")
        await user.fill(method="neat")
        await user.sees("passes", "neat config")
        assert not field(user, "memory").display


async def test_a_bad_field_is_explained_and_starts_nothing():
    async with running() as user:
        await user.fill(depth="deep")
        await user.press("s")
        await user.sees("depth must be a whole")
        assert user.app.screen.worker is None


async def test_a_team_chooses_its_memory_and_resumes_with_more_evaluations():
    async with running(size=SIZES[1]) as user:
        page = user.app.screen
        await user.fill(task="reverse-string")
        await user.sees("memory       auto")
        await user.fill(memory="stack", evaluations="3000", stop=False)
        await user.press("s")
        await user.sees(" evaluations · ", "Saved as", "Chose ", "output =")
        first = page.progress.best()
        assert set(first.agent.memory_kinds(first.task)) <= {"stack"}
        await user.until(lambda: page.worker is None)
        await user.press("r")
        await user.sees(
            "reverse-string-trees-0", f"generation {first.record['training']['generations']}", "in training"
        )
        await user.press("enter")
        await user.sees("Give the new total", "6000", "generations  no limit")
        await user.press("enter")
        await user.sees("Saved as")
        await user.until(lambda: page.worker is None and page.progress.settings.evaluations == 6000)
        assert 3000 < page.progress.best().record["training"]["evaluations"] <= 6000


async def test_pause_open_go_on_stop_resume_a_killed_worker_and_quit_lose_nothing():
    async with running() as user:
        page = user.app.screen
        await user.fill(stop=False, generations="1000000")
        await user.press("s")
        await user.sees("Training", "Best so far:", "push =", "/1,000,000", "░░")
        await user.press("s")
        await user.sees("A run is going")
        await user.press("p")
        await user.sees("Paused")
        opened_at = page.progress.snapshot["generation"]
        assert field(user, "seed").control.value == "0"
        await user.press("o")
        await user.sees(f"recall-generation-{opened_at}")
        assert user.app.session.champion.agent.to_data() == page.progress.snapshot["agent"]
        await user.press("1", "p")
        await user.until(lambda: page.progress.snapshot["generation"] > opened_at)
        await user.press("p")
        await user.sees("Paused")
        paused_at = page.progress.snapshot["generation"]
        await user.press("x")
        await user.sees("Stopped", "Saved as", "seed         1")
        assert load("recall-div-0").record["training"]["generations"] == paused_at

        for ending in ("kill", "quit"):
            await user.until(lambda: page.worker is None)
            await user.press("r")
            await user.sees("recall-trees-0")
            await user.press("enter")
            await user.sees("Give the new total")
            await user.press("enter")
            await user.sees("Training")
            assert page.progress.snapshot["generation"] > paused_at
            worker = psutil.Process(page.worker.pid)
            if ending == "kill":
                worker.kill()
                await user.sees("Failed", "killed")
        await user.press("ctrl+c")
    assert not worker.is_running()
    assert own_names() == ["recall-div-0"], "a resumed run replaces the champion that it saved before"


async def test_a_key_that_cannot_act_says_why_and_an_early_stop_is_at_once():
    async with running() as user:
        for key, reason in [("p", "No run is going"), ("o", "There is no agent yet"), ("x", "No run is going")]:
            await user.press(key)
            await user.sees(reason)
        user.app.screen.action_start()
        user.app.screen.action_stop()
        await user.sees("Stopped before the first")
        assert own_names() == []


async def test_the_help_follows_the_focus():
    async with running() as user:
        await user.sees("What the agent must learn")
        field(user, "seed").control.focus()
        await user.sees("Seed of the random draws")
        await user.press("tab", "tab")
        await user.sees("The most generations")
        user.app.screen.query("Button").first().focus()
        await user.sees("Start training")


@pytest.mark.parametrize("curve", [[[1, 0, 0, 0]], [[g, 100, 100, 100] for g in range(1, 300)]], ids=["one", "flat"])
async def test_any_curve_can_be_drawn(curve):
    async with running() as user:
        pretend_run(user, curve, load("thesis-4.1"))
        await user.sees("push =", "S success")


async def test_the_last_label_of_the_plot_is_whole():
    async with running() as user:
        pretend_run(user, [[g, 50, 40, 30] for g in (1, 1000, 2000)], load("thesis-4.1"))
        for width in (80, 120, 200):
            await user.pilot.resize_terminal(width, 30)
            await user.pilot.pause()
            await user.sees(" 2000")


def test_a_fast_search_sends_few_snapshots(monkeypatch, home):
    monkeypatch.setattr(job, "_SNAPSHOT_SECONDS", 1e6)
    settings = Settings(generations=20, stop=False).resolved(make_task("recall")).to_data()
    request = {"task": {"name": "recall"}, "settings": settings, "checkpoint": "run.json", "library": str(home)}
    generations = [news["generation"] for news in job.train_for_app(request, Inbox()) if "curve" in news]
    assert generations == [1, 20]


def test_the_first_screen_loads_no_heavy_library():
    script = """
import asyncio, sys
from memgp.app.tui.application import MemgpApp

async def main():
    async with MemgpApp().run_test() as pilot:
        await pilot.pause()
        assert pilot.app.screen.query("Sample")

asyncio.run(main())
print(sorted({"numba", "sympy", "pandas", "deap", "neat"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True).stdout == "[]\n"


async def test_a_series_is_shown_with_its_season_as_soon_as_its_file_is_named():
    Path("sales.csv").write_text("\n".join(["units", *(str(100 + at + at % 4 * 9) for at in range(40))]))
    async with running() as user:
        await user.fill(task="series")
        await user.sees("season")
        await user.fill(file="sales.csv", season="4")
        await user.sees("Season: 4 values", "Sample of series units")
        # A run shows, and resumes, under the entry that made its task.
        assert entry_of(user.app.screen.form.read()[0].name) == "series"
        await user.fill(season="[b]4")
        await user.sees("✗ season must be", "[b]4'")

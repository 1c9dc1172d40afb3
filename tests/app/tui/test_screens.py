"""The app as a user drives it. Assertions are on what is on the screen, and on the state behind it."""

import asyncio
import os
import random
import shutil
import time
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest
from helpers import ROOT, SAMPLES

from memgp.app.tui.application import MemgpApp
from memgp.app.tui.page import PAGES, Page
from memgp.app.tui.train.job import Snapshot
from memgp.champions import Library, load

SIZES = [(80, 24), (120, 40)]


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.pilot.pause(0)

    async def until(self, condition):
        deadline = time.monotonic() + int(os.environ.get("PATIENCE", 90))
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen() for text in texts))

    async def fill(self, **values):
        fields = {field.key: field for field in self.app.screen.query("Field") if field.parent.display}
        for name, value in values.items():
            fields[name].control.value = value
        await self.pilot.pause(0)

    async def answer(self, key, **values):
        await self.press(key)
        await self.sees("escape: cancel")
        await self.fill(**values)
        await self.press("enter")


@asynccontextmanager
async def running(champion=None, size=SIZES[0], **options):
    app = MemgpApp(load(champion).with_options(**options) if champion else None)
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.sees("step 1/" if champion else "Settings")
        yield user


def own_names():
    return [entry.name for entry in Library().entries() if not entry.bundled]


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


async def test_every_screen_draws_without_colour_and_its_footer_fits(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running("classification-noise") as user:
        for keys, text in [("1", "Best so far"), ("2", "? unknown"), ("3s", "w save"), ("4", "wins"), ("5", "Press n")]:
            await user.press(*keys)
            await user.sees(text, "? help q quit")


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


async def test_the_library_filters_sorts_renames_deletes_and_opens(home):
    Library().add(load("thesis-4.7"), "[b]名 mine")
    (home / "broken.json").write_text("{")
    shutil.copy(SAMPLES / "champion-1-minimal.json", home / "unverified.json")
    async with running() as user:
        await user.press("2")
        await user.sees("[b]名 mine", "does not open", "✗ fails")
        page = user.app.screen
        await user.until(lambda: "proven" in str(page.query_one("DataTable").get_row_at(2)))
        await user.press("t", "t", "t", "t", "T")
        assert page.shown[0].champion.nodes == 103
        await user.press("slash", *"mine", "enter")
        assert [entry.name for entry in page.shown] == ["[b]名 mine"]
        await user.answer("r", name="mine too")
        await user.sees("mine too")
        for reply, left in (("n", 3), ("y", 2)):
            await user.press("d")
            await user.sees("for good?")
            await user.press(reply)
            await user.until(lambda left=left: len(own_names()) == left and user.app.screen is page)
        Path("trees.txt").write_text("push = ARG0")
        await user.press("escape")
        await user.answer("i", file="trees.txt", options="depth=7")
        await user.sees("Import 1 champion")
        await user.press("y")
        await user.until(lambda: "trees-1" in own_names())
        await user.answer("o", file="nowhere.json")
        await user.sees("no such file")
        await user.fill(file=str(SAMPLES / "champion-1-neat.json"))
        await user.press("enter")
        await user.sees("champion-1-neat", "✗ fails")
        await user.press("v")
        await user.sees("next_state", "carries a value")


@pytest.mark.parametrize("size", SIZES)
async def test_one_key_opens_the_counterexample_at_the_failing_step(size):
    async with running("copy-overflow", size) as user:
        await user.press("3")
        await user.sees("First fails at length 1,024")
        await user.press("v", "v")
        await user.sees("success  100")
        await user.press("c")
        await user.sees("step 2,050/2,050", "✗ the state overflowed", "nan")


async def test_find_a_failure_mend_the_tree_compare_undo_and_save():
    async with running("classification-lost-tie") as user:
        session = user.app.session
        await user.press("f")
        await user.sees("✗ 1 mistake", "outbid")
        assert session.trace.wrong[session.step]
        await user.press("c")
        await user.sees("lost a tie")
        await user.answer("e", pop_head="signal +")
        await user.sees("pop_head: column")
        await user.fill(push="signal * signal", pop_head="-2 * signal * head", no_op="0.5", pop_tail="")
        await user.press("enter")
        await user.sees("Success 100%, 35.2% before", "✓ so far")
        mistake = session.step
        await user.press("home")
        await user.answer("v")
        await user.sees("rival", "The two part")
        await user.press("d")
        assert session.step == mistake
        await user.answer("w", name="mended")
        await user.until(lambda: own_names() == ["mended"])
        await user.answer("e", no_op="3")
        await user.sees("mended-edited")
        await user.press("u", "u")
        await user.sees("Success 35.2%")
        await user.answer("e", no_op="7")
        await user.until(lambda: session.unsaved)
        await user.press("q")
    assert load("mended").test().success == 100
    assert load("classification-lost-tie-edited").formulas()["no_op"] == "7"


async def test_breakpoints_own_sequences_options_play_and_export():
    async with running("thesis-4.1") as user:
        session = user.app.session
        await user.answer("t", sequence="R2 L4 L2 R4")
        await user.sees("your sequence", "step 1/20", "Maze")
        await user.answer("b", when="size > 3, pop_head")
        visited = []
        for key in "rrrR":
            await user.press(key)
            visited.append(session.step)
        assert visited == [3, 4, 5, 4]
        await user.answer("b", when="pop_head")
        await user.press("plus", "plus", "space")
        await user.until(lambda: not user.app.screen.playing)
        assert session.step == 6
        await user.answer("x", file="trace")
        await user.until(Path("trace.csv").exists)
        await user.answer("o", depth="600", seed="4")
        await user.sees("depth 600")
        await user.press("end")
        await user.sees(f"step {len(session.trace):,}/", "goal", "✓ so far")
        assert len(session.trace) > 10_000


async def test_a_linear_program_goes_one_instruction_at_a_time():
    async with running("parity-example") as user:
        await user.sees("Instructions", "R3")
        await user.press(*["down"] * (user.app.session.champion.nodes + 2))
        assert (user.app.session.step, user.app.session.line) == (1, 1)
    async with running("sunspots-example") as user:
        await user.press("3")
        await user.sees("T truth", "AR(9)", "1956-79")


async def test_a_study_fills_its_grid_and_leads_to_its_failed_champions():
    Path("plan.toml").write_text('task = "classification"\nruns = 4\ngenerations = 6\nsearch = ["tuned", "paper"]')
    async with running() as user:
        await user.press("5")
        await user.sees("Press n")
        await user.answer("n", plan="plan.toml")
        await user.sees("8/8 runs · done", "A trees div tuned", "B trees div paper")
        await user.press("enter")
        await user.sees("failed ones are first")
        await user.press("enter")
        await user.sees("✗ fails")


async def test_a_narrow_grid_tells_its_cells_apart():
    Path("plan.toml").write_text(
        'task = "classification"\nnoise = [0.5, 0.125]\nruns = 1\ngenerations = 1\nsearch = "as-published"'
    )
    async with running() as user:
        await user.press("5")
        await user.sees("Press n")
        await user.answer("n", plan="plan.toml")
        await user.sees("2/2 runs · done", "noise 0.5", "noise 0.125", "✓/?/✗")


async def test_every_key_is_in_the_help_and_in_the_manual():
    manual = (ROOT / "docs/keys.md").read_text()
    async with running("thesis-4.5", (120, 60)) as user:
        for number, name in enumerate(PAGES, 1):
            await user.press(str(number))
            await user.until(lambda name=name: getattr(user.app.screen, "PAGE", "") == name)
            meanings = [binding.tooltip for binding in user.app.screen.key_bindings()]
            await user.press("question_mark")
            await user.sees(*meanings)
            await user.press("escape")
            assert [meaning for meaning in meanings if meaning not in manual] == []


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 2))))
async def test_random_keys_clicks_and_resizes_never_crash_the_app(seed):
    rng = random.Random(seed)
    keys = [*"2334444abcdDefgimMnNoOrRstTuvVwxyz?/+-[0 ", *["escape", "enter"] * 6, "1", "5"]
    keys += ["left", "right", "up", "down", "home", "end", "pageup", "pagedown", "tab", "backspace", "ctrl+p"]
    names = [entry.name for entry in Library().entries()]
    async with running(names[0]) as user:
        for press in range(int(os.environ.get("PRESSES", 150))):
            if press % 50 == 0 and isinstance(user.app.screen, Page):
                await user.app.open(load(rng.choice(names)), rng.choice(["inspect", "step"]))
            if (luck := rng.random()) < 0.02:
                await user.pilot.resize_terminal(rng.randint(20, 140), rng.randint(6, 50))
            elif luck < 0.06:
                await user.pilot.click(
                    offset=(rng.randrange(user.app.size.width), rng.randrange(user.app.size.height - 1))
                )
            elif (key := rng.choice(keys)) != "enter" or "CommandPalette" not in type(user.app.screen).__name__:
                await user.press("space" if key == " " else key)
        assert user.app.is_running

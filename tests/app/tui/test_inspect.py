"""The Inspect screen."""

from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from helpers import SAMPLES
from piloting import SIZES, User, own_names, running

from memgp.app.tui.application import MemgpApp
from memgp.champions import load
from memgp.champions.champion import champion_text, parse_champion
from memgp.champions.success import stored_success


@pytest.mark.parametrize("size", SIZES)
async def test_one_key_opens_the_counterexample_at_the_failing_step(size):
    async with running("copy-overflow", size) as user:
        await user.press("3")
        await user.sees("First fails at length 1,024")
        await user.press("v", "v")
        await user.sees("10*", "20*", "2000", " 0%")
        await user.press("c")
        await user.sees("step 2,050/2,050", "✗ the state overflowed", "nan")


@asynccontextmanager
async def inspecting(champion, size=SIZES[0]):
    app = MemgpApp()
    async with app.run_test(size=size, notifications=True) as pilot:
        await app.open(load(champion) if isinstance(champion, str) else champion)
        user = User(pilot)
        await user.sees("· impact")
        yield user


async def steps_to(user, key):
    await user.press(key)
    await user.until(lambda: user.app.current_mode == "step")
    return user.app.session


def line_with(user, text):
    return next(line for line in user.screen().splitlines() if text in line)


async def test_policy_leads_with_the_commonest_cause_and_opens_a_wrong_rule_in_the_stepper():
    async with inspecting("classification-lost-tie") as user:
        await user.press("v")
        await user.sees("Commonest cause, in 326 of 1,000 episodes: lost tie", "✗ push")
        assert "✗ 326" in line_with(user, "→ push")
        assert "✗" not in line_with(user, "→ pop_head")
        await user.press("down", "down", "down")
        await user.sees("✗ no_op")
        session = await steps_to(user, "enter")
        assert (session.step, session.trace[session.step].action) == (session.trace.mistakes[0], "no_op")


async def test_a_choosing_team_shows_its_memories_its_lengths_and_the_step_that_lost_an_item():
    async with inspecting(load("duplicate-short-queue").with_options(length="41-49")) as user:
        await user.sees("It chose a queue of capacity 48", "push = 1;  pop = ask", "lost an item at step 49")
        await user.answer("x", file="short")
        await user.until(Path("short.py").exists)
        await user.press("v", "v")
        await user.sees("41*", "49*", "41-49: 8")
        await user.press("V")
        await user.sees("full memory", "a push loses an item", "step 49 · enter")
        assert (await steps_to(user, "enter")).step == 48


async def test_many_states_are_a_note_and_the_counterexample_marks_its_rule():
    async with inspecting("copy-overflow", (200, 55)) as user:
        await user.sees("At work on episode 1", "state'")
        await user.press("v")
        await user.sees("Cause in the counterexample: overflow", "The counterexample, step 2,050")
        assert "→" not in line_with(user, "too many to draw")
        assert line_with(user, "→ no_op").index("→") > 100
        session = await steps_to(user, "enter")
        assert (session.label, session.step) == ("counterexample", 2049)


def parity_with_a_wrong_instruction():
    text = champion_text(load("parity-example")).replace("R2 - ", "R2 + ")
    return parse_champion(text, "wrong")


@pytest.mark.parametrize(
    "champion", [load(SAMPLES / "champion-1-neat.json"), parity_with_a_wrong_instruction()], ids=["neat", "linear"]
)
async def test_networks_and_linear_programs_have_their_wrong_rules_marked(champion):
    async with inspecting(champion) as user:
        await user.press("V", "V", "V", "V")
        await user.sees("✗ Commonest cause", "failures", "enter opens")
        session = await steps_to(user, "enter")
        assert session.step == session.trace.mistakes[0]


async def test_the_stepper_shows_the_simplified_champion_which_is_saved_once_with_its_figure():
    async with inspecting("classification-lost-tie") as user:
        original = user.app.session.champion
        await user.press("s")
        await user.sees("Press w to")
        assert (await steps_to(user, "space")).trace.program != original.trace().program
        await user.press("3", "w")
        await user.sees("Saved as")
        assert "Press w" not in user.screen()
        await user.press("w")
        await user.sees("saved already")
        (name,) = own_names()
        assert stored_success(load(name)) == original.test()
        await user.press("u")
        await user.sees("Press s to simplify")
        assert user.app.session.champion.agent == original.agent


async def test_a_key_with_nothing_to_do_says_why():
    async with running() as user:
        await user.press("f3", "s")
        await user.sees("Open a champion first")
        await user.app.open(load("thesis-4.3"))
        user.app.screen.on_screen_resume()
        for keys, text in [
            ("w", "Nothing is simplified"),
            ("u", "no edit to undo"),
            ("O", "Nothing is simplified"),
            ("f", "No failure to show"),
            ("c", "No counterexample"),
            ("V", "0 of 1,000 episodes fail"),
            ("enter", "no row to open"),
        ]:
            await user.press(keys)
            await user.sees(text)

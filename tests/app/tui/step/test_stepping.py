"""The Step screen as a user drives it."""

from pathlib import Path

import pytest
from piloting import own_names, running

from memgp.app.tui.step import why
from memgp.app.tui.step.session import Session
from memgp.app.tui.step.timeline import short
from memgp.champions import load


async def test_find_a_failure_mend_the_tree_compare_undo_and_save():
    async with running("classification-lost-tie") as user:
        session = user.app.session
        await user.press("f")
        await user.sees("✗ 1 mistake", "where pop_head was wanted")
        assert session.trace.wrong[session.step]
        await user.press("c")
        await user.sees("lost a tie")
        await user.answer("e", pop_head="signal +")
        await user.sees("pop_head: column")
        await user.fill(push="signal * signal", pop_head="-2 * signal * head", no_op="0.5", pop_tail="")
        await user.press("enter")
        await user.sees("Success 100% of 1,000 episodes, 35.2% before", "✓ all right")
        mistake = session.step
        await user.press("home")
        await user.answer("v")
        await user.sees("rival", "The two part")
        await user.press("d")
        assert session.step == mistake
        await user.answer("w", name="mended")
        await user.until(lambda: own_names() == ["mended"])
        await user.sees("before (u undo)")
        await user.answer("e", no_op="3")
        await user.sees("mended-edited")
        await user.press("u", "u")
        await user.pilot.resize_terminal(120, 40)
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
        await user.sees(f"step {len(session.trace):,}/", "goal", "✓ all right")
        assert len(session.trace) > 10_000


async def test_a_linear_program_goes_one_instruction_at_a_time():
    async with running("parity-example") as user:
        await user.sees("Instructions", "R3")
        await user.press(*["down"] * (user.app.session.champion.nodes + 2))
        assert (user.app.session.step, user.app.session.line) == (1, 1)
    async with running("sunspots-example") as user:
        await user.press("3")
        await user.sees("T truth", "AR(9)", "1956-79")


async def test_drawing_only_what_changed_leaves_the_screen_as_drawing_all_would():
    async with running("duplicate-queue", (120, 40), length=5) as user:
        await user.sees("proven")
        await user.press(*["right"] * 6)
        await user.sees("step 7/")
        await user.pilot.pause()
        drawn = user.screen()
        for widget in user.app.screen.query("*"):
            widget.refresh()
        await user.pilot.pause()
        assert user.screen() == drawn


@pytest.mark.parametrize(
    ("value", "text"), [(0.0013, ".001"), (9e-9, "9e-9"), (-0.0013, "-.001"), (0.25, ".25"), (8.9e307, "9e307")]
)
def test_a_short_number_keeps_a_digit_where_one_fits(value, text):
    assert short(value) == text


def test_a_forecast_within_its_tolerance_is_called_near_and_not_right():
    session = Session(load("sunspots-example"))
    first_row = next(why._rows(session, 10, 80, 10))
    assert first_row[1][0] == "It gave 6.708, which is near enough to 0."

"""Stepping through a program of rules."""

import re
from pathlib import Path

import pytest
from piloting import own_names, running

from memgp.champions import Library, load


def line_of(user, text):
    return next(line for line in user.screen().splitlines() if text in line)


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_a_sum_is_stepped_by_rule_both_ways(size):
    async with running("sums", size) as user:
        await user.answer("t", sequence="3+4*2-1")
        await user.press("right", "right", "right")
        await user.sees("step 4/8")
        assert "✓ 3" in line_of(user, "on *") and "✓" not in line_of(user, "on + -")
        await user.press("down", "down", "down")
        await user.sees("rule 3/5", "2 - 3 = -1", "stored as 4", "from rule 2 on step 3")
        await user.press("up", "up", "up", "up")
        await user.sees("step 3/8")


async def test_a_rule_takes_a_breakpoint_and_is_switched_off_with_the_effect_shown():
    async with running("sums", (120, 40), length=9) as user:
        await user.answer("t", sequence="3+4*2-1")
        await user.press("down", "down", "down", "B", "r")
        await user.sees("step 4/8, rule 3/5", "●▶✓ 3")
        await user.press("s")
        await user.sees("100% before")
        assert line_of(user, "on *").rstrip(" │").split("│")[1].rstrip().endswith("off")
        await user.press("s")
        await user.sees("Success 100%")


async def test_a_fault_is_found_blamed_and_mended_in_place():
    async with running("brackets-slip", (120, 40), length=12) as user:
        await user.answer("t", sequence="()]")
        await user.press("m")
        await user.sees("It gave 1, where 0 was wanted")
        await user.press("home", "down", "down", "down", "e")
        user.app.screen.query_one("Input").value = "on ] if opened.pop() != '[': fine = 0"
        await user.press("enter")
        await user.sees("Success 100%", "before")
        assert user.app.session.champion.agent.rules == load("brackets").agent.rules
        await user.press("q")
    assert own_names() == ["brackets-slip-edited"]


async def test_blame_goes_to_the_rule_that_wrote_the_value():
    async with running("brackets", (120, 40), length=4) as user:
        await user.answer("t", sequence="(]()")
        await user.press("end", "tab", "tab", "enter")
        await user.until(lambda: re.search(r"step 2/5, rule 3/4", user.screen()))


async def test_a_long_task_opens_small_and_f_goes_to_the_shortest_failure():
    async with running("duplicate-short-queue") as user:
        await user.sees("a short episode", "step 1/21")
        await user.press("f")
        await user.sees("step 51/147")


async def test_a_transition_of_the_automaton_opens_in_the_stepper():
    async with running("sums", (120, 40), length=9) as user:
        await user.press("3", "V")
        await user.sees("minimal automaton has 50 states")
        await user.press("down", "down", "enter")
        await user.sees("s0 on 2", "step 1/")


async def test_two_marked_champions_open_at_their_first_difference():
    for name in ("brackets", "brackets-slip"):
        Library().add(load(name).with_options(length=8), f"my-{name}")
    async with running(size=(200, 55)) as user:
        await user.press("2")
        await user.sees("my-brackets-slip", "enter to inspect")
        await user.press("space", "space", "c")
        await user.sees("where they first differ", "Program of my-brackets-slip")
        ours, theirs = (run.trace.answers[user.app.session.step] for run in user.app.session.runs)
        assert ours != theirs


async def test_all_the_rules_are_edited_as_one_text_and_a_draft_is_kept():
    async with running("brackets-slip", (120, 40), length=12) as user:
        await user.press("E")
        await user.sees("Edit the rules")
        user.app.screen.query_one("TextArea").text = "output = 'nothing'"
        await user.press("ctrl+s")
        await user.sees("✗ line 1", "nothing")
        await user.press("escape", "E")
        await user.sees("This is the text that you left", "output = 'nothing'")
        user.app.screen.query_one("TextArea").text = load("brackets").agent.text
        await user.press("ctrl+s")
        await user.sees("Success 100%", "before")
        assert user.app.session.champion.agent.rules == load("brackets").agent.rules


async def test_a_click_goes_to_a_rule_and_to_another_page():
    async with running("sums", (120, 40), length=9) as user:
        await user.click("on *")
        await user.sees("rule 3/5")
        await user.click("Studies")
        await user.sees("A study runs a grid")


async def test_a_rival_is_picked_from_the_files():
    Path("kept").mkdir()
    load("brackets").save("kept/right.json")
    async with running("brackets-slip", (120, 40), length=12) as user:
        await user.press("v")
        await user.sees("Another file ...")
        await user.press("end", "enter")
        await user.sees("A champion's path")
        await user.press("down")
        await user.sees("Pick a file")
        await user.press("k", "tab", "down", "up", "enter")
        await user.sees("kept/right.json")
        await user.press("enter")
        await user.until(lambda: user.app.session.rival)
        assert user.app.session.rival.agent == load("brackets").agent


async def test_a_narrow_picture_says_whole_where_the_brackets_broke():
    async with running("brackets-slip", (80, 24)) as user:
        await user.press("f")
        await user.sees("broken  by ] at 1")

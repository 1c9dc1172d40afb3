"""The app as a user drives it. Assertions are on what is on the screen, and on the state behind it."""

import os
import random
from types import SimpleNamespace

import pytest
from helpers import ROOT
from piloting import running
from textual.geometry import Size

from memgp.app.tui.page import PAGES, Page, key
from memgp.app.tui.widgets.dialogs import Ask, Reader, key_table
from memgp.champions import Library, load


async def test_every_screen_draws_without_colour_and_its_footer_fits(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running("classification-noise") as user:
        for keys, text in [("1", "Settings"), ("2", "✗ fails"), ("3s", "w save"), ("4", "wins"), ("5", "Press n")]:
            await user.press(*keys)
            await user.sees(text, "? help q quit")


async def test_every_key_is_in_the_help_and_in_the_manual():
    manual = (ROOT / "docs/keys.md").read_text()
    async with running("thesis-4.5", (120, 70)) as user:
        for number, name in enumerate(PAGES, 1):
            await user.press(str(number))
            await user.until(lambda name=name: getattr(user.app.screen, "PAGE", "") == name)
            meanings = [binding.tooltip for binding in user.app.screen.key_bindings()]
            await user.press("question_mark")
            await user.sees(*meanings)
            await user.press("escape")
            assert [meaning for meaning in meanings if meaning not in manual] == []


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 1))))
async def test_random_keys_clicks_and_resizes_never_crash_the_app(seed):
    rng = random.Random(seed)
    keys = [*"2334444abcdDefgimMnNoOrRstTuvVwxyz?/+-[0 ", *["escape", "enter"] * 6, "1", "5"]
    keys += ["left", "right", "up", "down", "home", "end", "pageup", "pagedown", "tab", "backspace", "ctrl+p"]
    names = [entry.name for entry in Library().entries()]
    async with running(names[0]) as user:
        for press in range(int(os.environ.get("PRESSES", 75))):
            if press % 25 == 0 and isinstance(user.app.screen, Page):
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


def test_a_long_meaning_in_the_help_leaves_the_column_of_keys_clear():
    app = SimpleNamespace(size=Size(80, 24))
    first, *others = key_table(app, [key("w", "", "Go to the step " * 8, display="w")]).splitlines()
    assert others and all(line.startswith(" " * first.index("Go")) for line in others)


def test_a_dialog_is_wider_than_usual_only_for_a_text_that_needs_it():
    assert not Reader("Help", "word " * 30).has_class("roomy")
    assert Ask("Edit", "", {"push": ""}, str, {"push": "x" * 150}).has_class("roomy")

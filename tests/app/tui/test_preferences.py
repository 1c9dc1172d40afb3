"""What the app remembers, and the palette's names."""

import json
import threading

import pytest
from piloting import running

from memgp.app.tui.preferences import Preferences, read_preferences
from memgp.champions import Library, load


def write_preferences(home, content):
    (home / "app").mkdir(parents=True)
    (home / "app" / "preferences.json").write_bytes(content)


async def test_the_theme_and_the_form_are_remembered_until_reset(monkeypatch):
    monkeypatch.delenv("TEXTUAL_THEME", raising=False)
    async with running() as user:
        user.app.theme = "textual-light"
        await user.fill(task="copy")
        await user.sees("length       10-20")
        await user.fill(length="7", memory="queue", seed="42", stop=False)
        await user.press("q")
    async with running() as user:
        await user.sees("The task: copy", "length       7", "memory       queue", "seed         42")
        assert user.app.theme == "textual-light"
        assert user.app.screen.form.read()[1].stop is False
        await user.press("d")
        await user.sees("length       10-20", "memory       list", "seed         0")
        assert user.app.screen.form.read()[1].stop is True


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"\xff\xfe", b"[]", b'{"train": 3}', b'{"format": 9, "theme": "nord"}', b"[" * 100_000],
    ids=range(7),
)
def test_a_damaged_file_means_the_defaults(home, content):
    write_preferences(home, content)
    assert read_preferences(home) == Preferences()


@pytest.mark.parametrize("task", ["gone", "recall"])
async def test_outdated_choices_are_dropped_one_by_one(home, task):
    options = {"recall": {"depth": "9", "fitness": "gone", "gone": "1", "corridor": True}}
    train = {"task": task, "options": options, "settings": {"method": "gone", "seed": "-1", "stop": "x", "gone": ""}}
    write_preferences(home, json.dumps({"format": 1, "theme": "gone", "train": train}).encode())
    async with running() as user:
        await user.sees("The task: recall", "depth        9", "corridor     10-20", "trees", "seed         0")


async def test_a_remembered_fault_is_shown_beside_the_sample(home):
    write_preferences(home, b'{"train": {"task": "copy", "settings": {"memory": "gone"}}}')
    async with running() as user:
        await user.sees("unknown memory 'gone'", "Sample of copy")


async def pick(user, words, entry):
    await user.press("ctrl+p", *words)
    await user.sees(entry)
    await user.press("enter")


async def test_the_palette_opens_champions_and_tasks_by_name():
    Library().add(load("thesis-4.1"), "[b]mine")
    async with running() as user:
        await pick(user, "mine", "Open [b]mine")
        await user.until(lambda: user.app.current_mode == "inspect")
        await user.sees("[b]mine")
        await pick(user, "overflow", "Open copy-overflow")
        await user.sees("First fails at length 1,024")
        await pick(user, "odds", "Train odds-first")
        await user.sees("The task: odds-first", "memory       auto")


async def test_the_palette_finds_what_was_typed_while_it_read_the_library(monkeypatch):
    typed, entries = threading.Event(), Library.entries

    def slow_entries(library):
        typed.wait()
        return entries(library)

    monkeypatch.setattr(Library, "entries", slow_entries)
    async with running() as user:
        await user.pilot.press("ctrl+p", *"overflow")
        await user.sees("overflow")
        typed.set()
        await user.sees("Open copy-overflow")


async def test_a_page_takes_up_a_theme_that_was_chosen_on_another():
    async with running() as user:
        bar = user.app.screen.query_one("#pages")
        for theme in ("textual-light", "textual-dark"):
            before = bar.styles.background
            await user.press("5")
            await user.sees("Press n")
            user.app.theme = theme
            await user.pilot.pause()
            await user.press("1")
            await user.until(lambda before=before: bar.styles.background != before)

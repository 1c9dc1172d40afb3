"""Keys that come in one burst do what they do when typed slowly."""

import asyncio
import os
import random

import pytest
from piloting import own_names, running, until_the_app_rests

from memgp.champions import Library, load

# No space: it plays the episode, whose place then depends on the clock.
PHRASES = [
    *("1", "2", "3", "4", "enter", "escape", "escape", "escape", "tab", "shift+tab", "down", "up", "right", "left"),
    *("backspace", "d", "y", "u", "t", "n", "f", "7", "question_mark", "2 down enter", "2 s", "2 slash r e c enter"),
    *("2 r a b enter", "4 g 1 2 enter", "o ctrl+u 3 enter", "4 v enter", "1 enter r e v enter"),
]


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A busy machine must not change what these tests see."""
    monkeypatch.setattr("memgp.app.tui.type_ahead.PATIENCE_SECONDS", 90)


@pytest.fixture
def started(monkeypatch):
    """The tasks on which Train was started. None is trained."""
    tasks = []
    monkeypatch.setattr("memgp.app.tui.train.screen.TrainPage._launch", lambda _, runs, __: tasks.append(runs[0].task))
    return tasks


async def test_a_task_is_chosen_from_the_list_and_trained(started):
    async with running() as user:
        await user.burst("enter", *"copy", "enter", "s")
        assert [task.name for task in started] == ["copy"]


async def test_a_champion_is_renamed():
    Library().add(load("thesis-4.5"))
    async with running() as user:
        await user.burst("2", "r", *"ready", "enter")
        assert own_names() == ["ready"]
        assert not user.app.screen.is_modal


async def test_a_step_is_gone_to():
    async with running("copy-example") as user:
        await user.burst("g", "2", "1", "enter")
        assert (user.app.current_mode, user.app.session.step) == ("step", 20)


async def test_the_palette_opens_what_was_typed():
    async with running() as user:
        await user.burst("ctrl+p", *"overflow", "enter", "4")
        assert (user.app.current_mode, user.app.session.champion.name) == ("step", "copy-overflow")


async def test_a_second_escape_closes_nothing_more():
    async with running("thesis-4.5") as user:
        await user.burst("g", "escape", "escape", "right")
        assert (user.app.screen.is_modal, user.app.session.step) == (False, 1)


async def test_a_job_that_does_not_end_lets_the_keys_go(monkeypatch):
    monkeypatch.setattr("memgp.app.tui.champions.screen.in_thread", lambda *_: asyncio.Future())
    monkeypatch.setattr("memgp.app.tui.type_ahead.PATIENCE_SECONDS", 0.2)
    async with running() as user:
        await user.burst("2", "down", "3")
        await user.until(lambda: user.app.current_mode == "inspect")


async def test_keys_in_a_burst_keep_their_order():
    async with running("thesis-4.5") as user:
        await user.press("o")
        await user.sees("Task options")
        await user.burst("ctrl+u", "7", "9", "backspace", "shift+tab", "shift+tab", "shift+tab", "ctrl+u", "3", "enter")
        await user.sees("length 7")
        assert user.app.session.seed == 3
        await user.until(lambda: all(worker.is_finished for worker in user.app.workers))


async def test_a_burst_after_a_tab_goes_into_the_next_field_of_train():
    async with running() as user:
        await user.until(lambda: user.app.focused)
        await user.burst("tab", "tab", "tab", "shift+tab", "ctrl+e", "ctrl+u", "3", "0")
        await user.sees("depth        30")
        assert user.app.current_mode == "train"


async def test_a_burst_after_a_slash_goes_into_the_filter():
    async with running() as user:
        await user.press("2")
        await user.sees("copy-example")
        await user.burst("slash", *"recall")
        await user.press("slash")
        await user.until(lambda: user.app.screen.query("Input").first().value == "recall/")
        assert not user.app.screen.is_modal


def state_of(app):
    screen, session = app.screen, app.session
    return {
        "screens": [type(each).__name__ for each in app.screen_stack],
        "focus": screen.focus_chain.index(app.focused) if app.focused in screen.focus_chain else None,
        "fields": [field.value for field in screen.query("Input, Select, Checkbox")],
        "rows": [table.cursor_row for table in screen.query("LibraryTable")],
        "open": session and (session.champion.name, session.champion.task, session.index, session.step),
        "library": own_names(),
    }


async def slowly(user, keys):
    for key in keys:
        await user.burst(key)
        await asyncio.sleep(0.02)
        await until_the_app_rests()


async def at_once(user, keys):
    await user.burst(*keys)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 1))))
async def test_random_keys_end_the_same_slowly_and_in_one_burst(seed, started, tmp_path, monkeypatch):
    keys = " ".join(random.Random(seed).choices(PHRASES, k=14)).split()
    ends = []
    for send in (slowly, at_once):
        monkeypatch.setenv("MEMGP_HOME", str(tmp_path / send.__name__))
        Library().add(load("thesis-4.5"))
        started.clear()
        async with running("copy-example") as user:
            await send(user, keys)
            ends.append(state_of(user.app) | {"started": list(started)})
    assert ends[0] == ends[1], keys

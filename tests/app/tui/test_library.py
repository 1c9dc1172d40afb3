"""The Champions screen, as a user drives it."""

import shutil
from pathlib import Path

import pytest
from helpers import SAMPLES
from hypothesis import given
from hypothesis import strategies as st
from piloting import own_names, running
from rich.cells import cell_len

from memgp.app.tui.champions.names import shortened
from memgp.champions import Library, load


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
        assert page.table.shown[0].entry.champion.nodes == 103
        await user.press("slash", *"mine", "enter")
        assert [row.entry.name for row in page.table.shown] == ["[b]名 mine"]
        await user.answer("r", name="mine too")
        await user.sees("mine too")
        for reply, left in (("n", 3), ("y", 2)):
            await user.press("d")
            await user.sees("Delete 1 champion")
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


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_the_chosen_champion_has_a_preview(size):
    champion = load("duplicate-queue")
    async with running(size=size) as user:
        await user.press("2")
        await user.sees("enter to inspect")
        if size[0] == 200:
            assert max(len(line.rstrip()) for line in user.screen().splitlines()[3:20]) > 190
        await user.press("slash", *"duplicate-queue", "enter")
        await user.sees("1 of", "Chose a queue", champion.formulas()["queue.item"], "success 100% of")
        await user.sees("duplicate-queue · duplicate-string", "episodes")


async def test_several_are_deleted_at_once_and_put_back():
    for name in ("run-10", "run-2", "run-3", "keep"):
        Library().add(load("copy-example"), name)
    async with running() as user:
        await user.press("2")
        await user.sees("run-10", "enter to inspect")
        await user.press("down", "space", "space")
        await user.sees("● run-2", "● run-3", "2 marked")
        await user.press("d")
        await user.sees("Delete 2 champions")
        await user.press("y")
        await user.sees("Deleted run-3, run-2", "enter to inspect")
        await user.press("a", "d")
        await user.sees("Delete 2 champions")
        await user.press("y")
        await user.until(lambda: own_names() == [])
    async with running() as user:
        await user.press("2", "u")
        await user.sees("Put back keep, run-10")
        await user.press("u")
        await user.sees("Put back run-")
        assert len(own_names()) == 4


async def test_an_import_shows_what_it_adds_and_skips_what_is_there():
    Path("first.txt").write_text("push = ARG0")
    Path("both.txt").write_text("push = ARG0\n\npush = ARG1")
    async with running() as user:
        await user.press("2")
        await user.answer("i", file="first.txt", task="recall")
        await user.sees("first-1, 1 node", "Ticked: first-1")
        await user.press("y")
        await user.sees("Imported 1 champion.")
        await user.answer("i", file="both.txt")
        await user.sees("Ticked: both-2.", "both-1 is there already, as first-1")
        await user.press("y")
        await user.sees("and skipped 1", "both-2 · recall")
        await user.answer("i", file="both.txt")
        await user.sees("Nothing to import")
    assert own_names() == ["both-2", "first-1"]


async def test_no_key_is_silent():
    async with running() as user:
        await user.press("2")
        await user.sees("enter to inspect")
        for key, reply in [("escape", "no filter"), ("u", "no deletion"), ("d", "comes with"), ("a", "None of")]:
            await user.press(key)
            await user.sees(reply)
        await user.press("slash", *"zzz", "enter")
        for key in "srd":
            user.app.clear_notifications()
            await user.press(key)
            await user.until(lambda: any("Nothing matches" in notice.message for notice in user.app._notifications))


async def test_a_large_library_is_all_listed_and_long_names_differ():
    for number in range(70):
        Library().add(load("copy-example"), f"experiments-of-last-winter-{number}-with-the-final-settings")
    async with running() as user:
        await user.press("2")
        await user.sees(f"of {len(Library().entries())} champions", "r-69-with", "r-68-with", "r-67-with")


@given(st.sets(st.text("ab", min_size=1, max_size=3), min_size=1), st.integers(14, 40))
def test_shortened_names_fit_and_differ(middles, width):
    short = shortened([f"{'名x' * 20}{middle}{'y' * 40}" for middle in middles], width)
    assert len(set(short.values())) == len(middles)
    assert max(map(cell_len, short.values())) <= width


async def test_the_table_scrolls_to_its_last_row_without_measuring_any_cell(monkeypatch):
    measured = []
    monkeypatch.setattr("textual.widgets._data_table.measure", lambda console, cell, least: measured.append(cell) or 1)
    async with running() as user:
        await user.press("2")
        await user.sees("enter to inspect")
        await user.press("ctrl+end")
        await user.sees("thesis-4.6", "thesis-4.7 ·")
        assert not [cell for cell in measured if "thesis" in str(cell)]

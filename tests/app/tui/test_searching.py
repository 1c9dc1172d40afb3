"""Train with a search for rules: its front, several seeds, and files that are picked."""

import shutil
from pathlib import Path

from helpers import ROOT, SAMPLES
from piloting import own_names, running

from memgp.app.tui.widgets.picker import completions


async def test_seeds_are_trained_in_turn_and_folded_in_the_library():
    async with running(size=(120, 40)) as user:
        await user.fill(seeds="2")
        await user.press("s")
        await user.sees("2 of 2 seeds solved it", "A seed 0", "B seed 1", "evaluations · ")
        assert own_names() == ["recall-div-0", "recall-div-1"]
        await user.press("2")
        await user.sees("seeds 0-1", "enter to unfold")
        assert "recall-div-1" not in user.screen().split("enter to unfold")[0]
        await user.press("enter")
        await user.sees("recall-div-0", "recall-div-1")


async def test_a_file_is_picked_and_trained_on_and_a_row_of_its_front_opens_at_a_wrong_row():
    shutil.copy(ROOT / "docs/trials.csv", "trials.csv")
    async with running(size=(120, 40)) as user:
        await user.fill(task="examples")
        await user.sees("group")
        await user.press("tab", "down")
        await user.sees("trials.csv", "enter: take")
        await user.press("enter")
        await user.fill(column="response", group="subject", generations="30")
        await user.sees("30 sequences")
        await user.press("escape", "s")
        await user.sees("Saved as", "The best of each size")
        await user.press("f", "home", "enter")
        await user.sees("@2", "held-out")
        await user.press("f")
        await user.sees("was wanted", "row ")


async def test_a_task_file_is_loaded_and_loaded_again():
    text = (SAMPLES / "089e93d/own_tasks.py").read_text()
    async with running(size=(120, 40)) as user:
        for name in ("opener", "renamed"):
            Path("mine.py").write_text(text.replace('"opener"', f'"{name}"'))
            await user.press("l")
            await user.sees("mine.py", "enter: take")
            await user.press("enter")
            await user.sees("Loaded mine.py", name)


def test_completions_have_folders_first_and_ignore_letter_case():
    for name in ("Data.csv", "days.txt", ".dark"):
        Path(name).touch()
    Path("dates").mkdir()
    assert completions("da") == ["dates/", "Data.csv", "days.txt"] == completions("")
    assert completions("missing/x") == []

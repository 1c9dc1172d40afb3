import shutil

import pytest
from helpers import SAMPLES
from piloting import running

from memgp.champions import Library, load
from memgp.tasks import load_task_file, registry

FOLDER = SAMPLES / "089e93d"


async def test_the_library_says_which_file_a_champion_needs(home):
    load_task_file(FOLDER / "own_tasks.py")
    home.mkdir()
    shutil.copy(FOLDER / "champion-own-list.json", home / "b-older.json")
    Library().add(load(FOLDER / "champion-own-answers.json"), "a-described")
    registry._users_tasks.clear()
    async with running(size=(120, 40)) as user:
        await user.app.action_go("champions")
        await user.sees("a-described", "b-older", "own_tasks.py", "output")
        assert (user.screen().count("no task"), user.screen().count("damaged")) == (2, 0)
        await user.press("enter")
        await user.until(lambda: user.screen().count("is not loaded") == 2)
        assert user.app.session is None


@pytest.mark.parametrize(
    ("sample", "rows"),
    [("answers", "[2,0] [1,0] [0,1]"), ("list", "3 1 -1"), ("list-chosen", "[3,3] [1,1] [-1,0]"), ("neat", "3 1 -1")],
)
async def test_typed_rows_are_stepped_with_nothing_judged(sample, rows):
    load_task_file(FOLDER / "own_tasks.py")
    async with running(FOLDER / f"champion-own-{sample}.json", size=(120, 40)) as user:
        await user.answer("t", sequence=rows)
        await user.sees("your sequence", "step 1/3")
        await user.press("right", "right")
        await user.sees("step 3/3")
        assert not any(claim in user.screen() for claim in ("all right", "mistake here", "cards 3"))
        assert user.app.session.trace.mistakes == []

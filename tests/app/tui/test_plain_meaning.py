"""Nothing is lost or left out in silence, and a figure or a word means what it says."""

import re
from types import SimpleNamespace

from helpers import rules_champion
from piloting import own_names, running

from memgp.app.study.tables import unsolved_at_full_success
from memgp.champions import load
from memgp.tasks import make_task


async def test_a_simplification_is_kept_on_opening_another_champion():
    async with running("thesis-4.2") as user:
        await user.press("3", "s")
        await user.sees("Press w to")
        await user.app.open(load("thesis-4.1"))
        await user.sees("The simplified champion is")
    assert own_names() == ["thesis-4.2-simplified"]


async def test_a_popped_item_is_beside_the_top_and_no_panel_moves():
    async with running("brackets", (120, 40), length=4) as user:
        await user.answer("t", sequence="([])")
        frames = []
        for _ in range(4):
            frames.append([(title.start(), title[1]) for title in re.finditer(r"╭─ (\w+)", user.screen())])
            await user.press("right")
        assert all(frame == frames[0] for frame in frames)
        await user.press("left", "left")
        assert re.search(r"top +'\('.*\n.*out +'\['", user.screen())


async def test_a_small_number_that_decides_keeps_its_digits():
    rules_champion(make_task("parity-check", length=2), "x = 0.00023\noutput = x > 0").save("small.json")
    async with running("small.json", (200, 55)) as user:
        await user.press("end")
        await user.sees("0.00023 > 0")
        assert not re.search(r"[ -]\.00\s", user.screen())


async def test_an_environment_offers_no_counterexample_and_a_typed_sequence_speaks_of_its_own_task():
    async with running("t-maze-register", (200, 55), corridor=3) as user:
        assert "counterexample" not in user.screen().splitlines()[-1]
    async with running("sums", length=3) as user:
        await user.press("t")
        await user.sees("Your own sequence of modular-arithmetic")


def test_a_study_says_why_a_run_with_full_success_is_not_solved():
    run = SimpleNamespace(solved=False, mean_return=None, success=100, verdict="fails")
    assert "1 with a known mistake" in unsolved_at_full_success([run])

"""Fields, dialogs and edits, as a user drives them."""

from piloting import own_names, running

from memgp.app.tui.application import MemgpApp
from memgp.app.tui.widgets.dialogs import Ask
from memgp.champions import Library, load
from memgp.tasks import InputError


async def test_long_formulas_and_paths_can_be_read():
    champion = load("thesis-4.7")
    async with running("thesis-4.7", (120, 40)) as user:
        await user.press("e")
        await user.sees("Edit the trees")
        for role, text in champion.agent.editable(champion.task).items():
            ends = text[1:20], text[-20:]
            await user.until(
                lambda role=role, ends=ends: any(
                    f"{role.replace('_', ' ')} " in line and (ends[0] in line or ends[1] in line)
                    for line in user.screen().splitlines()
                )
            )
        await user.press("escape")
        await user.pilot.resize_terminal(80, 24)
        await user.press("2", "i")
        await user.sees("escape: cancel")
        await user.fill(file="/first/" + "folder/" * 20 + "last.txt")
        await user.sees("/first/folder", "last.txt", "Cancel")


async def test_a_viewing_choice_is_not_saved():
    async with running("thesis-4.5") as user:
        await user.answer("o", length="30")
        await user.sees("length 30")
        await user.answer("e", no_op="0.25")
        await user.until(lambda: user.app.session.edited)
        await user.answer("w", name="mine")
        await user.until(lambda: own_names() == ["mine"])
        await user.answer("e", no_op="0.5")
        await user.until(lambda: user.app.session.unsaved)
        await user.press("q")
    assert [load(name).task for name in own_names()] == [load("thesis-4.5").task] * 2


def test_a_size_on_the_command_line_is_not_saved(memgp, monkeypatch):
    apps = []
    monkeypatch.setattr("memgp.app.cli.stepping.need_terminal", lambda: None)
    monkeypatch.setattr(MemgpApp, "run", lambda app: apps.append(app))
    memgp("step", "thesis-4.5", "--length", "30")
    session = apps[0].session
    assert session.run.size == 30
    assert load(session.save(Library(), "mine")).task == load("thesis-4.5").task


async def test_a_choosing_team_has_its_trees_and_genes_edited():
    async with running("duplicate-queue") as user:
        await user.answer("e", **{"queue.capacity": "many"})
        await user.sees("✗ queue.capacity")
        await user.fill(**{"queue.capacity": "3", "queue.push": "not ask"})
        await user.press("enter")
        await user.until(lambda: user.app.session.edited)
        await user.answer("w", name="short")
        await user.until(lambda: own_names() == ["short"])
    assert load("short").agent.memories[0].gene == 3
    assert load("short").formulas()["queue.push"] == "not ask"


async def test_keys_that_can_do_nothing_say_so():
    async with running() as user:
        await user.press("4", "e")
        await user.sees("Open a champion first")
    async with running("thesis-4.5") as user:
        await user.press("u")
        await user.sees("no edit to undo")
        await user.answer("e")
        await user.sees("Nothing was changed")


async def test_saving_a_simplified_champion_twice_makes_one_file():
    async with running("thesis-4.7", (120, 40)) as user:
        await user.press("3", "a")
        await user.sees("Press w")
        await user.press("w")
        await user.until(lambda: len(own_names()) == 1)
        await user.press("O")
        await user.until(lambda: user.app.session.champion.name == own_names()[0])
    assert len(own_names()) == 1


async def test_an_error_and_the_buttons_stay_in_sight_in_a_crowded_dialog():
    def refuse(**texts):
        raise InputError("this will not do.")

    async with running() as user:
        fields = {f"role{number}": "x + " * 150 for number in range(17)}
        user.app.push_screen(Ask("Crowded", "Some prose. " * 15, fields, refuse, focus="role16"))
        await user.sees("role16")
        await user.press("enter")
        await user.sees("✗", "Cancel", "role16")

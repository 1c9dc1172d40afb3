"""The memory column, the reasons, the bar and the breakpoints, on the screen."""

import asyncio
import random
import re

import pytest
from helpers import champion_of
from hypothesis import given
from hypothesis import strategies as st
from piloting import own_names, running

from memgp.app.tui.step.breakpoints import hits, parse_breakpoints
from memgp.app.tui.step.memory import places_to_show
from memgp.app.tui.workspace import Workspace
from memgp.champions import Champion, load
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.runtime.agent import number
from memgp.engine.teams.naming import new_memory
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Copy, InputError, Step, Task, make_task
from memgp.tasks.teacher import ACTIONS


def text_of(user, panel):
    shown = [widget for widget in user.app.screen.query(panel) if widget.session]
    return "\n".join(widget.render_line(y).text.rstrip() for widget in shown for y in range(widget.size.height))


async def opened(user, champion):
    await user.app.open(champion, "step")
    user.app.screen.redraw()
    await user.pilot.pause()
    return user.app.session


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_one_key_explains_a_failure_and_another_goes_to_the_blame(size):
    async with running("duplicate-short-queue", size, length=50) as user:
        await user.press("f")
        mistake = user.app.session.step
        await user.sees("was wanted", "output = queue.top =", "blame  Step 49 pushed onto the full queue", "▸out")
        await user.press("y")
        await user.sees("step 49/", "▸lost", "is full", f"Backspace returns to step {mistake + 1}")
        await user.press("backspace")
        assert user.app.session.step == mistake


async def test_a_large_screen_shows_all_thirty_items_and_each_leads_to_its_writer():
    async with running("thesis-4.5", (200, 55), length=30) as user:
        await user.answer("g", step="31")
        await user.sees("List · 30 items", "← in")
        session = user.app.session
        for step in range(1, 31):
            word = session.champion.task.show_item(session.trace.episode.items[step])
            assert re.search(rf"{word} +{step + 1}\b", text_of(user, "MemoryPanel"))
        await user.press("tab", "right_square_bracket", "right_square_bracket", "left_square_bracket", "enter")
        assert session.step == 2
        await user.press("backspace")
        await user.pilot.click("MemoryPanel", offset=(10, 11))
        assert session.step == 10
        await user.press("enter")
        assert session.step == 0, "the state last changed at the first step"


async def test_each_chosen_memory_has_a_panel_that_marks_what_was_read():
    async with running("recall-table", (120, 40), length=3) as user:
        await user.answer("t", sequence="1=5 2=7 1=3 ?1")
        await user.press("end")
        await user.sees("Table · 2 items", "Register modulo 2", "Register2 modulo 8", "table.get(1) = 3", "all right")
        assert re.search(r"▸ +1: 3 +6 read", user.screen())
        await user.press("enter")
        await user.sees("step 6/7")
        assert re.search(r"was +1: 5 +2", user.screen())
        await user.press("n", "t")
        await user.sees("1=5 2=7 1=3 ?1")


def random_formula(rng, words, depth=2):
    if depth == 0:
        return rng.choice([*words, "1", "2.5"])
    return f"({random_formula(rng, words, depth - 1)} {rng.choice('+-*/')} {random_formula(rng, words, depth - 1)})"


def random_champion(seed):
    rng = random.Random(seed)
    if seed % 2:
        task = Copy(length=2)
        return champion_of(task, **{role: random_formula(rng, task.input_names) for role in (*ACTIONS, "state")})
    task, memories = make_task("bucket-sort", length=3), []
    for kind in rng.choices(list(CHOOSABLE_KINDS), k=rng.randint(1, 4)):
        memories.append(new_memory(kind, 0, task.inputs, memories))
    team = ChoosingTeam(tuple(memories), {})
    look_ups = [f"{each.look_up}(symbol)" for each in memories if each.look_up]
    words = [*team.layout(task).reads, *look_ups]
    trees = {role: team.parse(random_formula(rng, words), task) for role in team.layout(task).roles}
    return Champion(task, ChoosingTeam(tuple(memories), trees))


async def test_the_values_in_the_reasons_are_those_of_the_trace():
    async with running("thesis-4.5", (300, 40)) as user:
        await user.press("Z")
        for seed in range(10):
            session = await opened(user, random_champion(seed))
            trace = session.trace
            for step in range(len(trace)):
                session.go_to_step(step)
                user.app.screen.redraw()
                lines = text_of(user, "WhyPanel")
                for role, value in zip(trace.layout.roles, trace.role_values[step].tolist(), strict=True):
                    if role == "output":
                        assert f"It gave {trace.task.show_item(trace.answers[step])}" in lines
                    else:
                        assert re.search(rf" {re.escape(role)} = (.* = )?{re.escape(number(value))}$", lines, re.M)
                if trace.layout.bid_list:
                    assert f"wins   {trace[step].action} =" in lines
                    formula, filled = re.search(r"wins   \w+ = (.*?) = (.*?)(?: =|$)", lines, re.M).groups()
                    read = dict(zip(trace.input_names, trace[step].inputs, strict=True))
                    if "²" not in formula:
                        assert re.sub(r"[a-z]+", lambda name, read=read: number(read[name[0]]), formula) == filled


async def test_breakpoints_combine_and_show_on_the_bar_which_a_click_moves_along():
    async with running("thesis-4.5", length=6) as user:
        session = user.app.session
        await user.sees("b break", "step    1  2  3")
        await user.answer("b", when="push and size > 3")
        await user.sees("Break on push and size > 3: 3 steps")
        assert "".join(text_of(user, "EpisodeBar").split()) == "▕-↓↓↓●●●-↑↑↑↑↑↑▏"
        await user.press("r")
        assert session.step == 4
        await user.pilot.click("EpisodeBar", offset=(2 + 4 * 9, 0))
        assert session.step == 9
        session = await opened(user, load("copy-overflow").with_options(length=1024))
        await user.press("n")
        await user.pilot.click("EpisodeBar", offset=(77, 0))
        assert session.step == session.trace.mistakes[0]


@pytest.mark.parametrize(
    ("name", "text", "steps"),
    [
        ("thesis-4.5", "push and size > 2 or step = 1", [0, 3]),
        ("thesis-4.5", "not push and not pop_head, mistake", [0, 4]),
        ("duplicate-queue", "queue.pop and step < 6", [3, 4]),
        ("duplicate-queue", "not ask and queue.size >= 2 and size < 3", [1]),
    ],
)
def test_breakpoints(name, text, steps):
    trace = load(name).with_options(length=3).trace()
    breakpoints = parse_breakpoints(text, trace)
    assert hits(breakpoints, trace) == steps
    assert parse_breakpoints(", ".join(map(str, breakpoints)), trace) == breakpoints


@pytest.mark.parametrize(
    ("text", "words"),
    [("push", "queue.push"), ("ask and", "each side"), ("size > many", "not a number"), ("mistake > 1", "no value")],
)
def test_a_bad_breakpoint_is_explained(text, words):
    with pytest.raises(InputError, match=words):
        parse_breakpoints(text, load("duplicate-queue").with_options(length=3).trace())


@given(st.integers(1, 200), st.integers(3, 50), st.data())
def test_a_long_memory_fills_its_room_and_shows_what_matters_most(count, room, data):
    anchors = data.draw(st.lists(st.integers(0, count - 1), min_size=1, max_size=4))
    shown = places_to_show(count, room, anchors)
    gaps = sum(at > 0 and at - 1 not in shown for at in shown) + (count - 1 not in shown)
    assert anchors[0] in shown and len(shown) + gaps <= room
    assert len(shown) == count or len(shown) + gaps >= room - 1


async def test_a_key_that_can_do_nothing_says_why():
    async with running("thesis-4.5", (120, 40), length=2) as user:
        for keys, words in [
            (["left"], "This is the first step"),
            (["enter"], "No earlier step has changed"),
            (["right_square_bracket"], "no other item"),
            (["tab"], "No other memory"),
            (["backspace"], "no jump to go back"),
            (["y"], "This step is no mistake"),
            (["m"], "This episode has no mistake"),
            (["r"], "No breakpoint is set"),
            (["d"], "Press v to choose"),
            (["u"], "no edit to undo"),
            (["plus"], "plays 10 steps a second"),
            (["end", "right"], "This is the last step"),
        ]:
            await user.press(*keys)
            await user.sees(words)
        assert "✓ all right" in user.screen() and "so far" not in user.screen()
        await user.answer("w", name="mine")
        await user.sees("Saved as mine")
        await user.press("w")
        await user.sees("saved already, as mine")
        assert own_names() == ["mine"]
        await user.press("x")
        await user.sees("The file counts steps from 0")


async def test_f_on_a_counterexample_does_not_say_that_none_fails():
    async with running("copy-overflow", (120, 40)) as user:
        await user.press("c")
        await user.sees("counterexample · copy", "Step 2,049 took state")
        await user.press("f")
        await user.sees("This is the first mistake")
        await user.press("m")
        await user.sees("the only mistake")


class Unjudged(Task):
    name, inputs = "unjudged", ("x",)

    def steps(self, rng):
        yield Step((1,), answer=1)


async def test_an_episode_that_wants_nothing_is_not_called_right():
    async with running("thesis-4.5") as user:
        session = await opened(user, champion_of(Unjudged(), output="x + x"))
        session.go_to_sequence(Unjudged().teach([Step((3,)), Step((4,))]), "free")
        await user.press("right")
        await user.sees("output = x + x = 4 + 4 = 8", "asks for no answer", "None: it keeps nothing")
        assert not re.search("all right|so far|wanted|No mistake", user.screen().split("So far")[0])


async def test_each_zoom_gives_one_panel_the_screen():
    async with running("parity-example") as user:
        await user.sees("z lists all", "Program state")
        assert "R0 = R0 * R3 =" not in user.screen()  # the earliest instruction, which later ones overwrite
        for key, there in (("Z", "R0 = R0 * R3 ="), ("p", "ones"), ("z", "Instructions")):
            await user.press(key)
            await user.until(lambda there=there: there in user.screen() and "Program state" not in user.screen())
        await user.press("z")
        await user.sees("Program state")


async def test_a_small_screen_keeps_the_size_the_success_and_the_picture_on_a_mistake():
    async with running("classification-lost-tie") as user:
        await user.press("f")
        await user.sees("episode 1 · depth 4", "35.2%", "1,000 episodes; ✗ fails")
        await user.sees("The formulas are at fault", "Signals and balance", "tail +1")
        await user.press("left", "y")
        await user.sees("This step is no mistake")
        await user.press("right")
        assert not user.app._notifications
        await user.pilot.resize_terminal(100, 24)
        await user.sees("episode 1 · classification, depth 4")


async def test_a_short_episode_is_stepped_before_the_executor_has_loaded(monkeypatch):
    loaded = asyncio.Event()
    monkeypatch.setattr(Workspace, "_load_executor", lambda self, chosen: loaded.wait())
    async with running("duplicate-short-queue", length=50) as user:
        await user.answer("t", sequence="0010")
        await user.sees("symbol    0    0    1    0  ask")
        await user.press("n", "f")
        await user.sees("blame  Step 49")
        await opened(user, load("copy-overflow"))
        await user.answer("o", length="5000")
        await user.sees("The executor is still loading")
        loaded.set()
        await user.sees("step 1/10,002")

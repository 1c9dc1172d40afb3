"""The stepper's pictures, as plain text: what a user without colour sees."""

import re

import numpy as np
import pytest
from rich.cells import cell_len
from textual.content import Content

from memgp.app.tui.step.pictures import picture_of
from memgp.champions import Champion, load
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Step, Task, make_task, parse_sequence
from memgp.tasks.answers_only import answers_only
from memgp.tasks.strings import STRING_TASKS, MachineTask
from memgp.tasks.strings.rearranging import ReverseString


def trace_of(task, text=None, output="0"):
    task = make_task(task) if isinstance(task, str) else task
    team = ChoosingTeam.from_data({"memories": [], "trees": {"output": output}}, task)
    return Champion(task, team).trace(parse_sequence(task, text) if text else None)


def drawn(trace, step, width=70, height=14):
    return "\n".join(Content.assemble(*row).plain for row in picture_of(trace)[1](step % len(trace), width, height))


@pytest.mark.parametrize(
    ("task", "text", "step", "wanted"),
    [
        ("even-pairs", "0111", 2, ["0 1[1]1", "first 0, latest 1: they differ"]),
        ("parity-check", "1011", -1, ["1 1 0 1", "3 in 4: odd", "wanted  1   gave 0 ✗"]),
        ("cycle-navigation", "0102", 2, ["4 4 3", "[3]", "← back"]),
        ("modular-arithmetic", "3+4*2", 4, ["sum 3 + term 3 = 1"]),
        ("reverse-string", "0111", 5, ["0 1⟨1⟩1", "1[1]1 0", "0✗0✗"]),
        ("stack-manipulation", "011 pop push0", 4, ["0 1[0] top of 3", "0 1 0 end"]),
        ("modular-brackets", "((1+2)*-4)", 6, ["so far  (3*"]),
        ("solve-equation", "(2-(1+x))=3", -1, ["so far  (1-x)=3", "wanted  3"]),
        ("duplicate-string", "011", 6, ["⟨0⟩1 1", "0 1 1[0]1 1"]),
        ("missing-duplicate", "0110?1", -1, ["0⟨1⟩1 0 ? 1", "symbol 5, the twin of ⟨2⟩"]),
        ("odds-first", "01001", 6, ["0 1 0⟨0⟩1"]),
        ("binary-addition", "101+11", 7, ["0 + 1 + carry 1 = 0, carry 1", "0[0]0 1 end"]),
        ("binary-multiplication", "01*11", 0, ["2 * 3 = 6"]),
        ("compute-sqrt", "11010", 0, ["√26 = 5"]),
        ("bucket-sort", "30413", 5, ["3⟨0⟩4", "0s: 0  1s: 1  2s: 0  3s: 2  4s: 1"]),
        ("dyck", "([()]]", 3, ["open    ( ["]),
        ("dyck", "([()]]", -1, ["symbol 6, ], has no partner", "wanted  0"]),
        ("associative-recall", "1=5 2=7 1=3 ?1", -1, ["1→5 2→7⟨1→3⟩", "key 1?", "[1→3]"]),
    ],
)
def test_a_picture_shows_what_its_task_is_about(task, text, step, wanted):
    picture = drawn(trace_of(task, text), step)
    assert [part for part in wanted if part not in picture] == [], picture


def test_images_are_drawn_with_their_flipped_pixels():
    text = "11111/00000/00000/00000/00000 ? 11110/00000/00100/00000/00000"
    trace = trace_of("image-recall", text, output="symbol")
    rows = drawn(trace, 1).splitlines()
    assert rows[0].split() == ["cue", "wanted", "⟨1⟩", "gave", "✗"]
    assert rows[1].startswith("████████<>  ██████████  ████████<>")
    assert rows[3].startswith("· · ▒▒· · ")
    assert "▕▀▀▀▀▀▏" in drawn(trace, 0, 30, 4)
    assert "is no" in drawn(trace_of("image-recall", text, output="-1"), 1)


@pytest.mark.parametrize("kind", STRING_TASKS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("length", [1, 500])
def test_a_picture_fits_its_panel_and_shows_the_place(kind, length):
    trace = trace_of(kind(length=length), output="symbol")
    for step in {0, len(trace) // 3, len(trace) // 2, len(trace) - 2, len(trace) - 1}:
        for width, height in (50, 4), (50, 5), (76, 9), (150, 30):
            rows = drawn(trace, step, width, height).splitlines()
            assert len(rows) <= height
            assert max(cell_len(row.rstrip()) for row in rows) <= width, "\n".join(rows)
            assert re.search(r"[\[▸].+[\]◂]|gave", "\n".join(rows))
        assert drawn(trace, step, 24, 1)


@pytest.mark.parametrize("kind", STRING_TASKS, ids=lambda kind: kind.name)
def test_the_symbol_marked_as_an_answers_source_is_that_answer(kind):
    trace = trace_of(kind(length=23))
    for step in np.flatnonzero(~np.isnan(trace.episode.answers)).tolist():
        marked = re.search(r"^string.*?(\d)⟩", drawn(trace, step, 200, 30), re.MULTILINE)
        if marked and kind.name != "even-pairs":
            assert int(marked[1]) == trace.episode.answers[step]


@pytest.mark.parametrize(("name", "champion"), [("recall", "recall-example"), ("copy", "copy-example")])
def test_the_thesis_tasks_look_the_same_without_the_list(name, champion):
    listed = load(champion).trace()
    chosen = trace_of(answers_only(listed.task))
    first_answer = int(np.flatnonzero(~np.isnan(listed.episode.answers))[0])
    for step in range(first_answer):
        assert drawn(chosen, step) == drawn(listed, step)


@pytest.mark.parametrize("name", ["recall", "classification", "copy"])
@pytest.mark.parametrize("output", ["0.5", "1e308 * 10", "-7"])
def test_any_output_is_drawn_as_a_mistake(name, output):
    assert "✗" in drawn(trace_of(answers_only(make_task(name)), output=output), -1)


class Echo(Task):
    name, inputs, classes = "echo", ("card",), 3

    def steps(self, rng):
        yield Step((2,))
        for answer in (2, 0, 2):
            yield Step((0,), answer=answer)


class Threes(MachineTask):
    name, symbols, classes, start = "threes", 2, 3, 0

    def after(self, state, symbol):
        return (state + symbol) % 3

    def answer_in(self, state):
        return state


class Unchanged(ReverseString):
    def answers_to(self, string):
        return string


def test_users_tasks_get_the_picture_of_their_family():
    picture = drawn(trace_of(Echo()), -1)
    assert "· 0✗0 0✗" in picture and "2: 0/2✗  0: 1/1" in picture
    assert "state   2" in drawn(trace_of(Threes(), "1010"), 3)
    assert "⟨" not in drawn(trace_of(Unchanged(), "011"), 4)

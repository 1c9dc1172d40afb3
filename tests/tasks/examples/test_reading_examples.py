"""Files of examples in every shape, their split, and what is refused."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.tasks import Examples, InputError, parse_sequence, read_examples
from memgp.tasks.examples.words import reading_data

TRIALS = [
    {"subject": f"s{subject}", "cue": cue, "response": response}
    for subject in range(5)
    for cue, response in [("A", ""), ("XY"[subject % 2], "left"), ("B", "right")]
]
STRINGS = [("01", "1"), ("", "0"), ("0011", "1"), ("1", "0"), ("110", "0")]


def read(text, name="file.csv", **reading):
    Path(name).write_text(text, encoding="utf-8")
    return read_examples(name, **reading)


def table(rows, delimiter=","):
    return "\n".join(delimiter.join(row) for row in [rows[0], *(row.values() for row in rows)]) + "\n"


def in_words(task):
    """Every sequence in the order of the file, as pairs of the first input and the answer."""
    symbol, answer = task.columns.inputs[0].word_for, task.columns.answer.word_for
    episodes = sorted([*task.training, *task.split.held_out], key=lambda episode: episode.rows[0])
    return [
        [(symbol(x), None if math.isnan(y) else answer(y)) for x, y in zip(one.inputs[:, 0], one.answers, strict=True)]
        for one in episodes
    ]


@pytest.mark.parametrize(
    "text",
    [
        table(TRIALS),
        table(TRIALS, "\t"),
        "Session of Monday\n\n" + table(TRIALS, ";").replace("\n", "\r\n"),
        table(TRIALS).replace("B,right", " B ,Right", 1),
        "// exported\n" + "\n".join(json.dumps({key: cell or None for key, cell in row.items()}) for row in TRIALS),
        json.dumps(TRIALS, indent=1),
    ],
    ids=["csv", "tsv", "sheet", "untidy", "json lines", "json"],
)
def test_a_row_for_each_step(text):
    task = read(text, column="response", group="subject")
    assert in_words(task) == [[("A", None), ("XY"[n % 2], "left"), ("B", "right")] for n in range(5)]
    assert reading_data(task)["sequences"] == 5 and task.class_count == 2


@pytest.mark.parametrize(
    "text",
    [
        "string,label\n" + "".join(f"{string},{label}\n" for string, label in STRINGS),
        "string,label\n" + "".join(f"{' '.join(string)},{label}\n" for string, label in STRINGS),
        "".join(json.dumps({"string": [*map(int, string)], "label": int(label)}) + "\n" for string, label in STRINGS),
        "5 2\n" + "".join(f"{label} {len(string)} {' '.join(string)}\n" for string, label in STRINGS),
    ],
    ids=["characters", "spaces", "lists", "abbadingo"],
)
def test_a_row_for_each_string(text):
    task = read(text, string="string")
    assert in_words(task) == [[*((int(bit), None) for bit in string), (0, int(label))] for string, label in STRINGS]
    assert parse_sequence(task, "0 1").inputs.tolist() == [[0, 0], [1, 0], [0, 1]]


def test_a_frame_and_lists_give_what_the_file_gives():
    from_file = in_words(read(table(TRIALS), group="subject"))
    assert in_words(Examples(pd.read_csv("file.csv"), group="subject")) == from_file
    sequences, answers = ([[step[part] for step in steps] for steps in from_file] for part in (0, 1))
    assert in_words(Examples(sequences, answers)) == from_file


def test_a_decimal_comma_is_read():
    task = read("x;y\n0,5;1,25\n1,5;2,5\n2,5;3,75\n3,5;5,0\n4,5;6,25\n")
    assert task.columns.is_real and task.training.answers.tolist() == [1.25, 2.5, 3.75, 5.0]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from("ab")), min_size=20, max_size=40))
def test_a_sequence_is_held_out_whole_or_not_at_all(steps):
    steps = [*steps, (7, "a"), (7, "b"), (8, "a"), (8, "b"), (9, "a"), (9, "b")]
    task = Examples(pd.DataFrame([(who, cue, cue) for who, cue in steps], columns=["who", "cue", "y"]), group="who")
    rows = [episode.rows.tolist() for part in (task.training, task.split.held_out) for episode in part]
    assert sorted(rows) == sorted([row for row, step in enumerate(steps) if step[0] == who] for who in dict(steps))
    assert len(task.split.held_out) == round(len(rows) / 5)


def test_the_end_of_a_single_sequence_is_held_out_and_its_start_fills_the_memory():
    task = read("x,y\n" + "".join(f"{n % 3},{n % 2}\n" for n in range(50)))
    held_out = task.split.held_out
    assert len(task.training.answers) == 40 and len(held_out.answers) == 50
    assert held_out.rows[held_out.asked].tolist() == list(range(42, 52))


def test_what_is_held_out_has_no_say_in_the_columns_or_in_training():
    Path("other.csv").write_text("subject,cue,response\nt,Q,up\nt,A,left\nu,A,\nu,X,left\nu,B,left\n")
    task = read(table(TRIALS), group="subject", test="other.csv")
    assert (task.columns.inputs[0].names, task.columns.inputs[0].unseen) == (("A", "B", "X", "Y"), ("Q",))
    assert task.class_count == 2 and len(task.training) == 5
    for purpose in ("training", "validation", "curve"):
        assert {episode.label for episode in task.episodes(99, 0, purpose)} == {f"subject s{n}" for n in range(5)}
    assert [task.split.held_out.label(index) for index in task.split.repeats] == ["subject u"]


NUMBERS = "x,y\n" + "".join(f"{n}.5,{n}.25\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "reading", "message"),
    [
        ("a,b\n1,2\n3,4\n", {}, "say which column holds the answer, with --column. It has: a, b"),
        (table(TRIALS), {"column": "respons"}, "response"),
        (table(TRIALS), {"inputs": "cue,response", "column": "response"}, "cannot also be an input"),
        (table(TRIALS).replace("s1,B", ",B"), {"group": "subject"}, "row 7: subject has no value. Fill it in"),
        (table(TRIALS).replace("s1,B,right", "s1,B,right,so"), {}, "row 7 has more cells than the header"),
        (table(TRIALS).replace("right", "left"), {"group": "subject"}, "response is always left"),
        (NUMBERS.replace("\n3.5", "\nheavy"), {}, "row 5: x is 'heavy', where other rows have numbers. Mend"),
        (NUMBERS.replace("\n3.5", "\n"), {}, "row 5: x has no value"),
        (NUMBERS.replace("29.5", "heavy"), {}, "row 31: x is 'heavy', where training had only numbers"),
        (NUMBERS + "Total,400\n", {}, "row 32 sums up the others"),
        ("word,label\n0011,a\n0101,b\n1,a\n", {}, "add --string word"),
        ("word,label\n1.1E+11,a\n01,b\n", {"string": "word"}, "row 2: word is 1.1E.11, so a spreadsheet"),
        ("2 2\n1 2 0 1\n0 3 1 1\n", {}, "row 3 does not have the length that it states"),
        ('{"x": 1, "y": 0}\n{"x": 2, \n', {}, "row 2 is not a JSON object"),
        (NUMBERS, {"grouping": "x"}, "examples take no 'grouping'"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_the_mend(text, reading, message):
    with pytest.raises(InputError, match=message):
        read(text, **reading)


@pytest.mark.parametrize(
    ("sequences", "answers", "message"),
    [
        (["ab", "ba"], [1], "2 sequences and 1 answers"),
        (["ab", "ba"], [[1, 0], [1]], "sequence 1 has 2 steps and 1 answers"),
        ([[(1, 2)], [(1,)]], [0, 1], "the same number of inputs"),
        (3, [1], "sequences must be a list"),
    ],
)
def test_bad_lists_are_refused(sequences, answers, message):
    with pytest.raises(InputError, match=message):
        Examples(sequences, answers)


def test_a_likely_slip_and_a_wrong_order_are_warned_of(caplog):
    rows = [{"trial": str(60 - n), "cue": "AB"[n % 2], "response": ["left", "right"][n % 2]} for n in range(60)]
    read(table(rows).replace("left", "left.", 1), inputs="cue")
    assert "row 2: response has 'left.', which comes nowhere else" in caplog.text
    assert "which is not that of trial" in caplog.text


def test_many_whole_answers_are_real_unless_they_are_called_classes():
    sequences, answers = [[n] for n in range(40)], np.arange(40)
    assert Examples(sequences, answers).columns.is_real
    assert not Examples(pd.DataFrame({"x": answers, "y": answers}), answers="classes").columns.is_real

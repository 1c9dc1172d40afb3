from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.tasks import Classification, Copy, InputError, Parity, Recall, parse_sequence
from memgp.tasks.reading.sequence import read_sequence

ROWS = [[1, 1], [0, 1], [0, 0.5], [0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "1,1\n0,1\n0,0.5\n0,0\n",
        "\ufeffMode,Value\r\n1,1\r\n\r\n0,1\r\n0,0.5\r\n0,0\r\n,\r\n",
        "My maze\n\nmode;value\n1;1\n0;1\n0;0,5\n0;0\n",
        "step\tvalue\tmode\n0\t1\t1\n1\t1\t0\n2\t.5\t0\n3\t0\t0",
        "1 1  # right\n0 1\n0 0.5\n0 0",
        "[[1, 1], [0, 1], [0, 0.5], [0, 0]]",
        "[1,1] [0,1] [0,0.5] [0,0]",
        "[\n [\n  1,\n  1\n ],\n [\n  0,\n  1\n ],\n [0, 0.5],\n [0, 0]\n]",
        '{"inputs": [[1, 1], [0, 1], [0, 0.5], [0, 0]]}',
        "R2",
        "mode,value\n(flag),(m)\n1,1\n0,1\n0,0.5\n0,0",
        "```csv\n1,1\n0,1\n0,0.5\n0,0\n```",
        "## Maze\n| mode | value |\n|---|--:|\n| 1 | 1 |\n| 0 | 1 |\n| 0 | 0.5 |\n| 0 | 0 |",
    ],
)
def test_a_sequence_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "s").write_bytes(text.encode())
    assert read_sequence(Recall(), tmp_path / "s").inputs.tolist() == ROWS


@pytest.mark.parametrize("text", ["+ 0 -", "+0-", "1 0 -1", "1,0,-1", "1\n0\n-1", "signal\n1\n0\n−1", "[1, 0, -1]"])
def test_one_input_may_be_a_row_or_a_column(text):
    assert parse_sequence(Classification(), text).items.tolist() == [1, 0, -1]


def test_copy_takes_words_or_rows():
    assert parse_sequence(Copy(), "00000011 10000000").items.tolist() == [0, 3, 128, 0, 0, 0]
    assert parse_sequence(Copy(bits=1), "1 0\n0 0\n0 1\n0 0").size == 1


@pytest.mark.parametrize(
    ("task", "text", "message"),
    [
        (Recall(), "1,1\n0,x", "line 2: 'x' is not a number"),
        (Recall(), "1,1\n0,1,1", "line 2 has 3 values, not 2"),
        (Recall(), "1,1\n5,1", "step 2: mode must be 1 or 0"),
        (Recall(), "1,1\n1,(1)", "line 2: .* may be negative"),
        (Recall(), "# nothing", "empty"),
        (Classification(), "#DIV/0!\n1\n0", "line 1: .#DIV/0!. is not a number"),
        (Classification(), "1\n#N/A\n0", "line 2: .#N/A. is not a number"),
        (Copy(), "1,0\n0,0\n0,0", "a copy sequence is"),
        (Classification(), "1 7", "step 2"),
        (Parity(), "1 2", "a bit is 0 or 1"),
    ],
)
def test_a_bad_sequence_says_where(task, text, message):
    with pytest.raises(InputError, match=message):
        parse_sequence(task, text)


@settings(max_examples=300)
@given(
    st.sampled_from([Recall(), Classification(), Copy(bits=2), Copy(bits=1, full_vector=True), Parity()]),
    st.text('01-+.,;\t\n []{}:"RLe9#²', max_size=30),
)
def test_any_text_gives_an_episode_or_a_message(task, text):
    with suppress(InputError):
        episode = parse_sequence(task, text)
        assert episode.inputs.shape == (len(episode.actions), len(task.inputs))
        assert len(episode)


def test_a_word_of_the_wrong_length_is_named():
    with pytest.raises(InputError, match="a word has 8 bits, but '1011' has 4"):
        parse_sequence(Copy(), "10110010 1011")


@pytest.mark.parametrize(
    ("task", "word"),
    [(Parity(), "1"), (Parity(), "1" * 999 + " "), (Classification(), "+"), (Recall(), "R99 ")],
    ids=["one word", "many words", "signs", "turns"],
)
def test_a_long_shorthand_is_refused_before_it_is_built(task, word):
    with pytest.raises(InputError, match="a sequence has at most 1,000,000 steps"):
        parse_sequence(task, word * (2_000_000 // len(word)))

"""Strings as people type them."""

import json
import re

import numpy as np
import pytest

from memgp.tasks import InputError, parse_sequence
from memgp.tasks.strings import STRING_TASKS

TASKS = {kind.name: kind() for kind in STRING_TASKS}
BLANK, DOT, OTHER_DOT = "0" * 25, "0" * 24 + "1", "1" + "0" * 24


@pytest.mark.parametrize(
    ("name", "text", "symbols"),
    [
        ("reverse-string", "011", [0, 1, 1, 0, 0, 0]),
        ("parity-check", "0 1 1 0", [0, 1, 1, 0, 0]),
        ("parity-check", "0,1,1 # three bits", [0, 1, 1, 0]),
        ("parity-check", "Bits\nSymbol;Ask\n1;0\n\n1;0\n", [1, 1, 0]),
        ("modular-arithmetic", "3 + 4 × 2", [3, 5, 4, 7, 2, 0]),
        ("stack-manipulation", "01 POP push 1", [0, 1, 2, 4, 0, 0, 0]),
        ("solve-equation", "-X=3", [6, 10, 11, 3, 0]),
        ("solve-equation", "10,0\n11,0\n3,0", [10, 11, 3, 0]),
        ("dyck", "([ ])\n[]", [0, 2, 3, 1, 2, 3, 0]),
        ("dyck", "[[]]", [2, 2, 3, 3, 0]),
        ("dyck", "(2, 0), (3, 0)", [2, 3, 0]),
        ("binary-addition", "1+1", [1, 2, 1, 0, 0, 0]),
        ("associative-recall", "1=5, 2=7, 1?", [1, 5, 2, 7, 1]),
        ("image-recall", f"{BLANK} ? {DOT}", [0, 1]),
        ("image-recall", "4096,0\n4099,1", [4096, 4099]),
    ],
)
def test_typed(name, text, symbols):
    assert parse_sequence(TASKS[name], text).inputs[:, 0].tolist() == symbols


@pytest.mark.parametrize("name", TASKS)
def test_the_rows_of_an_episode_can_be_pasted(name):
    (episode,) = TASKS[name].sized(9).episodes(1)
    for rows in (episode.inputs, episode.inputs.astype(int)):
        np.testing.assert_array_equal(parse_sequence(TASKS[name], json.dumps(rows.tolist())).answers, episode.answers)


def test_brackets_are_symbols_unless_they_mark_rows():
    assert TASKS["solve-equation"].from_text("( 1 + x ) = 3").inputs[:, 0].tolist() == [8, 1, 5, 10, 9, 11, 3, 0]
    assert TASKS["modular-brackets"].from_text("(3, 0), (0, 1)") is None
    assert parse_sequence(TASKS["dyck"].replace(kinds=3), "{}").answers[-1] == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("parity-check", "0120", "place 3: '2' is not a symbol. Use 0 1."),
        ("modular-arithmetic", "3+*2", "place 3: '*' cannot stand here. Write one of 0 1 2 3 4."),
        ("modular-arithmetic", "3+", "after place 2. Add one of 0 1 2 3 4."),
        ("modular-brackets", "1+2", "place 2: '+' cannot stand here. Write each operation in brackets"),
        ("modular-brackets", "(1+2+3)", "place 5: '+' cannot stand here. Write a closing bracket"),
        ("modular-brackets", "(1+2", "after place 4. Add a closing bracket"),
        ("modular-brackets", "((1))", "place 5: ')' cannot stand here. Write one of + - *."),
        ("solve-equation", "(1*x)=3", "place 3: '*' is not a symbol"),
        ("solve-equation", "(x+x)=3", "place 4: 'x'"),
        ("solve-equation", "(1+2)=3", "has no x"),
        ("solve-equation", "(1+x)", "Add the value"),
        ("solve-equation", "x=33", "place 4"),
        ("stack-manipulation", "pop", "place 1"),
        ("stack-manipulation", "0 pop 1", "place 3: '1' cannot stand here. Write push1"),
        ("missing-duplicate", "01?0", "place 4: '0' cannot stand here. Write 1, as at place 2."),
        ("missing-duplicate", "0101", "no bit is hidden"),
        ("binary-addition", "101", "Add + and a second number"),
        ("binary-addition", "00+1", "place 3: write a number above 0 before the +"),
        ("dyck", "(<>)", "place 2: '<' is not a symbol. Use ( ) [ ]."),
        ("compute-sqrt", "00", "above 0"),
        ("associative-recall", "1=5 ?2", "place 3: '2' cannot stand here. Write a key that was stored: 1."),
        ("associative-recall", "?", "the string is empty"),
        ("image-recall", f"{BLANK} 01/1", "image 2: write 5 rows of 5 bits"),
        ("image-recall", f"{DOT} {OTHER_DOT} ? {DOT} {BLANK}", "image 4 is equally near"),
        pytest.param("parity-check", "1" * 100_001, "the limit is 100,000", id="too long"),
    ],
)
def test_an_ill_formed_string_names_the_place_and_the_mend(name, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        TASKS[name].from_words(text.split())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, 0], [0, 2]], "step 2: ask is 0 or 1"),
        ([[1, 0], [0.5, 0]], "step 2: 0.5 is not a symbol"),
        ([[1, 0], [0, 1], [1, 0]], "step 2: the string comes first"),
        ([[1, 0], [1, 1]], "Write 0, 1 here"),
        ([[1, 0], [0, 1], [0, 1]], "step 3: this string has no more answers"),
        ([[0, 1]], "the string is empty"),
    ],
)
def test_ill_formed_rows(rows, message):
    with pytest.raises(InputError, match=message):
        TASKS["parity-check"].from_rows(np.array(rows, float))

import json

import pytest

from memgp.engine.runtime.data import parse_document, to_json, typed
from memgp.tasks import InputError


@pytest.mark.parametrize("body", [{"note": "a\udc00"}, {"\ud83d": 1}, {"deep": [["\udbff b"]]}], ids=range(3))
def test_half_a_character_is_refused_anywhere_in_a_file(body):
    with pytest.raises(InputError, match="half of a character"):
        parse_document(json.dumps({"format": 1, **body}), "champion", 1)


def test_a_whole_pair_and_a_spelt_out_escape_are_text():
    data = {"format": 1, "note": "\U0001f600 \\ud800"}
    assert parse_document(json.dumps(data), "champion", 1) == data


def test_half_a_character_from_python_is_neither_converted_nor_saved():
    with pytest.raises(InputError):
        typed("\ud800", bytes)
    assert to_json({"name": "caf\udce9"}).encode() == b'{"name": "caf?"}'

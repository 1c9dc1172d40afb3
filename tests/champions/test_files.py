import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import Library, load, verify
from memgp.champions.champion import champion_text, parse_champion, stored_verdict
from memgp.champions.library import BUNDLED
from memgp.tasks import InputError

MINIMAL = (SAMPLES / "champion-1-minimal.json").read_text()
STORED = sorted([*SAMPLES.glob("champion-*.json"), *BUNDLED.glob("*.json")])


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_released_champions_open_whole_and_are_what_they_say(path):
    shutil.copy(ROOT / "docs/trials.csv", ".")  # the file of the champion of examples
    champion, data = load(path), json.loads(path.read_text())
    again = json.loads(champion_text(champion))
    assert again == data | {"task": again["task"] | data["task"]}
    if "verdict" in data:
        assert stored_verdict(champion) == verify(champion).status
    if training := data.get("training"):
        assert champion.test(seed=training["settings"]["seed"]).success == training["success"]


def test_a_bom_and_crlf_just_work():
    Path("c.json").write_bytes(b"\xef\xbb\xbf" + MINIMAL.replace("\n", "\r\n").encode())
    assert load("c.json").test().success == 100


def test_an_edit_by_hand_voids_the_stored_verdict():
    text = (BUNDLED / "thesis-4.1.json").read_text().replace("add(ARG0, ARG0)", "ARG1")
    assert stored_verdict(parse_champion(text, "edited")) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (MINIMAL[:90], "line 2.*cut short"),
        ("[1]", "not a champion file"),
        ('{"a": ' * 100_000, "nested too deeply"),
        (MINIMAL.replace('"format": 1', '"format": 99'), "format 99.*Upgrade"),
        (MINIMAL.replace('"format": 1', '"format": 1, "kind": "checkpoint"'), "memgp resume"),
        (MINIMAL.replace('"method": "trees",', ""), '"method" is missing'),
        (MINIMAL.replace('"no_op"', '"push"'), "stands twice"),
        (MINIMAL.replace('"no_op"', '"noop"'), "Did you mean no_op"),
        (MINIMAL.replace("protected_div", "div"), "trees: pop_head: column 1"),
        (MINIMAL.replace('"depth": 4', '"depth": 1e99'), "task: depth"),
        (MINIMAL.replace('"recall"', '"tasks/recall.py"'), "unknown task"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_named_with_its_cause(text, message):
    Path("bad.json").write_text(text)
    with pytest.raises(InputError, match=f"bad.json: .*{message}"):
        load("bad.json")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=150)
@given(st.sampled_from(sorted(SAMPLES.glob("champion-*.json"))), st.data())
def test_any_damage_gives_a_champion_that_runs_or_a_message(path, data):
    document = inner = json.loads(path.read_text())
    document.pop("training", None)
    while True:
        key = data.draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
        if not (isinstance(inner[key], dict | list) and inner[key] and data.draw(st.integers(0, 5))):
            break
        inner = inner[key]
    inner[key] = data.draw(JSON)
    with suppress(InputError):
        champion = parse_champion(json.dumps(document), "damaged")
        assert len(champion.trace().line_values(0)) == len(champion.agent.lines(champion.task))
        assert parse_champion(champion_text(champion), "again").agent == champion.agent


def test_the_library_never_overwrites_even_when_two_save_at_once(home):
    champion = replace(load("thesis-4.1"), name="[b]名 前")
    with ThreadPoolExecutor(8) as threads:
        paths = list(threads.map(lambda _: Library().add(champion), range(16)))
    assert len(set(paths)) == len(list(home.iterdir())) == 16
    assert load("[b]名 前 (16)").agent == champion.agent


def test_rename_and_delete_guard_what_is_there():
    library = Library()
    for name in ("a", "b"):
        library.add(load("thesis-4.1"), name)
    for new_name, message in [("b", "already"), ("thesis-4.2", "already"), ("../c", "cannot be a name")]:
        with pytest.raises(InputError, match=message):
            library.rename("a", new_name)
    with pytest.raises(InputError, match="comes with memgp"):
        library.delete("thesis-4.1")
    library.rename("a", "c")
    library.delete("b")
    assert [entry.name for entry in library.entries() if not entry.bundled] == ["c"]


def test_one_damaged_file_does_not_take_the_library_down(home):
    Library().add(load("thesis-4.1"), "good")
    (home / "bad.json").write_text("{")
    (home / "folder.json").mkdir()
    own = [(entry.name, bool(entry.problem)) for entry in Library().entries() if not entry.bundled]
    assert own == [("bad", True), ("folder", True), ("good", False)]

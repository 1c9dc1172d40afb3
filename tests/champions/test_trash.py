"""Deleting and putting back, and what the library notices about its files."""

from dataclasses import replace
from pathlib import Path

import pytest

from memgp.champions import Library, load
from memgp.champions.trash import Trash
from memgp.tasks import InputError


def test_undo_never_overwrites_a_name_that_was_taken_meanwhile():
    library = Library()
    Trash(library).delete([library.add(load("copy-example"), "mine")])
    library.add(load("recall-example"), "mine")
    assert [path.stem for path in Trash(library).undo()] == ["mine (2)"]
    assert (load("mine").task.name, load("mine (2)").task.name) == ("recall", "copy")
    assert Trash(library).undo() == []


def test_a_deletion_with_a_file_from_elsewhere_deletes_nothing():
    library = Library()
    own, other = library.add(load("copy-example"), "mine"), Path("other.json")
    other.write_text("{}")
    with pytest.raises(InputError, match="not a file of your library"):
        Trash(library).delete([own, other])
    assert own.exists() and other.exists()


def test_only_deletions_past_their_time_are_removed_for_good(monkeypatch):
    library = Library()
    for name, day in ("old", 1), ("recent", 20), ("new", 40):
        monkeypatch.setattr("time.time_ns", lambda day=day: day * 24 * 3600 * 10**9)
        Trash(library).delete([library.add(load("copy-example"), name)])
    assert [[path.stem for path in Trash(library).undo()] for _ in range(3)] == [["new"], ["recent"], []]


def test_entries_follow_a_file_that_changes():
    library = Library()
    path = library.add(load("copy-example"), "mine")
    assert library.entries()[0].champion.task.name == "copy"
    load("recall-example").save(path)
    assert library.entries()[0].champion.task.name == "recall"


def test_a_very_long_name_keeps_its_number():
    assert Library().add(replace(load("copy-example"), name="x" * 300 + "-17")).stem.endswith("x-17")


def test_the_import_command_skips_what_the_library_has(memgp):
    Path("trees.txt").write_text("push = ARG0")
    first, second = (memgp("import", "trees.txt", "--task", "recall", "--json").json for _ in range(2))
    assert first["skipped"] == [] and second["skipped"] == second["paths"] == first["paths"]
    assert "Skipped 1 champion" in memgp("import", "trees.txt", "--task", "recall").out

import errno
import os

import pytest

from memgp.tasks import InputError
from memgp.tasks.files import check_writable, read_text, write_text


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_text("kept.json", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"kept.json: cannot be written \(no space left"):
        write_text("kept.json", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.json", "old")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_bom_and_any_line_ending_read_alike(ending):
    write_text("file", f"\ufeffa{ending}b")
    assert read_text("file") == "a\nb"


def test_a_taken_name_is_not_replaced():
    write_text("name", "first")
    with pytest.raises(FileExistsError):
        write_text("name", "second", replace=False)
    assert read_text("name") == "first"


def test_a_link_is_written_through(tmp_path):
    write_text("real", "old")
    (tmp_path / "link").symlink_to("real")
    write_text("link", "new")
    assert read_text("real") == "new"


def test_a_place_that_cannot_be_written_is_known_beforehand(monkeypatch):
    write_text("file", "x")
    with pytest.raises(InputError, match="is not a folder"):
        check_writable("file/champion.json")
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="read-only"):
        check_writable("champion.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [(b" \n", "empty"), (b"\xff\xfea\0", "save it as UTF-8"), (b"x" * 2**21, "limit of 1 MB")],
    ids=["empty", "utf-16", "large"],
)
def test_unreadable_files_say_why(content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=f"file: .*{message}"):
        read_text("file", 1)


def test_a_failed_move_frees_the_name_that_it_claimed(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(InputError, match="cannot be written"):
        write_text(tmp_path / "new" / "champion.json", "text", replace=False)
    assert not list((tmp_path / "new").iterdir())

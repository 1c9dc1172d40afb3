"""The user's champions, in their data folder, and the bundled ones."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from memgp.tasks import InputError
from memgp.tasks.errors import MissingTask, expect, quoted
from memgp.tasks.files import move_to_new, write_text

from .champion import A_CHAMPION, Champion, champion_text, read_champion
from .front import row_with, split_row

BUNDLED = Path(__file__).parent / "bundled"
# Keys of a champion's record: the import or the seeds that it came with, and the run in the app that saved it.
SET, RUN = "set", "run"
_MAX_NAME_BYTES, _LONGEST_DEFAULT_NAME = 200, 150
_NOT_IN_NAMES = re.compile(r"[/\\\x00-\x1f\x7f]|^\.")


@dataclass(frozen=True)
class Entry:
    """A file in the library: its champion, or else why it does not open."""

    name: str
    path: Path
    bundled: bool
    champion: Champion | None
    problem: str = ""
    # Whether it names a task that is not loaded. It then opens only if it describes that task.
    lacks_task: bool = False


class Library:
    """A champion's name is its file's name. Nothing here ever overwrites a file."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or os.environ.get("MEMGP_HOME") or user_data_path("memgp")).expanduser()
        self._read: dict[Path, tuple[tuple[int, ...], Entry]] = {}

    def _paths(self) -> list[Path]:
        return [path for folder in (self.folder, BUNDLED) for path in sorted(folder.glob("[!.]*.json"))]

    def entries(self) -> list[Entry]:
        """The user's champions, then the bundled ones."""
        return list(self._each_entry())

    def _each_entry(self) -> Iterator[Entry]:
        """A file is read again only if it has changed, did not open, or lacked its task."""
        for path in self._paths():
            stamp = _stamp(path)
            known_stamp, entry = self._read.get(path, ((), None))
            if entry is None or entry.champion is None or entry.lacks_task or stamp != known_stamp:
                entry = _entry(path)
                self._read[path] = stamp, entry
            yield entry

    def _holding(self, champions: Sequence[Champion]) -> list[Path | None]:
        """For each, a file of the user's with the same agent on the same task, if there is one."""
        own = [entry for entry in self.entries() if not entry.bundled]
        paths = {entry.champion._digest: entry.path for entry in reversed(own) if entry.champion}
        return [paths.get(champion._digest) for champion in champions]

    def path(self, name: str) -> Path:
        for folder in (self.folder, BUNDLED):
            if os.path.isfile(folder / f"{name}.json"):
                return folder / f"{name}.json"
        close = get_close_matches(name[:100], [path.stem for path in self._paths()], n=1)
        if os.path.isfile(f"{name}.json"):
            close = [f"{name}.json"]
        advice = f"Did you mean {close[0]}?" if close else "`memgp list` shows the names."
        raise InputError(f"{name}: there is no such file, and no champion of that name. {advice}")

    def add(self, champion: Champion, name: str | None = None) -> Path:
        """Save under `name`, which must be free; or under the champion's own, with a number if it is taken."""
        expect(champion, Champion, A_CHAMPION)
        text = champion_text(champion)
        if name is not None:
            try:
                return self._write_new(name, text)
            except FileExistsError:
                raise _taken(name) from None
        names = names_like(champion.name)
        while True:
            with suppress(FileExistsError):
                return self._write_new(next(names), text)

    def _write_new(self, name: str, text: str) -> Path:
        path = self._free_path(name)
        write_text(path, text, replace=False)
        return path

    def rename(self, name: str, new_name: str) -> Path:
        source = self._own_path(name, "renamed")
        try:
            move_to_new(source, target := self._free_path(new_name))
        except FileExistsError:
            raise _taken(new_name) from None
        except OSError as error:
            raise InputError(f"{source}: cannot be renamed ({error.strerror}).") from None
        return target

    def delete(self, name: str) -> None:
        path = self._own_path(name, "deleted")
        try:
            path.unlink()
        except OSError as error:
            raise InputError(f"{path}: cannot be deleted ({error.strerror}).") from None

    def _own_path(self, name: str, verb: str) -> Path:
        path = self.path(name)
        if path.parent != self.folder:
            raise InputError(f"{name} comes with memgp, so it cannot be {verb}.")
        return path

    def _free_path(self, name: str) -> Path:
        if not name.strip() or _NOT_IN_NAMES.search(name) or len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
            raise InputError(
                f"{quoted(name)} cannot be a name. Use 1 to {_MAX_NAME_BYTES} bytes, with no slash and no dot first."
            )
        if any(os.path.lexists(folder / f"{name}.json") for folder in (self.folder, BUNDLED)):
            raise FileExistsError
        return self.folder / f"{name}.json"


def names_like(name: str) -> Iterator[str]:
    """The name made fit for a file, and then the same with (2), (3) and so on."""
    encoded = _NOT_IN_NAMES.sub("_", name).encode(errors="replace")
    if len(encoded) > _LONGEST_DEFAULT_NAME:  # the middle goes, as the end often holds a number
        half = _LONGEST_DEFAULT_NAME // 2
        encoded = encoded[: half - 1] + b"~" + encoded[-half:]
    base = encoded.decode(errors="ignore")
    yield base
    for number in count(2):
        yield f"{base} ({number})"


def _taken(name: str) -> InputError:
    return InputError(f"there is a champion named {name} already. Choose another name.")


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _entry(path: Path) -> Entry:
    try:
        if not path.is_file():
            raise InputError(f"{path}: this is not a file.")
        champion = read_champion(path)
    except InputError as error:
        return Entry(path.stem, path, path.parent == BUNDLED, None, str(error), isinstance(error, MissingTask))
    return Entry(path.stem, path, path.parent == BUNDLED, champion, lacks_task=bool(champion.task.why_no_episodes))


def _file_and_row(champion: str | Path) -> tuple[Path, int | None]:
    """A file that has the whole name comes before a row of a front."""
    source, nodes = split_row(str(champion))
    if nodes is not None:
        with suppress(InputError):
            if os.path.isfile(_file_named(champion)):
                return _file_named(champion), None
        return _file_named(Path(source) if isinstance(champion, Path) else source), nodes
    return _file_named(champion), None


def _file_named(champion: str | Path) -> Path:
    path = Path(os.path.expanduser(champion))
    is_file = os.path.exists(path) and not os.path.isdir(path)
    if is_file or isinstance(champion, Path) or os.sep in champion:
        return path
    return Library().path(champion.removesuffix(".json"))


def locate(champion: str | Path) -> Path:
    """The file that holds it. A path stays as it is; any other word is a name in the library."""
    return _file_and_row(champion)[0]


def load(champion: str | Path) -> Champion:
    """The champion at that path, or of that name in the library. NAME@12 is the row of 12 nodes in its front."""
    path, nodes = _file_and_row(champion)
    loaded = read_champion(path)
    return loaded if nodes is None else row_with(nodes, loaded.front, loaded.name).champion

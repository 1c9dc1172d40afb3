"""Deleting champions so that it can be undone. Each deletion is a folder in `.deleted`, named after its time."""

import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memgp.tasks import InputError
from memgp.tasks.files import move_to_new

from .library import Library, names_like

DAYS_KEPT = 30
_NANOSECONDS_KEPT = DAYS_KEPT * 24 * 3600 * 10**9


class Trash:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.folder = library.folder / ".deleted"

    def _deletions(self) -> list[Path]:
        """The oldest first."""
        folders = [path for path in self.folder.glob("[0-9]*") if path.name.isdecimal() and any(path.glob("*.json"))]
        return sorted(folders, key=lambda path: int(path.name))

    def delete(self, paths: Sequence[Path]) -> None:
        """Take these files out of the library, as one deletion."""
        for path in paths:
            if path.parent != self._library.folder or path.is_dir():
                raise InputError(f"{path}: this is not a file of your library, so it cannot be deleted.")
        now, earlier = time.time_ns(), self._deletions()
        for old in earlier:
            if now - int(old.name) > _NANOSECONDS_KEPT:
                shutil.rmtree(old, ignore_errors=True)
        # A coarse clock, or one that was set back, must not change the order.
        deletion = self.folder / str(max(now, int(earlier[-1].name) + 1) if earlier else now)
        for path in paths:
            try:
                deletion.mkdir(parents=True, exist_ok=True)
                path.rename(deletion / path.name)
            except OSError as error:
                raise InputError(f"{path}: cannot be deleted ({error.strerror}).") from None

    def undo(self) -> list[Path]:
        """Put back the last deletion, if there is one. A name that was taken meanwhile gets a number."""
        deletions = self._deletions()
        if not deletions:
            return []
        restored = [self._restore(path) for path in sorted(deletions[-1].glob("*.json"))]
        with suppress(OSError):
            deletions[-1].rmdir()
        return restored

    def _restore(self, path: Path) -> Path:
        name, other_names = path.stem, names_like(path.stem)
        while True:
            target = self._library.folder / f"{name}.json"
            try:
                move_to_new(path, target)
                return target
            except FileExistsError:
                name = next(other_names)
            except OSError as error:
                raise InputError(f"{path}: cannot be put back ({error.strerror}).") from None

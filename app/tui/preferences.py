"""What the app remembers from one start to the next. A file that is absent or damaged means the defaults."""

from contextlib import suppress
from pathlib import Path

import msgspec

from memgp.tasks import InputError
from memgp.tasks.files import read_bytes, write_bytes

FORMAT = 1

# What is typed or ticked in each field, by its name.
FieldValues = dict[str, str | bool]


class TrainChoices(msgspec.Struct):
    """Only the fields that differ from their defaults. Each task has its own options."""

    task: str = ""
    options: dict[str, FieldValues] = {}
    settings: FieldValues = {}


class Preferences(msgspec.Struct):
    format: int = FORMAT
    theme: str = ""
    train: TrainChoices = msgspec.field(default_factory=TrainChoices)


def _path(library_folder: Path) -> Path:
    return library_folder / "app" / "preferences.json"


def read_preferences(library_folder: Path) -> Preferences:
    try:
        stored = msgspec.json.decode(read_bytes(_path(library_folder), 1), type=Preferences)
    except (InputError, msgspec.DecodeError, ValueError, RecursionError):
        return Preferences()
    return stored if stored.format == FORMAT else Preferences()


def remember(library_folder: Path, **changes: str | TrainChoices) -> None:
    stored = read_preferences(library_folder)
    changed = msgspec.structs.replace(stored, **changes)
    if changed != stored:
        with suppress(InputError, UnicodeError):  # a read-only library must not get in the way
            write_bytes(_path(library_folder), msgspec.json.encode(changed))

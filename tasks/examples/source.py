"""Where examples are stored. A champion keeps this, so that it can find its rows again and tell if they changed."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, MissingTask, about, quoted
from ..files import as_text, read_bytes
from ..reading.records import Records
from ..reading.records_file import parse_records
from .columns import Columns
from .sequences import Sequences
from .split import HOLDOUT, Split, parting_of
from .steps import steps_of
from .tables import layout_of, read_table

MAX_MEGABYTES = 500
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".json", ".dat")


def names_examples(name: str) -> bool:
    """Whether a task's name is rather the path of a file of examples."""
    is_path = not name.endswith(".py") and bool(set(name) & {".", os.sep}) and os.path.exists(os.path.expanduser(name))
    return is_path or name.lower().endswith(SUFFIXES)


class StoredFile(NamedTuple):
    path: str
    digest: str

    @property
    def name(self) -> str:
        return Path(self.path).name


def read_records(path: str | Path, titles: Sequence[str] = ()) -> tuple[Records, StoredFile]:
    content = read_bytes(path, MAX_MEGABYTES)
    with about(path):
        records = parse_records(as_text(content), titles)
    return records, StoredFile(os.path.abspath(os.path.expanduser(path)), sha256(content).hexdigest()[:16])


def titles_of(columns: Columns) -> list[str]:
    layout = layout_of(columns)
    return [*layout.inputs, *layout.group, layout.answer]


@dataclass(frozen=True)
class Source:
    """`file` is what was trained on, and `test` what is held out, if that is another file. Python's lists have none."""

    file: StoredFile | None = None
    test: StoredFile | None = None
    holdout: float = HOLDOUT.default
    decimal: str | None = None

    @property
    def files(self) -> list[StoredFile]:
        return [file for file in (self.file, self.test) if file]

    @property
    def why_absent(self) -> str:
        """Empty if its files are there."""
        mend = "Name a file of examples with --data, or in Python call champion.with_data."
        if not self.files:
            return f"the examples were given in Python, and a champion does not hold them. {mend}"
        for file in self.files:
            if not os.path.isfile(file.path):
                return f"the examples were in {file.path}, which is gone. Put it back. Or: {mend}"
        return ""

    def to_data(self) -> dict[str, Any]:
        files = {key: file._asdict() if file else None for key, file in (("file", self.file), ("test", self.test))}
        return asdict(self) | files

    @classmethod
    def from_data(cls, data: Any) -> "Source":
        try:
            files = [data[key] and StoredFile(str(data[key]["path"]), data[key]["digest"]) for key in ("file", "test")]
            holdout, decimal = (
                HOLDOUT.read("holdout", data["holdout"]),
                {None: None, ".": ".", ",": ","}[data["decimal"]],
            )
        except (LookupError, TypeError):
            raise InputError(
                f"the source is damaged: {quoted(data)}. Take it from a champion that memgp saved."
            ) from None
        return cls(files[0] or None, files[1] or None, holdout, decimal)


def split_of(source: Source, columns: Columns) -> Split:
    """The examples, read again. A file that has changed is refused."""
    if source.why_absent:
        raise MissingTask(source.why_absent)
    for file in source.files:
        if sha256(read_bytes(file.path, MAX_MEGABYTES)).hexdigest()[:16] != file.digest:
            raise MissingTask(
                f"{file.path} has changed since it was trained on, so its held-out part is not known. "
                "Put the old file back, or train anew. To test or step on the new one, name it with --data."
            )
    return _read_again(source, columns)


@lru_cache(maxsize=2)
def _read_again(source: Source, columns: Columns) -> Split:
    held_out = read_sequences(source.test.path, columns, source.decimal)[1] if source.test else None
    if source.file is None:
        assert held_out is not None
        return Split(None, held_out)
    records, _ = read_records(source.file.path, titles_of(columns))
    parting = parting_of(steps_of(records, layout_of(columns)), 0 if source.test else source.holdout)
    split = parting.split(read_table(records, columns, source.decimal)[1], ())
    return split if held_out is None else replace(split, held_out=held_out)


def read_sequences(path: str | Path, columns: Columns, decimal: str | None) -> tuple[Columns, Sequences, StoredFile]:
    records, file = read_records(path, titles_of(columns))
    with about(path):
        return *read_table(records, columns, decimal), file

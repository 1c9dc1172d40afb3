"""Stored examples as a task. Training sees one part of them, and a test the other."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..episode import Episode
from ..errors import InputError, MissingTask, about, quoted
from ..lexicon import Lexicon
from ..task import Purpose, Task, stream_of
from .columns import Columns
from .given import is_frame, records_of_frame, steps_of_lists
from .layout import Request
from .packing import packed, unpacked
from .sequences import Sequences, encode
from .source import Source, read_records, read_sequences, split_of
from .split import HOLDOUT, Split
from .steps import symbols_of
from .tables import learn_steps, learn_table, read_table

# The keywords of `read_examples`.
FILE_KEYS = (*Request.__dataclass_fields__, "test", "holdout")


class Examples(Task):
    """Sequences with their answers, as lists or as a DataFrame. `read_examples` takes them from a file.

    A sequence is a string, or a list of steps. Its answer is one label, or a list with an answer or None for each step.
    A DataFrame has no `answers`, and takes the keywords of `read_examples`.
    """

    name = "examples"
    wants = "examples"
    usual_memory = "auto"
    first_format = 3

    def __init__(
        self, sequences: Any, answers: Any = None, *, test: Any = None, holdout: float = HOLDOUT.default, **reading: Any
    ) -> None:
        source = Source(holdout=HOLDOUT.read("holdout", holdout))
        if isinstance(answers, str):  # a DataFrame's answers are in a column, so this is their kind
            answers, reading = None, reading | {"answers": answers}
        request = _request(reading)
        columns, split = _learn_given(sequences, answers, request, source.holdout if test is None else 0)
        if test is not None:
            columns, held_out = sequences_in(test, columns, request.decimal)
            split = replace(split, held_out=_answered(held_out, columns))
        vars(self).update(_columns=columns, _source=source, split=split)

    @classmethod
    def of(cls, columns: Columns, source: Source, split: Split | None = None) -> Self:
        """Without a split, it is read from the source when it is first needed."""
        task = cls.__new__(cls)
        vars(task).update({"_columns": columns, "_source": source} | ({"split": split} if split else {}))
        return task

    @classmethod
    def whole(cls, sequences: Any, answers: Any, reading: Mapping[str, Any]) -> Self:
        """With nothing held out, for a caller who keeps a part to test on."""
        columns, split = _learn_given(sequences, answers, _request(reading), 0)
        return cls.of(columns, Source(), split)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        split = unpacked(options["data"]) if "data" in options else None
        return cls.of(Columns.from_data(options.get("columns")), Source.from_data(options.get("source")), split)

    @property
    def columns(self) -> Columns:
        columns: Columns = vars(self)["_columns"]
        return columns

    @property
    def source(self) -> Source:
        source: Source = vars(self)["_source"]
        return source

    @cached_property
    def split(self) -> Split:
        return split_of(self.source, self.columns)

    @property
    def training(self) -> Sequences:
        if self.split.training is None:
            raise MissingTask(f"{self} is only a file to test on. To train on it, read it with `read_examples`.")
        return self.split.training

    def with_data(self, data: Any, answers: Any = None, decimal: str | None = None) -> Self:
        """The same columns and names, with all of these examples held out."""
        if isinstance(data, str | os.PathLike):
            columns, sequences, file = read_sequences(Path(data), self.columns, decimal)
            return self.of(columns, Source(test=file, decimal=decimal), Split(None, sequences))
        columns, sequences = sequences_in(data if answers is None else (data, answers), self.columns, decimal)
        return self.of(columns, Source(), Split(None, sequences))

    @property
    def options(self) -> dict[str, Any]:
        return {"columns": self.columns.to_data(), "source": self.source.to_data()}

    @property
    def checkpoint_options(self) -> dict[str, Any]:
        return self.options if self.source.files else self.options | {"data": packed(self.split)}

    def replace(self, **options: Any) -> Self:
        if options:
            raise InputError(f"examples have no option {next(iter(options))}. Leave it out.")
        return self

    @property
    def why_no_episodes(self) -> str:
        return "" if "split" in vars(self) else self.source.why_absent

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.columns.input_names

    @property
    def class_count(self) -> int | None:
        return self.columns.classes

    @cached_property
    def _declared_lexicon(self) -> Lexicon:
        return self.columns.lexicon

    @property
    def tolerance(self) -> float:
        """As for a forecast, a real answer is a mistake if it is off by half a standard deviation."""
        return self.columns.spread / 2

    @property
    def short_name(self) -> str:
        stems = [re.sub(r"[^\w-]+", "-", Path(file.path).stem).strip("-")[:40] for file in self.source.files]
        return next(filter(None, stems), self.name)

    def episode(self, rng: np.random.Generator) -> Episode:
        return self.training.episode(int(rng.integers(len(self.training))))

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        """Each at most once. A test has the held-out ones in turn, from the seed's on. All else is of training."""
        rng = stream_of(purpose, seed)
        if purpose != "test":
            return map(self.training.episode, rng.permutation(len(self.training))[:count].tolist())
        held_out = self.split.held_out
        return (held_out.episode((seed + index) % len(held_out)) for index in range(min(count, len(held_out))))

    def from_text(self, text: str) -> Episode | None:
        """A string, as the file would hold it. Its label is asked for at the end."""
        if not self.columns.strings:
            return None
        symbols = symbols_of(text.strip(), self.columns.has_words)
        values = [self.columns.inputs[0].value_of(symbol) for symbol in symbols]
        if None in values or not values:
            return None
        return self.from_rows(np.array([*((value, 0) for value in values), (0, 1)], float))

    def show_item(self, item: float) -> str:
        word = self.columns.answer.word_for(item)
        return word if isinstance(word, str) else f"{word:.6g}"

    def __str__(self) -> str:
        files = self.source.files
        return f"{self.columns.answer.title} in {files[0].name if files else 'examples'}"

    def __repr__(self) -> str:
        return f"<Examples of {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Examples) and (self.columns, self.source) == (other.columns, other.source)

    def __hash__(self) -> int:
        return hash((self.columns, self.source))


def read_examples(
    path: str | Path,
    column: str | None = None,
    *,
    test: str | Path | None = None,
    holdout: float = HOLDOUT.default,
    **reading: Any,
) -> Examples:
    """The examples in a file. The keywords are `group`, `string`, `inputs`, `names`, `answers` and `decimal`."""
    request, holdout = _request(reading | {"column": column}), HOLDOUT.read("holdout", holdout)
    records, file = read_records(path, request.titles)
    with about(path):
        columns, split = learn_table(records, request, 0 if test else holdout)
    test_file = None
    if test:
        columns, held_out, test_file = read_sequences(test, columns, request.decimal)
        with about(test):
            split = replace(split, held_out=_answered(held_out, columns))
    return Examples.of(columns, Source(file, test_file, holdout, request.decimal), split)


def sequences_in(data: Any, columns: Columns, decimal: str | None = None) -> tuple[Columns, Sequences]:
    """A DataFrame, a pair of sequences and answers, or sequences alone, in the codes of these columns."""
    if is_frame(data):
        return read_table(records_of_frame(data), columns, decimal)
    is_pair = isinstance(data, tuple) and len(data) == 2
    sequences = list(data[0] if is_pair else data)
    answers = data[1] if is_pair else [None if columns.strings else [None] * _length(one) for one in sequences]
    steps = steps_of_lists(sequences, answers, [column.title for column in columns.inputs])
    if steps.layout.strings != columns.strings:
        shape = "one answer for each sequence" if columns.strings else "a list of answers for each sequence"
        raise InputError(f"training had {shape}. Give these examples alike.")
    return encode(steps, columns, decimal or ".")


def _length(sequence: Sequence[Any]) -> int:
    return len(symbols_of(sequence, False) if isinstance(sequence, str) else sequence)


def _answered(sequences: Sequences, columns: Columns) -> Sequences:
    if not len(sequences.asked):
        raise InputError(f"there is no answer to test on. Fill in the column {columns.answer.title}.")
    return sequences


def _request(reading: Mapping[str, Any]) -> Request:
    for key in reading.keys() - Request.__dataclass_fields__.keys():
        raise InputError(f"examples take no {quoted(key)}. They take: {', '.join(Request.__dataclass_fields__)}.")
    return Request(**reading)


def _learn_given(sequences: Any, answers: Any, request: Request, holdout: float) -> tuple[Columns, Split]:
    if is_frame(sequences) and answers is None:
        return learn_table(records_of_frame(sequences), request, holdout)
    if request.column or request.group or request.string:
        raise InputError("column, group and string name the columns of a DataFrame. With lists, leave them out.")
    named = (request.names,) if isinstance(request.names, str) else tuple(request.names or ())
    return learn_steps(steps_of_lists(sequences, answers, request.inputs), request, holdout, named)

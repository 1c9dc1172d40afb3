"""Files of examples on the command line: their flags, and `predict`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Group, Parameter

from memgp.tasks import InputError, Task, read_examples
from memgp.tasks.examples.words import counted, reading_data, reading_lines, unseen_lines
from memgp.tasks.files import write_text

from .flags import ChampionName, Json, flag
from .output import answer, notice, say, warn_if_compiling

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.champions.predicting import Place

Decimal = Annotated[Literal[".", ","] | None, flag("The decimal mark, if the file leaves it open.")]
Row = Annotated[int | None, flag("The row of the examples to show. Default: the first wrong one.", metavar="N")]


@Parameter(name="*", group=Group("A file of examples", sort_key=8))
@dataclass(kw_only=True)
class FileFlags:
    column: Annotated[str | None, flag("The column of the answers. A blank asks for none.", metavar="NAME")] = None
    group: Annotated[str | None, flag("The columns that tell sequences apart.", metavar="NAMES")] = None
    string: Annotated[str | None, flag("The column with a whole sequence in each row.", metavar="NAME")] = None
    inputs: Annotated[str | None, flag("The columns to read. Default: all others.", metavar="NAMES")] = None
    names: Annotated[str | None, flag("Columns of names that look like numbers.", metavar="NAMES")] = None
    answers: Annotated[
        Literal["classes", "real"] | None, flag("Right or wrong, or judged by their error. Default: from the column.")
    ] = None
    test: Annotated[str | None, flag("Hold out this file, and train on all of the other.", metavar="FILE")] = None
    holdout: Annotated[float | None, flag("The share that is held out. Default: 0.2.", metavar="X")] = None
    decimal: Decimal = None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def read(self, path: str, json: bool) -> tuple[Task, dict[str, Any]]:
        """The task, and what was read as keys for the JSON. Without `json`, that is printed."""
        if self.test and self.holdout is not None:
            raise InputError("give --test or --holdout, not both.")
        examples = read_examples(path, **self.given)
        if not json:
            say(*reading_lines(examples))
        return examples, {"read": reading_data(examples)}

    def refuse_for(self, task: str) -> None:
        for name in self.given:
            raise InputError(f"--{name} is for a file of examples, and {task} is none. Leave it out.")


@Parameter(name="*", group=Group("For a champion of examples", sort_key=8))
@dataclass(kw_only=True)
class DataFlags:
    data: Annotated[str | None, flag("A file with the columns of training. Default: its own.", metavar="FILE")] = None
    decimal: Decimal = None

    def applied_to(self, champion: "Champion") -> "Champion":
        from memgp.champions.predicting import as_examples

        if self.data is None:
            if self.decimal:
                raise InputError("--decimal is for the file of --data. Name one, or leave it out.")
            return champion
        changed = champion.with_data(self.data, decimal=self.decimal)
        trained_on, given = as_examples(champion.task).source.file, as_examples(changed.task).source.test
        if trained_on and given and trained_on.digest == given.digest:
            notice(f"{champion.name} was trained on this file. For the held-out part alone, leave --data out.")
        return changed


NO_FILE_FLAGS, NO_DATA_FLAGS = FileFlags(), DataFlags()


def place_in_examples(champion: "Champion", row: int | None, seed: int, sequence: str | None) -> "Place | None":
    """Where `trace` and `step` open a champion of examples, unless they were given a sequence or a seed."""
    from memgp.champions.predicting import place_to_open

    if row is not None and (sequence or seed):
        raise InputError("--row chooses the sequence, so leave out --sequence and --seed.")
    if row is None and (sequence or seed or champion.task.wants != "examples"):
        return None
    return place_to_open(champion, row)


def predict(
    champion: ChampionName,
    file: Annotated[str, flag("A file with the columns of training. It need not have the answers.")],
    /,
    *,
    out: Annotated[str | None, flag("A .csv, .tsv or .jsonl file. Default: print CSV.", metavar="FILE")] = None,
    decimal: Decimal = None,
    json: Json = False,
) -> None:
    from memgp.champions import load
    from memgp.champions.library import locate
    from memgp.champions.predicting import predict_file

    from .saving import check_destination

    loaded = load(champion)
    if out:
        check_destination(out, file, locate(champion))
    warn_if_compiling(champion=loaded)
    predictions = predict_file(loaded, file, decimal)
    for line in unseen_lines(predictions.unseen_rows):
        notice(line)
    data = {"rows": len(predictions.answers), "unseen_rows": predictions.unseen_rows}
    if out:
        write_text(out, predictions.text(Path(out).suffix.lower()))
        wrote = f"Wrote {counted(len(predictions.answers), 'row')} to {out}, with the column {predictions.title}."
        answer(json, data | {"path": out}, wrote)
    elif json:
        answer(json, data | {"predictions": predictions.answers})
    else:
        say(predictions.text(".csv").removesuffix("\n"))

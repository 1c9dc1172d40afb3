"""`forecast`."""

from typing import TYPE_CHECKING, Annotated, Literal

from ..words import plural
from .flags import Json, Out, Seed, flag
from .output import notice, say
from .training import CheckpointFile, Generations, run_training

if TYPE_CHECKING:
    from memgp.tasks.reading.series_file import SeriesFile


def forecast(
    file: Annotated[str, flag("A CSV file with the series in a column.")],
    /,
    *,
    column: Annotated[str | None, flag("The column's name, if several hold numbers.", metavar="NAME")] = None,
    ahead: Annotated[int, flag("How many next values to give. Default: 5.")] = 5,
    holdout: Annotated[float, flag("The share at the end that is kept for the test. Default: 0.2.")] = 0.2,
    season: Annotated[
        int | None, flag("Values in one season, or 0 for none. Default: from the dates.", metavar="N")
    ] = None,
    decimal: Annotated[str | None, flag("The decimal mark, if the file leaves it open.", metavar=".|,")] = None,
    gaps: Annotated[
        Literal["skip", "fill"] | None, flag("Leave missing values out, or repeat the value before each.")
    ] = None,
    seed: Seed = 0,
    generations: Generations = None,
    out: Out = None,
    checkpoint: CheckpointFile = None,
    json: Json = False,
) -> int:
    """Evolve a linear program that forecasts a series of your own."""
    from memgp.champions import Training
    from memgp.engine import Settings
    from memgp.engine.objectives.forecast import AHEAD
    from memgp.tasks.reading.season import AUTO
    from memgp.tasks.reading.series_file import read_series_file

    from .saving import check_destination

    read = read_series_file(file, column, decimal=decimal, gaps=gaps)
    task, season_note = read.seasoned(AUTO if season is None else season, holdout)
    check_destination(out, file, checkpoint)
    training = Training(task, Settings(seed=seed, generations=generations), checkpoint=checkpoint)
    ahead = AHEAD.read("ahead", ahead)
    if not json:
        say(*_how_it_was_read(read, gaps), season_note)
    if read.doubt:
        notice(read.doubt)
    facts = {
        "gaps": read.missing,
        "time_columns": read.time_columns,
        "newest_first": read.newest_first,
        "unread_time_columns": read.unread_columns,
        "season_note": season_note,
    }
    return run_training(training, out, json, ahead, facts)


def _how_it_was_read(read: "SeriesFile", gaps: str | None) -> list[str]:
    lines = [_time_taken(read)]
    if gaps == "skip":
        lines.append(f"Skipped {plural(read.missing, 'missing value')}.")
    if gaps == "fill":
        lines.append(
            f"Found {plural(read.missing, 'missing value')}. Each between known values repeats the one before."
        )
    return lines


def _time_taken(read: "SeriesFile") -> str:
    if not read.time_columns:
        return "No column was read as time, so the rows are taken in the file's order."
    time = " and ".join(read.time_columns)
    if read.interval:
        time += f", a row every {read.interval}"
    if read.newest_first:
        return f"Time: {time}. The file runs newest first, so it was turned round."
    return f"Time: {time}. The file runs oldest first."

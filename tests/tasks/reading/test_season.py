from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from memgp.champions import load, train
from memgp.engine.objectives.baselines import baselines
from memgp.engine.objectives.forecast import assess
from memgp.engine.search.checkpoint import Checkpoint
from memgp.tasks import InputError, make_task, read_series
from memgp.tasks.reading.series_file import read_series_file

SAMPLES = Path(__file__).parents[2] / "samples"


def pattern(count, season=12):
    rng = np.random.default_rng(0)
    return 100 + rng.normal(0, 10, season)[np.arange(count) % season] + rng.normal(0, 1, count)


def written(step, count, without=()):
    table = pd.DataFrame({"date": pd.date_range("2001-01-01", periods=count, freq=step), "units": pattern(count)})
    table.drop(list(without)).round({"units": 2}).to_csv("s.csv", index=False)
    return "s.csv"


@pytest.mark.parametrize(
    ("step", "season"), [("MS", 12), ("ME", 12), ("QS", 4), ("W", 52), ("D", 7), ("B", 5), ("h", 24), ("YS", 0)]
)
def test_the_dates_give_the_season(step, season):
    assert read_series_file(written(step, 200)).seasoned("auto").series.seasonal_lag == season


def test_no_season_is_taken_from_a_short_or_shifted_series_or_unasked():
    assert "needs 36 values" in read_series_file(written("MS", 40)).seasoned("auto").note
    assert read_series(written("MS", 99)).name == "series"
    assert read_series(written("MS", 99, [50]), gaps="fill", season="auto").seasonal_lag == 12
    with pytest.warns(UserWarning, match="shifted"):
        assert read_series("s.csv", gaps="skip", season="auto").seasonal_lag == 0


@pytest.mark.parametrize("season", [1, -3, 367, 40, "often"])
def test_a_season_that_cannot_be_is_refused(season):
    with pytest.raises(InputError, match="0 for none"):
        read_series(written("MS", 60), season=season)


def test_no_baseline_sees_its_target_or_a_later_value():
    values = pattern(100)
    changed = np.concatenate([values[:80], values[80:] + 50])
    before, after = (baselines(make_task("seasonal-series", values=tuple(series))) for series in (values, changed))
    for model in before:
        np.testing.assert_allclose(before[model].predicted[:80], after[model].predicted[:80], rtol=1e-12)
    assert before["last season"].predicted[49] == values[38]


@pytest.mark.parametrize("trend", [0, 3])
def test_the_program_reads_the_season_and_the_report_names_each_better_baseline(trend):
    task = make_task("seasonal-series", values=tuple(pattern(200) + trend * np.arange(200)))
    result = assess(train(task, generations=3).agent.compile(task), task)
    errors = {model: scores["test"] for model, scores in result.nmse.items()}
    assert result.nmse["champion"]["train"] < result.nmse["last season"]["train"]
    assert errors["champion"] < errors["last value"]
    assert set(result.beaten_by["test"]) == {model for model in errors if errors[model] < errors["champion"]}
    assert result.comparison()[0].startswith("A baseline beats" if result.beaten_by["test"] else "No baseline")


def test_the_samples_open_and_go_on():
    assert load(SAMPLES / "champion-2-seasonal.json").agent.readout.season.length == 4
    assert list(Checkpoint(SAMPLES / "checkpoint-2-seasonal.json").resume(3, None, None))[-1].generation == 3

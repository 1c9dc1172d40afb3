"""Series as people download them: times in many forms, and missing values."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.app.cli.forecasting import forecast
from memgp.tasks import InputError, read_series
from memgp.tasks.reading.series_file import read_series_file

VALUES = [100.5 + at * 37 % 101 for at in range(30)]
DAYS = [datetime(2023, 2, 20, tzinfo=UTC) + timedelta(at) for at in range(30)]
HOURS = [DAYS[0] + timedelta(hours=at) for at in range(30)]
MONTHS = [datetime(2019 + at // 12, at % 12 + 1, 1) for at in range(30)]


def saved(folder, times, head="date,level", values=VALUES, order=1):
    rows = [f"{time},{value}" for time, value in zip(times, values, strict=True)]
    (folder / "s.csv").write_text("\n".join([head, *rows[::order]]))
    return folder / "s.csv"


def zone(at):
    return timezone(timedelta(hours=1 if at < 12 else 2))


FORMS = {
    "compact days": ("date", [f"{day:%Y%m%d}" for day in DAYS], "day"),
    "compact months": ("code", [f"{month:%Y%m}" for month in MONTHS], "month"),
    "Unix seconds": ("when", [int(hour.timestamp()) for hour in HOURS], "hour"),
    "Unix milliseconds": ("open_time", [int(day.timestamp()) * 1000 for day in DAYS], "day"),
    "days as the clocks change": ("date", [day.replace(tzinfo=zone(at)) for at, day in enumerate(DAYS)], "day"),
    "hours as the clocks change": ("date", [hour.astimezone(zone(at)) for at, hour in enumerate(HOURS)], "hour"),
    "spelt out": ("when", [f'"{day:%A, %B %d, %Y}"' for day in DAYS], "day"),
    "quarters": ("when", [f"Q{at % 4 + 1} {2010 + at // 4}" for at in range(30)], "3 months"),
    "weeks": ("when", [f"{DAYS[0] + timedelta(weeks=30 + at):%G-W%V}" for at in range(30)], "week"),
    "year and month": ("year,month", [f"{month.year},{month.month}" for month in MONTHS], "month"),
    "month by name": ("Month,Year", [f"{month:%b,%Y}" for month in MONTHS], "month"),
    "year, month and day": ("year,month,day", [f"{day:%Y,%m,%d}" for day in DAYS], "day"),
    "date and clock": ("date,clock", [f"{hour:%d/%m/%Y,%H:%M}" for hour in HOURS], "hour"),
    "years in the second column": ("land,year", [f"Peru,{1980 + at}" for at in range(30)], "year"),
    "fractions of years": ("time", [round(2001 + at / 12, 3) for at in range(30)], "None"),
    "a spreadsheet's day numbers": ("date", range(45000, 45030), "None"),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("names", "times", "interval"), FORMS.values(), ids=FORMS)
def test_times_give_the_order_and_the_interval(names, times, interval, order, tmp_path):
    read = read_series_file(saved(tmp_path, times, f"{names},level", order=order))
    assert list(read.series.values) == VALUES
    assert (read.newest_first, str(read.interval), read.doubt) == (order == -1, interval, None)


@pytest.mark.parametrize("name", ["date", "Stichtag"])
def test_a_time_that_cannot_be_read_is_named(name, tmp_path):
    path = saved(tmp_path, [f"Frühjahr {1980 + at}" for at in range(30)], f"{name},level")
    with pytest.warns(UserWarning, match=f"'{name}' may be the time"):
        assert list(read_series(path).values) == VALUES


@pytest.mark.parametrize("name", ["debt", "lead time"])
def test_falling_amounts_do_not_turn_the_file_round(name, tmp_path):
    path = saved(tmp_path, range(90000, 60000, -1000), f"{name},level")
    assert list(read_series_file(path, "level").series.values) == VALUES


def test_a_year_and_a_month_need_no_header(tmp_path):
    path = saved(tmp_path, [f"{month:%Y,%m}" for month in MONTHS], "", order=-1)
    assert list(read_series(path, "column 3").values) == VALUES


@pytest.mark.parametrize("head", ["Price,Low,Level\nTicker,AB,AB\nDate,,", "date,low,level\n,m,m"])
def test_more_rows_of_names_may_follow_the_header(head, tmp_path):
    assert list(read_series(saved(tmp_path, [f"{day.date()},7" for day in DAYS], head), "level").values) == VALUES


def test_points_between_semicolons_may_mark_thousands(tmp_path):
    (tmp_path / "s.csv").write_text("year;level\n" + "".join(f"{1990 + at};4.{110 + at}\n" for at in range(30)))
    with pytest.raises(InputError, match="--decimal"):
        read_series(tmp_path / "s.csv")
    assert read_series(tmp_path / "s.csv", decimal=",").values[0] == 4110


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.integers(1, 28), st.sampled_from([None, "", "NA", ".", "#DIV/0!"]), min_size=2, max_size=5),
    st.sampled_from([1, -1]),
)
def test_gaps_are_counted_skipped_or_filled(tmp_path, holes, order):
    rows = [at for at in range(30) if holes.get(at, "") is not None]
    cells = [holes.get(at, VALUES[at]) for at in rows]
    path = saved(tmp_path, [DAYS[at].date() for at in rows], values=cells, order=order)
    known = [at for at in range(30) if at not in holes]
    with pytest.raises(InputError, match=f"{len(holes)} values are missing.*--gaps skip"):
        read_series(path)
    assert list(read_series(path, gaps="skip").values) == [VALUES[at] for at in known]
    latest = [max(at for at in known if at <= now) for now in range(30)]
    assert list(read_series(path, gaps="fill").values) == [VALUES[at] for at in latest]


def test_an_error_in_a_lone_column_is_no_comment(tmp_path):
    (tmp_path / "s.csv").write_text("\n".join(map(str, ["level", "#DIV/0!", *VALUES])))
    assert read_series_file(tmp_path / "s.csv", gaps="skip").missing == 1


def test_a_gap_too_wide_to_fill_is_refused(tmp_path):
    with pytest.raises(InputError, match="Use --gaps skip"):
        read_series(saved(tmp_path, [*HOURS[:-1], HOURS[-1].replace(year=2900)]), gaps="fill")


def test_forecast_says_how_it_read_the_file(tmp_path, capsys):
    path = str(saved(tmp_path, DAYS, values=[*VALUES[:9], "", *VALUES[10:]], order=-1))
    forecast(path, gaps="skip", generations=1, out=str(tmp_path / "a.json"))
    said = " ".join(capsys.readouterr().out.split())
    assert "Time: date, a row every day. The file runs newest first" in said
    assert "Skipped 1 missing value." in said
    forecast(path, gaps="fill", generations=1, out=str(tmp_path / "b.json"), json=True)
    facts = json.loads(capsys.readouterr().out)
    assert (facts["gaps"], facts["time_columns"], facts["newest_first"]) == (1, ["date"], True)


def test_pandas_is_not_loaded_until_a_series_is_read():
    code = "import sys, memgp.tasks, memgp.app.cli.forecasting; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"

from contextlib import suppress
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.tasks import InputError, read_series

VALUES = [round(1000 + (year * 37 % 101) * 12.5, 1) for year in range(30)]


def table(row="{year},{value}", head="year,sales\n", number=str, order=1):
    rows = [row.format(year=1990 + at, value=number(value)) for at, value in enumerate(VALUES)]
    return head + "\n".join(rows[::order]) + "\n"


def comma(value):
    return str(value).replace(".", ",")


def read(tmp_path, text, column="sales", **options):
    (tmp_path / "series.csv").write_bytes(text.encode())
    return list(read_series(tmp_path / "series.csv", column, **options).values)


@pytest.mark.parametrize(
    "text",
    [
        table(),
        "\ufeff" + table().replace("\n", "\r\n"),
        table("{year};{value}", "Year; SALES \n", comma),
        table("{year}\t{value}", "year\tsales\n"),
        table(head="Sales, by year\n\nyear,sales\n,\n") + ",\n\n",
        table("{year},{value},,", "sales,,,\nyear,sales,,\n"),
        table("{year};{value}", "sep=;\nyear;sales\n"),
        table('"{year}","{value}"', number=lambda value: f"${value:,.2f}"),
        table("{year};{value}", "year;sales\n", lambda value: f"{value:,.1f}".translate({44: ".", 46: ","})),
        table("{value}", "sales\n", comma),
        table("{year}-01-31,{value}", "date,sales\n", order=-1),
        table(order=-1),
    ],
)
@pytest.mark.parametrize("column", ["sales", None])
def test_a_series_reads_the_same_however_it_was_saved(text, column, tmp_path):
    assert read(tmp_path, text, column) == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table().replace(f"1993,{VALUES[3]}", "1993,"), "row 5: sales has no value"),
        (table().replace(f"1993,{VALUES[3]}", "1993,n/a"), "row 5: sales is 'n/a'"),
        (table().replace(f"1990,{VALUES[0]}", "1990,NaN"), "row 2: sales is 'NaN'"),
        (table().replace(f"1993,{VALUES[3]}\n", ""), "row 5: 1994 follows 1992"),
        (table("{value}", "sales\n").replace(f"{VALUES[3]}\n", "\n"), "row 5 is empty"),
        (table() + "Total,99999\n", "row 32"),
        (table(number=comma), "more cells than the header"),
        (table("{year};{value}", "year;sales\n", lambda value: f"{value:,.0f}"), "--decimal"),
        (table(head="year,income\n"), "unknown column 'sales'"),
        ("year,sales\n1,2\n2,3\n", "from 20 to 10,000 values"),
        ("a,b\nc,d\n", "no numbers"),
    ],
)
def test_a_fault_is_reported_with_its_row(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_the_user_settles_an_open_decimal_mark(tmp_path):
    text = table("{year};{value}", "year;sales\n", lambda value: f"{value:,.0f}")
    assert read(tmp_path, text, decimal=".")[0] == 1000
    assert read(tmp_path, text, decimal=",")[0] == 1


@pytest.mark.parametrize("row", ["{year},{value},{value}", "{year},,"], ids=["two columns", "only the years"])
def test_a_column_is_not_guessed(tmp_path, row):
    with pytest.raises(InputError, match="--column"):
        read(tmp_path, table(row, "year,sales,costs\n"), None)


@settings(max_examples=200)
@given(st.integers(0, 400), st.text('01-,.;\t\n\r"ae\0', max_size=8), st.sampled_from(["sales", None]))
def test_any_damage_gives_a_series_or_a_message(tmp_path, at, damage, column):
    with suppress(InputError):
        assert len(read(tmp_path, table()[:at] + damage + table()[at + 2 :], column)) >= 20


def dated(times, name="date"):
    return f"{name},sales\n" + "".join(f"{time},{value}\n" for time, value in zip(times, VALUES, strict=False))


def every(count=30, **step):
    return [datetime(2024, 1, 1) + at * timedelta(**step) for at in range(count)]


EVEN_TIMES = {
    "years": [str(1990 + at) for at in range(30)],
    "seasons": [f"{1990 + at}-{(91 + at) % 100:02}" for at in range(30)],
    "months": [f"{2020 + at // 12}-{at % 12 + 1:02}" for at in range(30)],
    "quarter ends": [date(2020 + at // 4, at % 4 * 3 + 1, 1) - timedelta(1) for at in range(30)],
    "six weeks": [time.date() for time in every(weeks=6)],
    "weeks": [time.date() for time in every(weeks=1)],
    "days": [time.date() for time in every(days=1)],
    "American months": [f"{at % 12 + 1}/1/{2020 + at // 12}" for at in range(30)],
    "British months": [f"01/{at % 12 + 1:02}/{2020 + at // 12}" for at in range(30)],
    "named months": [f"{date(2020 + at // 12, at % 12 + 1, 1):%b-%y}" for at in range(30)],
    "German days": [f"{time:%d.%m.%Y}" for time in every(days=1)],
    "American hours": [f"{time:%m/%d/%y %I:%M %p}" for time in every(hours=1)],
    "six hours": every(hours=6),
    "hours": [f"{time.date()} {time.hour}:00" for time in every(hours=1)],
}


@pytest.mark.parametrize("times", EVEN_TIMES.values(), ids=EVEN_TIMES)
def test_even_times_are_read_either_way_round_and_a_gap_is_found(times, tmp_path):
    assert read(tmp_path, dated(times)) == VALUES
    assert read(tmp_path, dated(times[::-1])) == VALUES[::-1]
    with_gaps = times[:5] + times[6:12] + times[13:20] + times[21:]
    with pytest.raises(InputError, match=f"row 7: {times[6]} follows {times[4]}"):
        read(tmp_path, dated(with_gaps))


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("date", [time.date() for time in every(50, days=1) if time.weekday() < 5 and time.day != 15]),
        ("time", [time for time in every(120, hours=1) if 9 <= time.hour < 17]),
        ("date", [date(2024, 1, 1) + timedelta(at * at) for at in range(30)]),
        ("month", [at % 12 + 1 for at in range(30)]),
        ("week", [(at + 40) % 52 + 1 for at in range(30)]),
        ("year,quarter", [f"{2020 + at // 4},Q{at % 4 + 1}" for at in range(30)]),
    ],
    ids=["working days", "working hours", "uneven", "months of the year", "weeks of the year", "a year of quarters"],
)
def test_times_that_skip_or_repeat_by_design_are_no_gap(name, times, tmp_path):
    assert read(tmp_path, dated(times, name)) == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (dated([1990 + at * 7 % 30 for at in range(30)]), "row 7: 1995 follows 2018"),
        (dated([f"{2020 - at // 4},Q{at % 4 + 1}" for at in range(30)], "year,quarter"), "Sort it oldest first"),
        (dated([f"{day},{shop}" for day in EVEN_TIMES["days"] for shop in "AB"], "date,shop"), "row 3: 2024-01-01"),
        (dated([f"2023-02-{day:02}" for day in range(1, 31)]), "row 30: '2023-02-29' is not a time"),
        (dated(EVEN_TIMES["days"]) + "Summe,99999\n", "row 32: 'Summe' is not a time"),
        (dated(EVEN_TIMES["years"]) + "Summe,99999\n", "row 32: 'Summe' is not a time"),
        (dated(EVEN_TIMES["days"]).replace(str(VALUES[0]), "about 9"), "row 2: sales is 'about 9'"),
        (dated(["week"] * 30).replace(str(VALUES[0]), "#DIV/0!"), "row 2: sales is '#DIV/0!'"),
    ],
)
@pytest.mark.parametrize("column", ["sales", None])
def test_rows_that_do_not_fit_the_others_are_refused(text, message, column, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, column)


def test_dates_count_for_more_than_an_index(tmp_path):
    text = dated([f"{at},{day}" for at, day in enumerate(EVEN_TIMES["days"][::-1])], ",date")
    assert read(tmp_path, text, None) == VALUES[::-1]


def test_a_number_in_the_header_is_no_value(tmp_path):
    assert read(tmp_path, dated(EVEN_TIMES["months"]).replace("sales", "2023"), None) == VALUES

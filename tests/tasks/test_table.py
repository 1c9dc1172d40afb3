from contextlib import suppress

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

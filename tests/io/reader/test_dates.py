"""Detection and parsing of date columns."""

import pandas as pd
import pytest

from metricwise.io.reader.dates import holds_dates, parse_dates

DATES = pd.Series(pd.date_range("2024-01-01", periods=70))


@pytest.mark.parametrize(
    "date_format",
    ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d-%b-%Y", "%d %B %Y", "%A, %B %d, %Y"],
)
def test_common_date_formats_are_parsed(date_format):
    assert holds_dates(DATES.dt.strftime(date_format))
    assert parse_dates(DATES.dt.strftime(date_format)).tolist() == DATES.tolist()


@pytest.mark.parametrize(
    "date_format",
    [
        "%Y-%m-%dT%H:%M:%S+02:00",
        "%Y-%m-%d %H:%M:%S.%fZ",
        "%m/%d/%y %H:%M",
        "%d/%m/%Y %I:%M %p",
        "%b %d, %Y, %H:%M UTC",
    ],
)
def test_timestamps_keep_local_time(date_format):
    timestamps = DATES + pd.to_timedelta(DATES.index * 20, unit="min")
    assert holds_dates(timestamps.dt.strftime(date_format))
    assert parse_dates(timestamps.dt.strftime(date_format)).tolist() == timestamps.tolist()


def test_invalid_date_becomes_nat():
    cells = pd.Series(["2024-01-31", None, "?", "May", "2024-02-30", "2024-01-31 25:00"])
    dates = parse_dates(cells)
    assert dates.notna().tolist() == [True] + [False] * 5


def test_day_first_date_does_not_affect_iso_dates():
    dates = parse_dates(pd.Series(["2024-01-02", "25/01/2024", "03/04/2024", "2024-03-04"]))
    assert dates.dt.strftime("%m-%d").tolist() == ["01-02", "01-25", "04-03", "03-04"]


def test_ambiguous_day_and_month_order_is_rejected():
    with pytest.raises(ValueError, match="day or the month comes first"):
        parse_dates(pd.Series(["01/02/2024", "03/04/2024"]))


@pytest.mark.parametrize(
    "cells", [[2019, 2020], ["1.5", "12.25"], ["May", "June"], ["10-20", "20-30"], [None, "?"]]
)
def test_non_date_column_is_not_detected(cells):
    assert not holds_dates(pd.Series(cells))


@pytest.mark.parametrize("date_format", ["%b-%y", "%B-%y", "%b-%Y", "%m.%Y", "%m/%Y"])
def test_month_with_two_digit_year_is_parsed(date_format):
    months = pd.Series(pd.date_range("2025-01-01", periods=24, freq="MS"))
    assert holds_dates(months.dt.strftime(date_format))
    assert parse_dates(months.dt.strftime(date_format)).tolist() == months.tolist()


@pytest.mark.parametrize(
    ("date_format", "day_count", "message"),
    [
        ("%b-%d", 70, "a day or a year"),
        ("%b %d", 5, "a day or a year"),
        ("%y-%m-%d", 70, "the day or the year comes first"),
    ],
)
def test_two_digits_that_may_be_day_or_year_are_rejected(date_format, day_count, message):
    with pytest.raises(ValueError, match=message):
        parse_dates(pd.Series(pd.date_range("2024-01-01", periods=day_count).strftime(date_format)))


def test_mixed_day_and_month_order_is_rejected():
    with pytest.raises(ValueError, match="day or the month comes first"):
        parse_dates(pd.Series(["25/01/2024", "01/26/2024", "03/04/2024"]))

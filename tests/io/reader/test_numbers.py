"""Conversion of cells to numbers, missing values or text."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metricwise.io.reader.numbers import parse_numbers


def build_tsv(*cells):
    """Return tab-separated text with `cells` in column `n`."""
    return "churn\tn\n" + "".join(f"no\t{cell}\n" for cell in cells)


class TestNumberFormats:
    @pytest.mark.parametrize(
        ("cell", "expected"),
        [
            ("45%", 0.45),
            ("0,7 %", 0.007),
            ("1.234,5 €", 1234.5),
            ("-$1,234.50", -1234.5),
            ("($15)", -15),
            ("\N{MINUS SIGN}4", -4),
            ("1\N{NO-BREAK SPACE}234,5", 1234.5),
            ("1'234.5", 1234.5),
            ("12,34,567", 1234567),
            ("+.5e-1", 0.05),
        ],
    )
    def test_formatted_number_is_parsed(self, read_content, cell, expected):
        assert read_content(build_tsv(cell, 7))["n"].tolist() == [expected, 7]

    @given(st.floats(-1e12, 1e12))
    def test_formatted_number_round_trips_with_either_decimal_mark(self, number):
        point_text = f"{number:,.2f}"
        comma_text = point_text.translate(str.maketrans(",.", ".,"))
        cases = (point_text, "."), (comma_text, ","), (point_text, None), (comma_text, None)
        for text, decimal_mark in cases:
            assert parse_numbers(pd.Series([text]), decimal_mark).item() == float(f"{number:.2f}")

    @given(st.text("0123.,' %e+-$()", max_size=8), st.sampled_from(".,"))
    def test_fast_path_matches_general_path(self, cell, decimal_mark):
        fast_result = parse_numbers(pd.Series([cell]), decimal_mark)
        general_result = parse_numbers(pd.Series([cell, "x"]), decimal_mark)
        np.testing.assert_equal(fast_result[0], general_result[0])

    def test_ratio_remains_text(self, read_content):
        ratios = ["1:10", "1:20", "1:40"]
        assert read_content(build_tsv(*ratios))["n"].tolist() == ratios

    @pytest.mark.parametrize("trailer", ["", "\n", "no\t\n"])
    def test_long_identifiers_keep_every_digit(self, read_content, trailer):
        identifiers = [str(76561190000000000 + offset) for offset in range(50)]
        assert read_content(build_tsv(*identifiers) + trailer)["n"].dropna().tolist() == identifiers

    @pytest.mark.parametrize("cell", ["inf", "Inf", "Infinity"])
    def test_infinity_is_parsed_as_number(self, read_content, cell):
        assert read_content(build_tsv(cell, 0.5))["n"].tolist() == [np.inf, 0.5]


class TestNonNumericCells:
    def test_missing_markers_are_unlimited(self, read_content):
        numbers = read_content(build_tsv("?", "#N/A", "NA", "n/A", "-", "", 3))["n"]
        np.testing.assert_equal(numbers.to_numpy(), [np.nan] * 6 + [3])

    def test_text_becomes_nan_only_below_ten_percent_of_column(self, read_content):
        numbers = read_content(build_tsv("lost", *[1] * 10))["n"]
        np.testing.assert_equal(numbers.tolist(), [np.nan] + [1] * 10)
        assert read_content(build_tsv("lost", *[1] * 9))["n"].tolist() == ["lost"] + ["1"] * 9

    @pytest.mark.parametrize("cell", ["4.2k", "<30", "*0.6", "01067"])
    def test_single_unit_range_or_code_keeps_column_as_text(self, read_content, cell):
        assert read_content(build_tsv(cell, *[132] * 30))["n"].tolist()[:2] == [cell, "132"]

    def test_boolean_text_is_not_converted(self, read_content):
        assert read_content(build_tsv("TRUE", "FALSE"))["n"].tolist() == ["TRUE", "FALSE"]


class TestDecimalMark:
    def test_ambiguous_number_requires_decimal_option(self, read_content):
        content = "churn;spend\nyes;987\nno;1.250\n"
        with pytest.raises(ValueError, match=r"Row 3 of 'spend' holds '1.250'.*`decimal"):
            read_content(content)
        assert read_content(content, decimal=",")["spend"].tolist() == [987, 1250]
        assert read_content(content, decimal=".")["spend"].tolist() == [987, 1.25]

    @pytest.mark.parametrize("cell", ["1,081", "1.081", "$1,081"])
    @pytest.mark.parametrize("row_count", [1, 300])
    def test_quoted_number_in_csv_is_ambiguous(self, read_content, cell, row_count):
        content = "churn,spend\n" + "no,950\n" * row_count + f'yes,"{cell}"\n'
        with pytest.raises(ValueError, match=f"Row {row_count + 2} of 'spend'.*`decimal"):
            read_content(content)
        actual = {
            read_content(content, decimal=decimal_mark)["spend"].iloc[-1] for decimal_mark in ".,"
        }
        assert actual == {1081, 1.081}

    def test_unquoted_point_in_csv_determines_decimal_mark(self, read_content):
        assert read_content('churn,n,town\n"yes",1.234,"Ely"\n')["n"].item() == 1.234
        table = read_content('churn,a,b\nyes,1.234,"1,081"\n')
        assert table.iloc[0].tolist() == ["yes", 1.234, 1081]

    def test_decimal_option_overrides_detection(self, read_content):
        content = "churn;spend\nyes;0.5\nno;1.250\nno;2.000\n"
        assert read_content(content)["spend"].tolist() == [0.5, 1.25, 2]
        assert read_content(content, decimal=",")["spend"].tolist() == ["0.5", "1.250", "2.000"]
        content = "churn,spend,rate\nyes,1.250,0.5\nno,2.000,0.7\n"
        assert read_content(content, decimal=",")["spend"].tolist() == [1250, 2000]

    def test_ambiguous_number_in_column_with_both_marks_is_rejected(self, read_content):
        with pytest.raises(ValueError, match=r"Row 4 of 'n' holds '1,250'"):
            read_content(build_tsv("0.5", "0,5", "1,250"))

"""Sheet selection and cell conversion for workbooks."""

import datetime
from io import BytesIO

import openpyxl
import pandas as pd
import pytest


def build_workbook(*rows):
    workbook = openpyxl.Workbook()
    for row in rows or [["churn", "n"], ["yes", 1], ["no", 2]]:
        workbook.active.append(row)
    return workbook


def serialize_workbook(workbook):
    workbook.save(buffer := BytesIO())
    return buffer.getvalue()


class TestSheetSelection:
    def test_label_selects_sheet_and_header_row(
        self, read_content, expected_table, assert_expected_table
    ):
        with pd.ExcelWriter(buffer := BytesIO()) as writer:
            glossary = pd.DataFrame({"column": ["churn"], "meaning": ["left us"]})
            glossary.to_excel(writer, sheet_name="Notes", index=False)
            expected_table.to_excel(writer, sheet_name="March", index=False, startrow=2, startcol=1)
        table = read_content(buffer.getvalue())
        assert_expected_table(table)
        assert table.index[0] == 4

    def test_label_on_two_sheets_requires_sheet_option(self, read_content):
        workbook = build_workbook()
        april_sheet = workbook.copy_worksheet(workbook.active)
        workbook.active.title, april_sheet.title, april_sheet["B2"] = "March", "April", 99
        with pytest.raises(ValueError, match=r"'March' and 'April' each have.*`sheet`"):
            read_content(serialize_workbook(workbook))
        assert read_content(serialize_workbook(workbook), sheet="april")["n"].tolist() == [99, 2]
        with pytest.raises(ValueError, match="Did you mean 'April'"):
            read_content(serialize_workbook(workbook), sheet="Aprl")

    def test_hidden_sheet_is_read_only_by_name(self, read_content):
        workbook = build_workbook()
        hidden_sheet = workbook.copy_worksheet(workbook.active)
        hidden_sheet.title, hidden_sheet.sheet_state, hidden_sheet["B2"] = "Old", "hidden", 99
        assert read_content(serialize_workbook(workbook))["n"].tolist() == [1, 2]
        assert read_content(serialize_workbook(workbook), sheet="Old")["n"].tolist() == [99, 2]


class TestCellConversion:
    def test_numeric_headers_and_labels_match_displayed_text(self, read_content):
        workbook = build_workbook(["churn", 2024], [1.0, 1.234], [0.0, 5])
        table = read_content(serialize_workbook(workbook))
        assert table.to_dict("list") == {"churn": ["1", "0"], "2024": [1.234, 5]}

    def test_durations_and_times_are_converted_to_hours(self, read_content):
        workbook = build_workbook()
        workbook.active["B2"] = datetime.timedelta(hours=30.5)
        workbook.active["B3"] = datetime.time(8, 15)
        assert read_content(serialize_workbook(workbook))["n"].tolist() == [30.5, 8.25]

    def test_cell_outside_table_is_rejected(self, read_content):
        workbook = build_workbook(["churn", "n"], ["yes", 1, "a note"], ["no", 2])
        with pytest.raises(ValueError, match=r"Row 2 has more cells.*Clear the cells beside"):
            read_content(serialize_workbook(workbook))

    def test_uncalculated_formula_in_selected_column_is_rejected(self, read_content):
        content = serialize_workbook(build_workbook(["churn", "n"], ["yes", 1], ["no", "=B2+1"]))
        with pytest.raises(ValueError, match=r"Cell B3 of 'n' holds a formula.*Open the workbook"):
            read_content(content)
        assert len(read_content(content, columns=[])) == 2


class TestNumbersStoredAsText:
    @pytest.mark.parametrize("text", ["1,081", "1.081"])
    def test_numeric_cells_do_not_determine_decimal_mark(self, read_content, text):
        workbook = build_workbook(["churn", "n"], ["a", 2.125], ["b", text], ["a", 0.5])
        content = serialize_workbook(workbook)
        with pytest.raises(ValueError, match=f"Row 3 of 'n' holds '{text}'.*`decimal"):
            read_content(content)
        for decimal_mark in ".,":
            numbers = read_content(content, decimal=decimal_mark)["n"].tolist()
            assert numbers == [2.125, 1.081 if decimal_mark in text else 1081, 0.5]

    def test_other_text_cells_determine_decimal_mark(self, read_content):
        workbook = build_workbook(
            ["churn", "n", "rate"], ["a", 2.125, "0,5"], ["b", "1,081", "0,5"]
        )
        assert read_content(serialize_workbook(workbook))["n"].tolist() == [2.125, 1.081]


@pytest.mark.parametrize("sheet_index", [0, 1])
def test_uncalculated_formula_on_another_sheet_is_ignored(read_content, sheet_index):
    workbook = build_workbook(["churn", "n"], ["yes", 0], ["no", None], ["no", 2])
    notes_sheet = workbook.create_sheet("Notes", sheet_index)
    notes_sheet["B2"], notes_sheet["B3"] = "=1+1", "=2+2"
    assert read_content(serialize_workbook(workbook))["n"].fillna(-1).tolist() == [0, -1, 2]

"""Parsing of delimited text: dialects, encodings, headers, quoting and malformed rows."""

import csv
import gzip

import pandas as pd
import pytest

PLAIN_CSV = """churn,score,spend,town
yes,0.464,1200.5,Köln
no,0.25,80,São Paulo
no,,1234567.25,NA
yes,0.875,-15,"Zürich, Süd"
no,0.125,2000,Köln
"""
DECIMAL_COMMA_CSV = """churn;score;spend;town
yes;0,464;1.200,50;Köln
no;0,25;80;São Paulo
no;#NV;1.234.567,25;NA
yes;0,875;-15;Zürich, Süd
no;0,125;2.000;Köln
"""
FORMATTED_CSV = """churn,score,spend,town
yes,46.4%,"$1,200.50",Köln
no,25 %,$80,São Paulo
no,?,1 234 567.25,NA
yes,87.5%,($15),"Zürich, Süd"
no,12.5%,"$2,000",Köln
"""
CSV_VARIANTS = {
    "plain": PLAIN_CSV,
    "decimal commas": DECIMAL_COMMA_CSV,
    "percent and currency": FORMATTED_CSV,
    "title": "Scores for March\n\n" + PLAIN_CSV,
    "title equal to label": "Churn\nTarget,churn\n" + PLAIN_CSV,
    "padded title": "Churn;;;\n;;;\n" + DECIMAL_COMMA_CSV + ";;;\n",
    "empty rows": PLAIN_CSV.replace("Köln\n", "Köln\n\n   \n,,,\n"),
    "trailing commas in some rows": PLAIN_CSV.replace("Köln\n", "Köln,,,\n"),
    "trailing comma in every line": PLAIN_CSV.replace("\n", ",\n"),
    "padded separators": DECIMAL_COMMA_CSV.replace(";", " ; "),
    "mixed case": PLAIN_CSV.replace("no,0.25", "NO ,0.25").replace("churn", " CHURN"),
    "error cell": PLAIN_CSV.replace("no,,", "no,#N/A,"),
    "no final newline": PLAIN_CSV.removesuffix("\n"),
    "CRLF line endings": PLAIN_CSV.replace("\n", "\r\n"),
    "CR line endings": PLAIN_CSV.replace("\n", "\r"),
}


class TestDialects:
    @pytest.mark.parametrize("variant", CSV_VARIANTS)
    def test_csv_variant_matches_expected_table(self, read_content, assert_expected_table, variant):
        assert_expected_table(read_content(CSV_VARIANTS[variant]))

    @pytest.mark.parametrize(
        "dialect", [{"sep": "\t"}, {"sep": "|"}, {"quoting": csv.QUOTE_ALL}, {"decimal": ","}]
    )
    def test_dialect_is_detected(
        self, read_content, expected_table, assert_expected_table, dialect
    ):
        assert_expected_table(read_content(expected_table.to_csv(index=False, **dialect)))

    def test_space_before_quoted_cell_is_ignored(
        self, read_content, expected_table, assert_expected_table
    ):
        content = expected_table.to_csv(index=False, quoting=csv.QUOTE_ALL).replace('","', '", "')
        assert_expected_table(read_content(content))

    def test_gzip_file_is_decompressed(self, read_content, assert_expected_table):
        content = gzip.compress(DECIMAL_COMMA_CSV.encode("cp1252"))
        assert_expected_table(read_content(content, "table.CSV.GZ"))

    def test_r_row_names_do_not_shift_columns(self, read_content):
        table = read_content('"churn"\t"p"\n"1"\t1\t0.8\n"2"\t0\t0.1\n"3"\t0\t0.3\n')
        assert table[["churn", "p"]].to_numpy().tolist() == [["1", 0.8], ["0", 0.1], ["0", 0.3]]

    def test_type_inference_includes_late_rows(self, read_content):
        table = read_content(
            "churn,a,b\n" + "no,1,2\n" * 4000 + "yes,0.5,see note\n" + "no,,\n" * 2500
        )
        assert (table["a"].sum(), table["b"].sum(), table.index[-1]) == (4000.5, 8000, 6502)


class TestEncodings:
    @pytest.mark.parametrize(
        ("encoding", "display_name"),
        [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("cp1252", "Windows-1252")],
    )
    def test_encoding_is_detected_and_reported(
        self, read_content, assert_expected_table, encoding, display_name
    ):
        table = read_content(DECIMAL_COMMA_CSV.encode(encoding))
        assert_expected_table(table)
        assert table.attrs["format"] == f"{display_name} text, separated by semicolons"

    @pytest.mark.parametrize(
        "label", ["≥50K", "✓", "\N{MINUS SIGN}4", "→", "±", "½", "é charset=windows-1252"]
    )
    def test_valid_utf8_is_read_as_utf8(self, read_content, label):
        table = read_content("churn,n\n" + f"x,0.25\n{label},0.5\n" * 300)
        assert set(table["churn"]) == {"x", label}

    @pytest.mark.parametrize(
        ("label", "encoding"),
        [*((label, "utf-8") for label in ["é", "да", "是", "✅", "€"]), ("é", "cp1252")],
    )
    def test_late_non_ascii_character_determines_encoding(self, read_content, label, encoding):
        content = "churn,n\n" + "no,1\n" * 3000 + f"{label},2\n"
        assert read_content(content.encode(encoding))["churn"].iloc[-1] == label

    def test_encoding_option_overrides_detection(self, read_content, assert_expected_table):
        table = read_content("churn,n\nДЯ,1\n".encode("cp1251"), encoding="cp1251")
        assert table["churn"].item() == "ДЯ"
        assert_expected_table(read_content(PLAIN_CSV.encode("utf-8-sig"), encoding="utf-8-sig"))

    @pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
    def test_utf16_without_bom_requires_encoding_option(
        self, read_content, assert_expected_table, encoding
    ):
        with pytest.raises(ValueError, match=r"UTF-16.*`encoding"):
            read_content(PLAIN_CSV.encode(encoding))
        assert_expected_table(read_content(PLAIN_CSV.encode(encoding), encoding=encoding))

    @pytest.mark.parametrize("encoding", ["ascii", "nonesuch"])
    def test_incorrect_encoding_is_rejected(self, read_content, encoding):
        with pytest.raises(ValueError, match=f"is not text in {encoding}"):
            read_content(PLAIN_CSV, encoding=encoding)

    def test_undecodable_bytes_are_rejected(self, read_content):
        with pytest.raises(ValueError, match=r"is not text in UTF-8, .* `encoding"):
            read_content(b"churn,n\n\x81\x8d,1\n")


class TestHeader:
    def test_header_is_found_when_label_name_is_also_class(self, read_content):
        table = read_content(",spam,by\na,spam,x\nb,ham,y\n", label="spam")
        assert table["spam"].tolist() == ["spam", "ham"]

    def test_blank_or_duplicate_name_gets_column_number(self, read_content):
        table = read_content(",churn,n,n,\n1,no,2,3,\n")
        assert list(table) == ["(column 1)", "churn", "n", "n (column 4)"]

    @pytest.mark.parametrize("bom", ["", "\N{BYTE ORDER MARK}"])
    def test_duplicate_header_is_dropped(self, read_content, assert_expected_table, bom):
        table = read_content(PLAIN_CSV + bom + PLAIN_CSV.replace("score", "Score"))
        assert_expected_table(table[:5])
        assert_expected_table(table[5:])

    def test_reordered_duplicate_header_is_rejected(self, read_content):
        with pytest.raises(ValueError, match="Row 7 repeats the header in another order"):
            read_content(PLAIN_CSV + PLAIN_CSV.replace("score,spend", "spend,score"))

    @pytest.mark.parametrize(
        ("content", "options", "message"),
        [
            ("", {}, "is empty"),
            ("\n \n", {}, "is empty"),
            ("churn,score\n", {}, "has a header but no rows"),
            ("churn,score", {"columns": ["score"]}, "has a header but no rows"),
            (PLAIN_CSV.partition("\n")[2], {}, "seems to have no header"),
            (DECIMAL_COMMA_CSV, {"label": "chrun"}, "no column 'chrun'. Did you mean 'churn'?"),
            (PLAIN_CSV, {"columns": ["scores"]}, "no column 'scores'. Did you mean 'score'?"),
            (PLAIN_CSV.replace("town", "churn"), {}, "2 columns are called 'churn'"),
            (PLAIN_CSV, {"columns": ["CHURN"]}, "name one column twice"),
        ],
    )
    def test_invalid_header_or_empty_table_is_rejected(
        self, read_content, content, options, message
    ):
        with pytest.raises(ValueError, match=message):
            read_content(content, **options)


class TestExtraCells:
    @pytest.mark.parametrize("columns", [None, ["score"]])
    @pytest.mark.parametrize(
        ("content", "row_number"),
        [
            (PLAIN_CSV.replace('"', ""), 5),
            (PLAIN_CSV.replace("no,,", "no,,,"), 4),
            ("Title\n\n" + PLAIN_CSV.replace("80,", "80,,,"), 5),
        ],
    )
    def test_error_reports_row_number_for_any_column_selection(
        self, read_content, content, row_number, columns
    ):
        with pytest.raises(ValueError, match=f"Row {row_number} has more cells"):
            read_content(content, columns=columns)

    # 2**18 tests a chunk boundary: the chunk size of pandas can be a power of 2.
    @pytest.mark.parametrize("preceding_row_count", [300, 2**18])
    @pytest.mark.parametrize("extra_cells", [",2", ",2,3,4"])
    def test_error_reports_late_row_number(self, read_content, preceding_row_count, extra_cells):
        content = "churn,a\n" + "no,1\n" * preceding_row_count + f"no,1{extra_cells}\n" + "no,1\n"
        with pytest.raises(ValueError, match=f"Row {preceding_row_count + 2} has more cells"):
            read_content(content)


class TestQuotes:
    @pytest.mark.parametrize("column_order", [["churn", "n", "note"], ["note", "churn", "n"]])
    @pytest.mark.parametrize(
        "note", ["Hi,\n\nwell, yes, no\nBye", "12, High St, Ely\n3, Low Rd, Rye"]
    )
    def test_multiline_cell_is_parsed(self, read_content, column_order, note):
        table = pd.DataFrame({"churn": [0, 1] * 5, "n": range(10), "note": note})[column_order]
        assert read_content(table.to_csv(index=False))["n"].tolist() == list(range(10))

    @pytest.mark.parametrize(
        ("content", "row_number"),
        [(DECIMAL_COMMA_CSV.replace("São", '"São'), 3), (PLAIN_CSV + 'no,1,1,"Bonn', 7)],
    )
    @pytest.mark.parametrize("line_ending", ["", "\n"])
    def test_unterminated_quote_is_rejected(self, read_content, content, row_number, line_ending):
        with pytest.raises(ValueError, match=f"Unterminated quoted field at row {row_number}"):
            read_content(content + line_ending)

    @pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
    def test_unescaped_quote_is_rejected_only_if_rows_merge(self, read_content, line_ending):
        valid_content = 'note,churn\n"two\nlines",1\n"Hi" he said,0\nfine,1\n'
        assert len(read_content(valid_content.replace("\n", line_ending))) == 3
        invalid_content = valid_content + '"so I said,0\nlost,1\n"and then,0\n'
        with pytest.raises(ValueError, match="Unterminated quoted field at row 5"):
            read_content(invalid_content.replace("\n", line_ending))


class TestMissingCells:
    @pytest.mark.parametrize("line_ending", ["\n", ",\n"])
    @pytest.mark.parametrize("preceding_row_count", [40, 400_000])
    def test_short_row_error_reports_row_number(
        self, read_content, preceding_row_count, line_ending
    ):
        rows = ["no,7,0.1"] * preceding_row_count + ["yes,0.9", "no,7,0.2"]
        with pytest.raises(ValueError, match=f"Row {preceding_row_count + 2} has [23] cells"):
            read_content("churn,amount,p\n" + "".join(row + line_ending for row in rows))

    @pytest.mark.parametrize("following_row_count", [5, 500])
    def test_separator_change_error_reports_row_number(self, read_content, following_row_count):
        with pytest.raises(ValueError, match=r"Row 32 .*separat"):
            read_content("p,churn\n" + "0.5,no\n" * 30 + "0.7;yes\n" * following_row_count)

    def test_truncated_last_row_is_rejected(self, read_content):
        with pytest.raises(ValueError, match="Row 6 has 3 cells"):
            read_content(PLAIN_CSV.removesuffix("0,Köln\n"))

    @pytest.mark.parametrize("last_row", ["yes,1.0", "yes,0.5\n", "yes,NA", "yes,"])
    def test_complete_last_row_is_read_without_final_newline(self, read_content, last_row):
        assert len(read_content("churn,p\n" + "no,0.734\n" * 60 + last_row)) == 61

    def test_blank_rows_preserve_row_numbers(self, read_content):
        table = read_content('churn,n\nno,1\n\n  \n"two\nlines",2\n,,,\nyes,3,,\nno,4\n')
        assert table["n"].to_dict() == {2: 1, 5: 2, 7: 3, 8: 4}


class TestLongCells:
    @pytest.mark.parametrize("preceding_row_count", [0, 300])
    def test_cell_over_csv_field_limit_is_read_without_changing_limit(
        self, read_content, preceding_row_count
    ):
        content = (
            "churn,note\n" + "no,a\n" * preceding_row_count + f'yes,"{"x" * 200_000}\ny"\nno,b\n'
        )
        assert read_content(content)["note"].str.len().max() == 200_002
        assert csv.field_size_limit() == 131_072


class TestCorruptFiles:
    @pytest.mark.parametrize(
        "content", [PLAIN_CSV[:60] + "\0" * 90, PLAIN_CSV.replace("São", "S\0o")]
    )
    def test_nul_bytes_are_rejected(self, read_content, content):
        with pytest.raises(ValueError, match="Line 3 holds NUL bytes, so the file is damaged"):
            read_content(content)


def test_two_stray_quotes_are_refused_without_final_newline(read_content):
    with pytest.raises(ValueError, match="Unterminated quoted field at row 2"):
        read_content('note,churn\n"so I said,0\n"and then,1\nfine,1')


@pytest.mark.parametrize("row", ["7;0.5;yes,,\n", "7\t0.5\tyes,,\nno,1,1\n", "7|0.5|yes\n"])
def test_row_with_another_separator_in_its_first_cell_is_rejected(read_content, row):
    with pytest.raises(ValueError, match=r"Row 4 is separated by \w+, but the header by commas"):
        read_content("id,p,churn\n1,0.2,no\n2,0.3,no\n" + row)


@pytest.mark.parametrize("footer", ["Source: CRM export", "Total,1"])
def test_short_note_or_total_is_accepted_only_as_last_row(read_content, footer):
    rows = "churn,a,b\nno,1,2\nyes,0,3\nno,0,3\n"
    assert read_content(f"{rows}{footer}\n")["churn"].iloc[-1] == footer.partition(",")[0]
    with pytest.raises(ValueError, match="Row 5 has"):
        read_content(f"{rows}{footer}\nno,1,2\n")


def test_quoted_text_row_names_do_not_shift_columns(read_content):
    table = read_content('"churn"\t"p"\n"Mazda"\t1\t0.8\n"Fiat"\t0\t0.1\n"Volvo"\t0\t0.3\n')
    assert table["p"].tolist() == [0.8, 0.1, 0.3]

"""Detection of the file format from content, and the limits on table size."""

import gzip
import subprocess
import sys
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest


class TestFormatDetection:
    @pytest.mark.parametrize("filename", ["table.csv", "table.xls", "table.xlsx", "table.csv.gz"])
    def test_format_detection_ignores_extension(
        self, read_content, expected_table, assert_expected_table, filename
    ):
        csv_bytes = expected_table.to_csv(index=False).encode()
        expected_table.to_excel(buffer := BytesIO(), index=False)
        parquet_bytes = expected_table.to_parquet()
        for content in csv_bytes, gzip.compress(csv_bytes), buffer.getvalue(), parquet_bytes:
            assert_expected_table(read_content(content, filename))

    def test_named_parquet_index_becomes_column(
        self, read_content, expected_table, assert_expected_table
    ):
        content = expected_table.astype({"churn": "category"}).set_index("churn").to_parquet()
        assert_expected_table(read_content(content))

    @pytest.mark.parametrize(
        ("magic_bytes", "filename"),
        [(b"PAR1", "table.parquet"), (b"PK\x03\x04", "table.xlsx"), (b"\x1f\x8b", "table.csv.gz")],
    )
    def test_corrupt_file_is_rejected(self, read_content, magic_bytes, filename):
        with pytest.raises(ValueError, match=f"Cannot read '{filename}'"):
            read_content(magic_bytes + b" cut short", filename)


def write_oversized_sheet(path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD900000"] = "churn", "x"
    workbook.save(path)


def write_repeated_shared_string(path):
    """Write a small workbook whose 100,000 cells share one string of 30,000 characters."""
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "churn"
    workbook.save(buffer := BytesIO())
    rows_xml = '<row><c t="s"><v>0</v></c></row>' * 100_000
    with ZipFile(buffer) as source, ZipFile(path, "w", ZIP_DEFLATED) as target:
        parts = {name: source.read(name).decode() for name in source.namelist()}
        parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'x' * 30_000}</t></si></sst>"
        for name, xml in parts.items():
            target.writestr(name, xml.replace("</sheetData>", rows_xml + "</sheetData>"))


def write_oversized_gzip(path):
    path.write_bytes(gzip.compress(b"churn,n\n") + gzip.compress(b"yes,1\n" * 10**6) * 500)


def write_empty_rows(path):
    path.write_text("churn" + ",x" * 1999 + "\n" * 900_000)


def write_oversized_row(path):
    path.write_bytes(b"churn,n\n" + b"yes," + b"x" * 6_000_000 + b"\nno,1\n")


class TestSizeLimits:
    def test_row_limit_is_exact(self, read_content):
        assert len(read_content("churn\n" + "no\n" * 5, max_rows=5)) == 5
        with pytest.raises(ValueError, match="over 4 rows"):
            read_content("churn\n" + "no\n" * 5, max_rows=4)

    def test_empty_rows_do_not_truncate_table(self, read_content):
        assert len(read_content("churn,n\nno,1\n" + ",\n" * 1000 + "yes,2\n", max_rows=5)) == 2
        with pytest.raises(ValueError, match="over 5 rows"):
            read_content("churn,n\nno,1\n" + ",\n" * 2_000_000 + "yes,2\n", max_rows=5)

    def test_column_limit_is_exact(self, read_content):
        header = "churn" + "".join(f",x{index}" for index in range(1999))
        assert read_content(header + "\nyes" + ",1" * 1999).shape == (1, 2000)
        with pytest.raises(ValueError, match="2,001 columns, and the limit is 2,000"):
            read_content(header + ",x\n")

    @pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA is enforced only on Linux.")
    @pytest.mark.parametrize(
        ("write_file", "message"),
        [
            (write_oversized_sheet, "column XFD and row 900000"),
            (write_repeated_shared_string, "over 1 GB once decompressed"),
            (write_oversized_gzip, "over 1 GB once decompressed"),
            (write_empty_rows, "far fewer cells than the header"),
            (write_oversized_row, "A row is over 2 MB"),
        ],
    )
    def test_file_that_would_exhaust_memory_is_rejected(self, tmp_path, write_file, message):
        write_file(tmp_path / "table")
        script = (
            "import resource, metricwise; resource.setrlimit(resource.RLIMIT_DATA, (4 << 30,) * 2);"
            "metricwise.read_table('table', label='churn')"
        )
        result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
        assert message in result.stderr.decode().splitlines()[-1]

"""Read a table as people save it. Cells are text until a column is requested as numbers."""

import gzip
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd
import pyarrow.parquet
from python_calamine import CalamineError

from ...exceptions import InputError
from ...formatting import format_suggestion, quote_names
from .delimited import read_delimited
from .table import MAX_BYTES, MAX_ROWS, Table, check_size
from .text import parse_labels
from .workbooks import read_workbook

# A file's first bytes identify its format. Its extension may not.
_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_READ_ERRORS = OSError, EOFError, zlib.error, BadZipFile, CalamineError, pyarrow.ArrowException
# With a blank among them, pandas would otherwise round long integer IDs to floats.
_ARROW_CONVERSION = {"date_as_object": False, "integer_object_nulls": True}

type TableSource = pd.DataFrame | str | PathLike[str]


def read_table(
    path: str | PathLike[str],
    *,
    label: str,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    columns: Sequence[str] | None = None,
    text: Sequence[str] = (),
    max_rows: int = MAX_ROWS,
) -> pd.DataFrame:
    """Read a CSV, TSV, gzipped CSV, xlsx or Parquet file, however it was saved.

    Titles above the header, repeats of it, empty rows and stray spaces are dropped. A column of
    numbers is read through decimal commas, thousands separators and percent signs. Words among
    numbers count as missing if they are under a tenth of the filled cells and hold no digit.
    Codes stay text: those with a leading zero, and whole numbers of 16 digits or more.

    Parameters
    ----------
    path : path
        The file, of up to 1 GB once decompressed.
    label : str
        The column of true labels, in any letter case. The row that holds it is the header. Labels
        stay text; those that differ only in case and spacing take their commonest spelling.
    sheet : str, optional
        The sheet of a workbook, needed only if it is hidden or if several hold the label.
    encoding : str, optional
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    decimal : {".", ","}, optional
        The decimal mark of every column. Needed only if nothing in the file shows whether 1,234 is
        more than a thousand.
    columns : sequence of str, optional
        The other columns to return. All of them by default.
    text : sequence of str, optional
        Other columns to read in the same way as the label.
    max_rows : int, default 10 million
        A longer table is refused.

    Returns
    -------
    DataFrame
        Indexed by row number, as a spreadsheet shows it. A column that you named is spelt as you
        named it. `attrs["format"]` says how the file was read.

    Raises
    ------
    ValueError
        Names the cause and the fix, and the row if one is at fault.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "march.csv"
    >>> _ = file.write_text("March\\n\\nChurn;Score\\nyes;0,9\\nYES ;45%\\nno;?\\nyes;0,7\\n")
    >>> read_table(file, label="churn")
      churn  Score
    4   yes   0.90
    5   yes   0.45
    6    no    NaN
    7   yes   0.70
    """
    required = [label, *text, *(columns or ())]
    table = load_table(
        path, required, sheet=sheet, encoding=encoding, decimal=decimal, max_rows=max_rows
    )

    def convert_column(name: str) -> Any:
        if name != label and name not in text:
            return table.infer_column(name).array  # a Series would be aligned first, which is slow
        labels = parse_labels(table.get_column(name)).cat
        return labels.categories.array.take(labels.codes.to_numpy(), allow_fill=True)

    names = [name for name in table.cells.columns if columns is None or name in required]
    with ThreadPoolExecutor(2) as executor:  # pyarrow releases the GIL
        arrays = dict(zip(names, executor.map(convert_column, names), strict=True))
    result = pd.DataFrame(arrays, table.cells.index, copy=False)
    result.attrs["format"] = table.format
    return result


def load_table(
    source: TableSource,
    columns: Sequence[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    max_rows: int = MAX_ROWS,
) -> Table:
    """Load a file or a DataFrame that has `columns`. The first of them locates the header."""
    if decimal and decimal not in (".", ","):
        raise InputError(f'`decimal` must be "." or ",", not {decimal!r}.')
    columns = list(dict.fromkeys(columns))
    if isinstance(source, str | PathLike):
        table = _read_file(Path(source).expanduser(), columns, sheet, encoding, max_rows)
    else:
        frame = _convert_to_pandas(source)
        if frame.index.names == [None] and frame.index.has_duplicates:
            frame = frame.rename_axis("index")  # it may identify the rows of one person
        table = _convert_frame(frame, "DataFrame, with rows counted from 0", first_row=0)
    table.decimal = decimal or None
    table.name_columns(columns)
    table.drop_blanks_and_headers(columns[0])
    check_size(row_count=len(table.cells), column_count=table.cells.shape[1], max_rows=max_rows)
    return table


def _read_file(
    path: Path, columns: list[str], sheet: str | None, encoding: str | None, max_rows: int
) -> Table:
    if not path.exists():
        siblings = [file.name for file in path.parent.glob("*.*")]
        hint = format_suggestion(path.name, siblings, "Check its name and directory.")
        raise InputError(f"There is no file {str(path)!r}. {hint}")
    check_size(path.stat().st_size)
    try:
        content = path.read_bytes()
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_BYTES + 1)
            check_size(len(content))
        if content.startswith(_PARQUET):
            table = _convert_frame(_read_parquet(content, max_rows), "Parquet", first_row=1)
        elif content.startswith(_WORKBOOKS):
            table = read_workbook(content, columns, sheet)
        else:
            table = read_delimited(content, columns, encoding, max_rows)
    except MemoryError as error:
        raise InputError(f"{path.name!r} does not fit in memory. Use a sample.") from error
    except _READ_ERRORS as error:
        raise InputError(
            f"Cannot read {quote_names([path.name])} ({getattr(error, 'strerror', None) or error})."
            " Name a complete CSV, TSV, gzipped CSV, xlsx or Parquet file."
        ) from error
    table.path = path
    return table


def _read_parquet(content: bytes, max_rows: int) -> pd.DataFrame:
    file, byte_count = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)), 0
    check_size(row_count=file.metadata.num_rows, max_rows=max_rows)
    # The sizes in the file's metadata omit how far its repeated values expand.
    for batch in file.iter_batches(batch_size=4096):
        check_size(byte_count := byte_count + batch.nbytes)
    return pd.DataFrame(file.read().to_pandas(**_ARROW_CONVERSION))


def _convert_to_pandas(frame: Any) -> pd.DataFrame:
    """Convert a polars DataFrame, or pandas' Arrow-typed columns, in the same way as Parquet."""
    if not isinstance(frame, pd.DataFrame):
        if not hasattr(frame, "__arrow_c_stream__") or not hasattr(frame, "columns"):
            raise InputError(
                f"`data` must be a pandas or polars DataFrame, or a path, not {type(frame)}."
            )
        return pd.DataFrame(pyarrow.table(frame).to_pandas(**_ARROW_CONVERSION))
    converted = frame.copy(deep=False)
    for index, (_, column) in enumerate(frame.items()):
        if isinstance(column.dtype, pd.ArrowDtype):
            converted.isetitem(index, pyarrow.array(column).to_pandas(**_ARROW_CONVERSION).array)
    return converted


def _convert_frame(frame: pd.DataFrame, description: str, first_row: int) -> Table:
    # A named index, such as patient_id, is a column like any other.
    is_column = any(name is not None and name not in frame.columns for name in frame.index.names)
    cells = frame.reset_index(drop=not is_column, allow_duplicates=True)
    cells.index += first_row
    return Table(cells, list(map(str, cells)), description)

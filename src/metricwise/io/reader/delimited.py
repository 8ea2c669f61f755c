"""Read text whose cells are separated by commas, semicolons, tabs or pipes.

The csv module splits the first rows, to find the header. pyarrow then reads each cell as text.
"""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from statistics import mode
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...exceptions import InputError
from ...formatting import format_count
from ...metrics.arrays import split_blocks
from .header import SEARCH_ROW_COUNT, Grid, find_column, find_header, trim_row
from .numbers import detect_decimal_mark
from .table import TOO_MANY_CELLS, Table, check_size

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}
# Left to choose among all code pages, the detector mistakes short Western texts for others.
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_MAX_ROW_BYTES = 2_000_000
_SEARCH_BYTES = 500_000
_MAX_PADDING_CELLS = 50_000_000  # pyarrow fills an empty line with a cell for each column
_MAX_EMPTY_ROWS = 1_048_576  # a spreadsheet may save all of its rows, however few are filled
_UNQUOTED_DECIMAL = re.compile(rb"(?m)(^|,) *-?\d+\.\d+ *(,|\r|$)")


def read_delimited(
    content: bytes, columns: list[str], encoding: str | None, max_rows: int
) -> Table:
    """Read the rows under the header that holds `columns`."""
    content, encoding = _convert_to_utf8(content, encoding)
    head = content[:_SEARCH_BYTES]
    separators = [separator for separator in _SEPARATORS if separator.encode() in head] or [","]
    grids = {separator: _split_head(head, separator)[0] for separator in separators}
    separator, header_index = find_header(grids, columns).popitem()
    if f'{separator} "'.encode() in head:  # pyarrow takes a quote after a space for text
        content = re.sub(f'(?<=[{separator}]) +"'.encode(), b'"', content)
    grid, offsets = _split_head(content[:_SEARCH_BYTES], separator)
    header, sample = trim_row(grid[header_index]), list(filter(trim_row, grid[header_index + 1 :]))
    body, has_quotes = memoryview(content)[offsets[header_index] :], b'"' in content
    if _has_row_names(header, sample, body):
        header.insert(0, "row names")
    # Some programs end every row with a separator.
    width = max(len(header), mode(map(len, sample or [header])))
    check_size(column_count=max(len(header), width - 1))
    line_count = _count_lines(content) - _count_lines(content[: offsets[header_index]])
    if line_count * width > len(body) + _MAX_PADDING_CELLS:
        raise InputError("Most rows have far fewer cells than the header. Remove the empty rows.")
    if not has_quotes:  # each line is then a row
        check_size(row_count=line_count - _MAX_EMPTY_ROWS, max_rows=max_rows)
    first_row = header_index + 2
    types = {str(index): pa.large_string() for index in range(width)}
    # Labels repeat, so pyarrow's threads encode them as categories, which are still text.
    types[str(find_column(columns[0], header))] = pa.dictionary(pa.int32(), pa.string())
    parse_rows = partial(_parse_rows, separator=separator, types=types, has_quotes=has_quotes)
    cells = _read_body(body, parse_rows, separator, width, len(header), first_row)
    # A stray quote joins lines into one cell without an error, and so does a valid quote.
    if has_quotes and (line_count > len(cells) or content.count(b'"') % 2):
        _check_quotes(body, separator, first_row)

    _check_separator(cells, len(header), separator)

    decimal = detect_decimal_mark(islice(chain.from_iterable(sample), 2000))
    if not decimal and separator == "," and _UNQUOTED_DECIMAL.search(head):
        decimal = "."
    return Table(cells, header, f"{encoding} text, separated by {_SEPARATORS[separator]}", decimal)


def _convert_to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text in UTF-8, and the name of its original encoding."""
    try:
        if encoding:
            content = content.decode(encoding).encode()
        elif content.isascii():  # this spares a large file two copies
            encoding = "UTF-8"
        else:
            # A table is not prose, so the detector gets only one byte to judge for plausibility.
            # It then takes the first encoding in which the whole file is valid.
            match = charset_normalizer.from_bytes(
                content,
                steps=1,
                chunk_size=1,
                threshold=float("inf"),
                cp_isolation=list(_ENCODINGS),
                preemptive_behaviour=False,
            )[0]
            content, encoding = str(match).encode(), _ENCODINGS[match.encoding]
    except (ValueError, LookupError) as error:
        raise InputError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 with a BOM or Windows-1252'}. "
            "Save it as CSV UTF-8 or xlsx, or set `encoding`."
        ) from error
    if (index := content.find(b"\0")) >= 0:
        raise InputError(
            f"Line {content.count(b'\n', 0, index) + 1} holds NUL bytes, so the file is damaged: "
            'export or copy it again. If it is UTF-16 with no BOM, use `encoding="utf-16-le"`.'
        )
    return content.removeprefix(BOM_UTF8), encoding


def _split_head(head: bytes, separator: str) -> tuple[Grid, list[int]]:
    """Return the first rows, and the byte offset of the end of each."""
    lines = head.splitlines(keepends=True)[:SEARCH_ROW_COUNT]
    texts = (line.decode(errors="ignore") for line in lines)  # `head` may end inside a character
    reader, grid, offsets = csv.reader(texts, delimiter=separator, skipinitialspace=True), [], []
    with suppress(csv.Error):  # a cell over the csv module's size limit ends the sample
        for row in reader:
            grid.append(row)
            offsets.append(sum(map(len, lines[: reader.line_num])))
    return grid, offsets


def _has_row_names(header: list[str], sample: Grid, body: memoryview) -> bool:
    """R starts each row with a unique, quoted name, and gives that column no header."""
    names = {row[0] for row in sample if len(row) == len(header) + 1 and row[-1]}
    return len(names) == len(sample) > 2 and body[0] == ord('"') and len(header) > 1


def _read_body(
    body: memoryview,
    parse_rows: Callable[..., pd.DataFrame],
    separator: str,
    width: int,
    header_width: int,
    first_row: int,
) -> pd.DataFrame:
    """Read rows of `width` cells, and refuse a row whose cells may be in the wrong columns."""
    repaired: dict[int, str] = {}
    errors: list[str] = []
    # A note or a total in the last row may be short. The rules for labels then apply to it.
    last_line = bytes(body[-1000:]).decode(errors="ignore").strip().rpartition("\n")[2].strip()
    is_footer = separator not in last_line or last_line.casefold().startswith("total")
    footer = last_line if is_footer else ""

    def repair_row(row: Any) -> str:
        """Add or remove the separators at the end of a row, if that cannot shift a cell."""
        number, text = first_row + row.number - 1, row.text.rstrip(f"{separator} ")
        cell_count = row.actual_columns - row.text[len(text) :].count(separator)
        if cell_count > header_width:
            errors.append(TOO_MANY_CELLS.format(number))
        elif text and cell_count < header_width and row.actual_columns < width and text != footer:
            errors.append(
                f"Row {number} has {format_count(row.actual_columns, 'cell')}, but the rows of "
                f"this table have {width}, separated by {_SEPARATORS[separator]}. If a cell is "
                "missing or the separator changes, correct that. If the row is a note, delete it."
            )
        repaired[number] = text + separator * (width - cell_count) + "\n"
        return "error" if errors else "skip"

    try:
        cells = parse_rows(body)
    except pa.ArrowInvalid:
        _check_quotes(body, separator, first_row)
        try:
            cells = parse_rows(body, handler=repair_row)
        except pa.ArrowInvalid as error:
            too_long = f"A row is over {_MAX_ROW_BYTES / 1e6:g} MB, the limit. Remove long text."
            raise InputError([*errors, too_long][0]) from error
    row_numbers = pd.RangeIndex(first_row, first_row + len(cells) + len(repaired))
    if repaired:
        extra = parse_rows("".join(repaired.values()).encode())
        parts = cells.set_axis(row_numbers.drop(list(repaired))), extra.set_axis(list(repaired))
        return pd.concat(parts).sort_index()
    return cells.set_axis(row_numbers)


def _parse_rows(
    body: Any, separator: str, types: dict[str, Any], has_quotes: bool, handler: Any = None
) -> pd.DataFrame:
    table = pyarrow.csv.read_csv(
        pa.BufferReader(body or b"\n"),
        # pyarrow knows the number of an invalid row only when it reads on one thread.
        pyarrow.csv.ReadOptions(
            column_names=list(types), block_size=_MAX_ROW_BYTES, use_threads=not handler
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,  # so that rows keep their numbers
            invalid_row_handler=handler,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types, null_values=[""], strings_can_be_null=True, check_utf8=False
        ),
    )
    return pd.DataFrame(table.to_pandas())


def _check_separator(cells: pd.DataFrame, header_width: int, separator: str) -> None:
    """Refuse a row with another separator, which a spreadsheet has saved in its first cell."""
    if header_width > 1 and (is_blank := cells.iloc[:, 1].isna()).any():
        unsplit = cells[is_blank].dropna(thresh=1)
        texts = unsplit.iloc[:, 0][unsplit.count(axis=1) == 1].astype(str)
        for other in _SEPARATORS.keys() - {separator}:
            if len(rows := texts.index[texts.str.count(re.escape(other)) == header_width - 1]):
                raise InputError(
                    f"Row {rows[0]} is separated by {_SEPARATORS[other]}, but the header by "
                    f"{_SEPARATORS[separator]}. Use one separator in the whole file."
                )


def _count_lines(content: bytes) -> int:
    # NumPy counts four times faster than bytes.count.
    blocks = split_blocks(np.frombuffer(content, np.uint8))
    line_ends = sum(np.count_nonzero(block == ord("\n")) for block in blocks)
    return int(line_ends or content.count(b"\r")) + (not content.endswith((b"\n", b"\r")))


def _check_quotes(body: memoryview, separator: str, first_row: int) -> None:
    """Refuse a quote that is still open at the end of its line, unless it closes with its cell."""
    quoted, rest = '"(?:[^"]++|"")*+"', f"[^{separator}\r\n]*+"
    # Within one line, as in `"Hi" he said`, a stray quote loses no row.
    cell = f'(?:{quoted} *(?=[{separator}\r\n]|$)|"(?:[^"\r\n]++|"")*+"{rest}|(?!"){rest})'
    row_pattern = re.compile(f"{cell}(?:[{separator}]{cell})*+(?:\r\n|\r|\n|$)".encode())
    offset, row = 0, first_row
    while offset < len(body):
        if not (match := row_pattern.match(body, offset)):
            raise InputError(
                f"Unterminated quoted field at row {row}. Close the quote or export the file again."
            )
        offset, row = match.end(), row + 1

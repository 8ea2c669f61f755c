"""Read a sheet of a workbook."""

import re
from io import BytesIO
from itertools import chain
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...exceptions import InputError
from ...formatting import format_suggestion, quote_names
from .header import SEARCH_ROW_COUNT, find_header, trim_row
from .numbers import detect_decimal_mark
from .table import Table, check_size
from .text import clean_cell, normalize_cell

# In a sheet's XML, cell B3 is <c r="B3" t="type"><f>formula</f><v>value</v></c>, or <c r="B3"/>.
_ADDRESS = rb' r="([A-Z]{1,3})(\d+)"'
_FILLED_CELL = re.compile(_ADDRESS + rb"[^>/]*>")
_SHARED_STRING_INDEX = re.compile(rb' t="s"[^>]*><(?:\w+:)?v>(\d+)')
# A formula of type "str" is not matched, because an empty string is a value.
_FORMULA = _ADDRESS + rb'(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?'
_MAX_EMPTY_CELLS = 5_000_000  # and ten more for each filled cell


def read_workbook(content: bytes, columns: list[str], sheet: str | None) -> Table:
    """Read the rows under the header that holds `columns`, in `sheet` or in a visible sheet."""
    parts = _read_xml_parts(content) if content.startswith(b"PK") else {}
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    worksheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    visible = [s.name for s in worksheets if s.visible == SheetVisibleEnum.Visible]
    named = [s.name for s in worksheets if normalize_cell(s.name) == normalize_cell(sheet)]
    if not (names := named if sheet else visible):
        hint = format_suggestion(sheet, [s.name for s in worksheets])
        raise InputError(f"There is no sheet {quote_names([sheet])}. {hint}")
    sheets = {name: workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    heads = {name: sheets[name].to_python(False, SEARCH_ROW_COUNT) for name in names}
    grids = {name: [list(map(clean_cell, row)) for row in heads[name]] for name in names}
    header_indexes = find_header(grids, columns)
    if len(header_indexes) > 1:
        raise InputError(
            f"The sheets {quote_names(reversed(header_indexes))} each have a column "
            f"{quote_names(columns[:1])}. Choose one with `sheet`."
        )
    name, start = header_indexes.popitem()
    rows = sheets[name].to_python(skip_empty_area=False, empty_as_none=True)
    header = trim_row(grids[name][start])
    cells = pd.DataFrame(rows[start + 1 :], range(start + 2, len(rows) + 1), range(len(rows[0])))
    # The workbook's own numbers show nothing about the decimal mark of numbers stored as text.
    texts = (cell for cell in chain.from_iterable(heads[name]) if isinstance(cell, str))
    table = Table(cells, header, f"Workbook, sheet {name}", detect_decimal_mark(texts))
    for letters, row in reversed(_find_uncalculated_formulas(parts, name)):
        if int(row) > start + 1 and (number := _parse_column_letters(letters)) <= len(header):
            address = (letters + row).decode()
            table.uncalculated_formulas[normalize_cell(header[number - 1])] = address
    return table


def _read_xml_parts(content: bytes) -> dict[str, bytes]:
    """Unpack a workbook, and refuse one that would exhaust the memory.

    calamine allocates every cell up to the furthest one, and copies a shared string into each cell
    that uses it. It aborts the process when memory runs out, so this check must come first.
    """
    archive = ZipFile(BytesIO(content))
    check_size(byte_count := sum(part.file_size for part in archive.infolist()))
    parts = {name: archive.read(name) for name in archive.namelist() if name.startswith("xl/")}
    # Each shared string stands between <si> and </si>.
    lengths = list(map(len, parts.get("xl/sharedStrings.xml", b"").split(b"si>")[1::2]))
    for xml in (parts[name] for name in parts if name.startswith("xl/worksheets/")):
        indexes = map(int, _SHARED_STRING_INDEX.findall(xml))
        check_size(byte_count := byte_count + sum(lengths[i] for i in indexes if i < len(lengths)))
        if cells := _FILLED_CELL.findall(xml):
            column = max({letters for letters, _ in cells}, key=_parse_column_letters)
            last_row = int(cells[-1][1])
            if _parse_column_letters(column) * last_row > _MAX_EMPTY_CELLS + 10 * len(cells):
                raise InputError(
                    f"A sheet extends to column {column.decode()} and row {last_row}, but is "
                    "almost empty. Clear the stray cells there; Ctrl+End goes to the last one."
                )
    return parts


def _find_uncalculated_formulas(parts: dict[str, bytes], sheet: str) -> list[tuple[bytes, bytes]]:
    """Return the column letters and row number of each formula in `sheet` that has no value."""
    if "xl/workbook.xml" not in parts:  # it is not an xlsx file
        return []
    entries = ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet")
    identifiers = next(entry for entry in entries if entry.get("name") == sheet).attrib.values()
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    target = next(link.attrib["Target"] for link in links if link.get("Id") in identifiers)
    xml = parts["xl/" + target.removeprefix("/xl/")]
    # A program that cannot calculate writes no value, or writes 0 and asks Excel to calculate.
    or_zero = b"|<v>0</v>" if b"fullCalcOnLoad" in parts["xl/workbook.xml"] else b""
    pattern = _FORMULA + b"(?:<v ?/>|<v></v>|</c>" + or_zero + b")"
    return re.findall(pattern, xml) if b"<f" in xml else []


def _parse_column_letters(letters: bytes) -> int:
    """Return 1 for column A, and 27 for AA."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))

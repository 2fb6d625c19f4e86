"""Reads an xlsx file one row at a time, in bounded memory.

openpyxl reads only the list of sheets. Its `load_workbook(read_only=True)` keeps every shared
string and a part of every row in memory, cannot tell an empty cell from a formula that was never
calculated, and does not read Strict Open XML, which has the same elements in other namespaces.
"""

import re
from array import array
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import lru_cache
from tempfile import TemporaryFile
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from defusedxml import ElementTree as defused
from django.conf import settings
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import numbers
from openpyxl.utils import coordinate_to_tuple
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.xml.constants import ARC_STYLE, REL_NS, SHARED_STRINGS

from . import cells, table
from .number_formats import NumberFormat
from .table import BadFile, Row, Table, unpacked_too_large

MB = 1024 * 1024
# The most XML that is in memory at once: one row, one string, or one part such as the styles.
MAX_XML_BYTES = 8 * MB
# Real sheets have a ratio of 5 to 30.
MAX_COMPRESSION_RATIO = 200
MAX_ROW_NUMBER = 1_048_576
MAX_PARSED_FORMATS = 1024
STRICT_REL_NS = b"http://purl.oclc.org/ooxml/officeDocument/relationships"
# openpyxl's text for 44, Accounting, lacks its semicolons. 43 is the same with no currency sign.
BUILTIN_FORMATS = numbers.BUILTIN_FORMATS | {44: numbers.BUILTIN_FORMATS[43]}
# Excel writes times with more decimals than openpyxl parses.
_AFTER_MILLISECONDS = re.compile(r"(?<=\.\d{3})\d+")
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")


@contextmanager
def read_workbook(file: IO[bytes], options: Mapping[str, Any]) -> Iterator[Table]:
    with TemporaryFile() as scratch:
        with _report_damage():
            book = _Workbook(file, scratch)
        sheet, header = _choose_sheet(book, options)
        with closing(book.rows(sheet, table.identifying_columns(header, options))) as rows:
            yield table.build_table(header, rows, options)


def _choose_sheet(book: "_Workbook", options: Mapping[str, Any]) -> tuple[str, Row]:
    """The name and header of the sheet in `options`, or of the only visible one with a header."""
    names = book.visible_sheets
    if wanted := options.get("sheet"):
        names = [name for name in book.paths if name.strip().lower() == wanted.lower()]
        if not names:
            raise BadFile(f"There is no sheet called {wanted}, only {', '.join(book.paths)}.")
    headers = {name: row for name in names if (row := table.find_header(book.rows(name), options))}
    if len(headers) > 1:
        raise BadFile(f"Several sheets list people: {', '.join(headers)}. Name one in sheet.")
    if not headers:
        raise BadFile(table.NO_HEADER_MESSAGE)
    return headers.popitem()


@contextmanager
def _report_damage() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:
        # A damaged file can raise nearly anything in the zip, XML and workbook layers.
        message = "This is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV."
        raise BadFile(message) from error


class _LimitedZipFile(ZipFile):
    """Rejects zip bombs by their declared sizes, which zipfile never reads past."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        limit = max(MAX_XML_BYTES, MAX_COMPRESSION_RATIO * file.seek(0, 2))
        limit = min(limit, settings.TIDINGS_MAX_UNPACKED_BYTES)
        if sum(part.file_size for part in self.infolist()) > limit:
            raise unpacked_too_large("The workbook", limit)
        # Other methods unpack without a bound, whatever the declared size.
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in self.infolist()):
            raise ValueError("Not deflated")

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with self.open(name) as part:
            content = part.read(MAX_XML_BYTES + 1)
        if len(content) > MAX_XML_BYTES:
            raise unpacked_too_large("A part of the workbook", MAX_XML_BYTES)
        # The only namespace that openpyxl needs to list the sheets.
        return content.replace(STRICT_REL_NS, REL_NS.encode())


class _ElementStream:
    """Yields the children of one XML element, and frees each child before it reads the next."""

    def __init__(self, source: IO[bytes], parent: str, child: str) -> None:
        self.source, self.parent, self.child = source, parent, child
        self.bytes_in_memory = 0

    def read(self, size: int = MB) -> bytes:
        self.bytes_in_memory += size
        if self.bytes_in_memory > MAX_XML_BYTES:
            raise unpacked_too_large("A row of the workbook", MAX_XML_BYTES)
        return self.source.read(size)

    def __iter__(self) -> Iterator[Element]:
        # Entities can be declared only before the root, so the slow defusedxml reads only that far.
        _, root = next(defused.iterparse(self, ("start",)))
        parent_tag, child_tag = _namespace(root) + self.parent, _namespace(root) + self.child
        self.source.seek(0)
        events = iterparse(self, ("start", "end"))
        parent = next(element for _, element in events if element.tag == parent_tag)
        for event, element in events:
            if element is parent:
                return
            if event == "end" and element.tag == child_tag:
                yield element
                parent.clear()
                self.bytes_in_memory = 0


def _namespace(element: Element) -> str:
    return element.tag[: element.tag.find("}") + 1]


def _join_runs(string: Element, ns: str) -> str:
    """The text of a shared or inline string, without its formatting and phonetic hints."""
    return "".join([run.findtext(f"{ns}t", "") for run in (string, *string.findall(f"{ns}r"))])


class _SharedStrings:
    """The workbook's shared strings, kept on disk."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self.scratch, self.offsets = scratch, array("Q", [0])

    def add(self, element: Element) -> None:
        text = _join_runs(element, _namespace(element))
        self.offsets.append(self.offsets[-1] + self.scratch.write(text.encode()))

    def __getitem__(self, index: int) -> str:
        self.scratch.seek(self.offsets[index])
        return self.scratch.read(self.offsets[index + 1] - self.offsets[index]).decode()


def _read_format_codes(archive: ZipFile) -> list[str]:
    """The number format of each cell style, in the order of the styles."""
    if ARC_STYLE not in archive.namelist():
        return ["General"]
    styles = defused.fromstring(archive.read(ARC_STYLE))
    codes = BUILTIN_FORMATS | {
        int(custom.attrib["numFmtId"]): custom.attrib["formatCode"]
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    format_ids = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return [codes.get(key, "General") for key in format_ids or [0]]


class _Workbook:
    def __init__(self, file: IO[bytes], scratch: IO[bytes]) -> None:
        reader: Any = ExcelReader(file, read_only=True, keep_links=False)
        self.archive = reader.archive = _LimitedZipFile(file)
        reader.read_manifest()
        reader.read_workbook()
        self.epoch = reader.wb.epoch
        # A program that writes formulas without calculating them saves 0, and sets this flag.
        workbook_xml = self.archive.read(reader.parser.workbook_part_name)
        is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', workbook_xml)
        self.uncalculated_values = (None, 0) if is_stale else (None,)
        self.format_codes = _read_format_codes(self.archive)
        self.parse_format = lru_cache(MAX_PARSED_FORMATS)(NumberFormat)
        sheets = [(s, rel) for s, rel in reader.parser.find_sheets() if "worksheet" in rel.Type]
        self.paths: dict[str, str] = {sheet.name: rel.target for sheet, rel in sheets}
        self.visible_sheets = [sheet.name for sheet, _ in sheets if sheet.state == "visible"]
        self.strings = _SharedStrings(scratch)
        if part := reader.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for element in _ElementStream(source, "sst", "si"):
                    self.strings.add(element)

    def rows(self, sheet: str, unrounded: Collection[int] = ()) -> Generator[Row, None, None]:
        """Numbers are rounded as the sheet shows them, except in the columns at `unrounded`."""
        with _report_damage(), self.archive.open(self.paths[sheet]) as source:
            previous = 0.0
            for row in _ElementStream(source, "sheetData", "row"):
                number = float(row.get("r", previous + 1))  # Some programs write 2.0.
                if not (previous < number <= MAX_ROW_NUMBER and number.is_integer()):
                    raise ValueError("Rows out of order")
                previous = number
                if texts := self._texts_by_column(row, unrounded):
                    values = [texts.get(n + 1, "") for n in range(max(texts))]
                    yield Row(int(number), values, hidden=row.get("hidden") in ("1", "true"))

    def _texts_by_column(self, row: Element, unrounded: Collection[int]) -> dict[int, str]:
        texts, column, length, ns = {}, 0, 0, _namespace(row)
        for cell in row:
            column = coordinate_to_tuple(name)[1] if (name := cell.get("r")) else column + 1
            try:
                text = self._cell_text(cell, ns, rounded=column - 1 not in unrounded)
            except (ValueError, LookupError, ArithmeticError):
                text = cells.DAMAGED
            if text:
                texts[column] = text
            # Many cells can refer to one long shared string.
            if (length := length + len(text)) > MB:
                raise unpacked_too_large("A row of the workbook", MB)
        return texts

    def _cell_text(self, cell: Element, ns: str, *, rounded: bool) -> str:
        kind, text = cell.get("t", "n"), cell.findtext(f"{ns}v", "")
        if kind == "n":
            number = float(text) if text else None
            # A formula whose result is empty text has another kind, so it is not caught here.
            if number in self.uncalculated_values and cell.find(f"{ns}f") is not None:
                return cells.UNCALCULATED
            return "" if number is None else self._number_text(number, self._format(cell), rounded)
        if kind == "inlineStr":
            text = "" if (string := cell.find(f"{ns}is")) is None else _join_runs(string, ns)
        elif text and kind == "s":
            text = self.strings[int(text)]
        elif text and kind == "b":
            return "true" if int(text) else "false"
        elif text and kind == "d":
            moment: Any = from_ISO8601(_AFTER_MILLISECONDS.sub("", text))
            return self._format(cell).format_date(moment)
        return table.trim(_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text))

    def _format(self, cell: Element) -> NumberFormat:
        return self.parse_format(self.format_codes[int(cell.get("s") or 0)])

    def _number_text(self, number: float, number_format: NumberFormat, rounded: bool) -> str:
        if not number_format.is_date:
            return number_format.format_number(number, rounded=rounded)
        try:
            moment = from_excel(number, self.epoch, timedelta=number_format.is_duration)
        except (OverflowError, ValueError):
            return "#VALUE!"
        return number_format.format_date(moment)

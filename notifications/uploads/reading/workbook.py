"""xlsx, a row at a time.

This uses openpyxl's parts and not `load_workbook`, whose read-only mode keeps something of every
row in memory and cannot tell an empty cell from a formula that was never calculated.
"""

import re
from array import array
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from tempfile import TemporaryFile
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from defusedxml import ElementTree as defused
from django.conf import settings
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from . import table
from .cells import UNCALCULATED, shown
from .table import Row, Table, Unreadable

MB = 1024 * 1024
# The most XML that is held at once: a row, a string, or a part such as the styles.
MOST_HELD = 8 * MB
# Real sheets pack 5 to 30 times.
MOST_PACKING = 200
LAST_ROW = 1_048_576
NS = f"{{{SHEET_MAIN_NS}}}"
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")


@contextmanager
def read_workbook(file: IO[bytes], options: Mapping[str, Any]) -> Iterator[Table]:
    with TemporaryFile() as scratch:
        with _explained():
            book = _Book(file, scratch)
        path, header = _chosen(book, options)
        with closing(book.rows(path)) as rows:  # type: ignore[type-var]
            yield table.table_under(header, rows, options)


def _chosen(book: "_Book", options: Mapping[str, Any]) -> tuple[str, Row]:
    names = book.visible
    if asked := options.get("sheet"):
        names = [name for name in book.paths if name.strip().lower() == asked.lower()]
        if not names:
            raise Unreadable(f"There is no sheet called {asked}, only {', '.join(book.paths)}.")
    headers = {
        name: header
        for name in names
        if (header := table.find_header(book.rows(book.paths[name]), options))
    }
    if len(headers) > 1:
        raise Unreadable(f"Several sheets list people: {', '.join(headers)}. Name one in sheet.")
    if not headers:
        raise Unreadable(table.NO_HEADER)
    name, header = headers.popitem()
    return book.paths[name], header


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        # A damaged file can raise nearly anything in the zip, XML and workbook layers.
        message = "This is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV."
        raise Unreadable(message) from error


def _oversized(what: str, limit: int) -> Unreadable:
    return Unreadable(f"{what} unpacks to more than the limit of {limit:,} bytes.")


class _Archive(ZipFile):
    """The stated sizes can be trusted: zipfile reads no further than they say."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        most = max(MOST_HELD, MOST_PACKING * file.seek(0, 2))
        most = min(most, settings.TIDINGS_MAX_UNPACKED_BYTES)
        if sum(part.file_size for part in self.infolist()) > most:
            raise _oversized("The workbook", most)
        # Other methods unpack without a bound, whatever the stated size.
        if any(part.compress_type not in (0, 8) for part in self.infolist()):
            raise ValueError("Not deflated")

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with self.open(name) as part:
            content = part.read(MOST_HELD + 1)
        if len(content) > MOST_HELD:
            raise _oversized("A part of the workbook", MOST_HELD)
        return content


class _Children:
    """Each child of one element of an XML stream, forgotten once it has been seen."""

    def __init__(self, source: IO[bytes], parent: str, child: str) -> None:
        self.source, self.parent, self.child = source, NS + parent, NS + child
        self.held = 0

    def read(self, size: int = MB) -> bytes:
        self.held += size
        if self.held > MOST_HELD:
            raise _oversized("A row of the workbook", MOST_HELD)
        return self.source.read(size)

    def __iter__(self) -> Iterator[Any]:
        # Entities can be declared only before the root, so the slow, wary parser reads that far.
        next(defused.iterparse(self, ("start",)))
        self.source.seek(0)
        events = iterparse(self, ("start", "end"))
        parent = next(element for _, element in events if element.tag == self.parent)
        for event, element in events:
            if element is parent:
                return
            if event == "end" and element.tag == self.child:
                yield element
                parent.clear()
                self.held = 0


def _text_of(string: Any) -> str:
    return "".join([run.findtext(f"{NS}t", "") for run in (string, *string.findall(f"{NS}r"))])


def _flatten_inline_strings(row: Any) -> None:
    """openpyxl would build a tree of objects for each, at several times the cost of the rest."""
    for cell in row:
        if cell.get("t") == "inlineStr" and (string := cell.find(f"{NS}is")) is not None:
            value = Element(f"{NS}v")
            value.text = _text_of(string)
            cell.insert(0, value)
            cell.set("t", "str")


class _Strings:
    """The workbook's shared strings, on disk."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self.scratch, self.ends = scratch, array("Q", [0])

    def add(self, element: Any) -> None:
        self.ends.append(self.ends[-1] + self.scratch.write(_text_of(element).encode()))

    def __getitem__(self, index: int) -> str:
        self.scratch.seek(self.ends[index])
        return self.scratch.read(self.ends[index + 1] - self.ends[index]).decode()


class _Book:
    def __init__(self, file: IO[bytes], scratch: IO[bytes]) -> None:
        reader: Any = ExcelReader(file, read_only=True, keep_links=False)
        self.archive = reader.archive = _Archive(file)
        reader.read_manifest()
        reader.read_workbook()
        self.workbook = reader.wb
        # Programs that write formulas without calculating them save 0, and say so here.
        settings_xml = self.archive.read(reader.parser.workbook_part_name)
        is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', settings_xml)
        self.no_result = (None, 0) if is_stale else (None,)
        apply_stylesheet(self.archive, self.workbook)
        sheets = [(s, rel) for s, rel in reader.parser.find_sheets() if "worksheet" in rel.Type]
        self.paths: dict[str, str] = {sheet.name: rel.target for sheet, rel in sheets}
        self.visible = [sheet.name for sheet, _ in sheets if sheet.state == "visible"]
        self.number_format = cache(self._number_format)
        self.strings = _Strings(scratch)
        if part := reader.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for element in _Children(source, "sst", "si"):
                    self.strings.add(element)

    def _number_format(self, style: int) -> str:
        number = self.workbook._cell_styles[style].numFmtId
        if number < BUILTIN_FORMATS_MAX_SIZE:
            return BUILTIN_FORMATS.get(number, "General")
        return str(self.workbook._number_formats[number - BUILTIN_FORMATS_MAX_SIZE])

    def rows(self, path: str) -> Iterator[Row]:
        book: Any = self.workbook
        strings: Any = self.strings
        with _explained(), self.archive.open(path) as source:
            parser: Any = WorkSheetParser(
                source, strings, True, book.epoch, book._date_formats, book._timedelta_formats
            )
            last = 0
            for element in _Children(source, "sheetData", "row"):
                _flatten_inline_strings(element)
                number, cells = parser.parse_row(element)
                parser.row_dimensions.clear()
                if not last < number <= LAST_ROW:
                    raise ValueError("Rows out of order")
                last = number
                if texts := self._texts(cells, element):
                    yield Row(number, [texts.get(n + 1, "") for n in range(max(texts))])

    def _texts(self, cells: list[dict[str, Any]], elements: Any) -> dict[int, str]:
        texts, length = {}, 0
        for cell, element in zip(cells, elements, strict=True):
            value = cell["value"]
            if isinstance(value, str):
                text = table.tidy(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), value))
            elif value in self.no_result and _is_formula(cell, element):
                text = UNCALCULATED
            else:
                text = "" if value is None else shown(value, self.number_format(cell["style_id"]))
            if text:
                texts[cell["column"]] = text
            # Many cells can name one long shared string.
            if (length := length + len(text)) > MB:
                raise _oversized("A row of the workbook", MB)
        return texts


def _is_formula(cell: dict[str, Any], element: Any) -> bool:
    """One whose result is empty text has another type."""
    return cell["data_type"] == "n" and element.find(f"{NS}f") is not None

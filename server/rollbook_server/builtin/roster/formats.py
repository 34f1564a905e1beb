"""The files that people keep tables in: text in any encoding, JSON, CSV and xlsx. A file is told
by its bytes, since its name and type are too often wrong."""

import codecs
import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, islice, product
from typing import Any

import chardet
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_server.builtin.roster.cells import Headings, Notes, Uncalculated, bad_roster, quoted
from rollbook_server.builtin.roster.tables import (
    FINDERS,
    MOST_COLUMNS,
    SEARCHED_ROWS,
    Listing,
    Row,
    TableReader,
    no_header,
    top_of,
)

_OTHER_KINDS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or has a password",
    rb"PK.{28}mimetypeapplication/vnd\.oasis": "an OpenDocument file",
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}


# An export is known by its "core" even behind other text, so that the mistake is put as JSON's.
_JSON = re.compile(
    r"""\A\s*(?:```[a-z]*\s*)?(\{\s*["'}]|\[\s*[\[{\]])|"core"\s*:\s*\{|"format"\s*:"""
)


def read_file(
    data: bytes, listing: Listing, take_json: Callable[[str], None], encoding: str | None
) -> None:
    """The `encoding` of text is detected, unless it is given."""
    for start, kind in _OTHER_KINDS.items():
        if re.match(start, data, re.DOTALL):
            raise bad_roster(f"The file is {kind}. Save it as a plain xlsx or CSV file.")
    if data.startswith(b"PK\x03\x04"):
        read_workbook(data, listing)
    elif _JSON.search(text := decode(data, listing.notes, encoding)):
        take_json(text)
    else:
        read_delimited(text, listing)


class _Found(Exception):
    """Stops the reading at the header."""


def fields_in(data: bytes, headings: Headings, encoding: str | None) -> set[str]:
    """Those that the file's header has, which tell what it lists. None if it has no such header."""
    fields: set[str] = set()

    def begin(columns: Mapping[str, int]) -> None:
        fields.update(columns)
        raise _Found

    with suppress(_Found, Malformed):
        read_file(data, Listing(headings, Notes(), lambda _: None, begin), lambda _: None, encoding)
    return fields


# Text, in the encodings that spreadsheets save.


# A short file gives little to go by. With Windows-1250 here too, Western names are misread.
_UNICODE = [
    f"utf-{form}" for form in ("8", "8-sig", "16", "16-le", "16-be", "32", "32-le", "32-be")
]
_LEGACY = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "gb18030": "GB18030",
}
# Python has other codecs, such as punycode and unicode_escape, in which no file is saved.
_OF_FILES = re.compile(r"utf-(8|16|32)|ascii|cp\d|iso|mac-|koi8|euc_|gb|big5|shift_jis|tis-|johab")
_FIX = "Give its `encoding`, or save it as CSV UTF-8 or as xlsx."


def is_encoding(name: str) -> bool:
    with suppress(LookupError, ValueError):
        return bool(_OF_FILES.match(codecs.lookup(name).name))
    return False


def decode(data: bytes, notes: Notes, given: str | None) -> str:
    # Old programs end a file with Ctrl-Z.
    data = data.rstrip(b"\x1a")
    encoding = (
        given
        or chardet.detect(
            data,
            include_encodings=[*_UNICODE, "ascii", *_LEGACY],
            max_bytes=len(data) + 1,
            compat_names=False,
        )["encoding"]
    )
    if encoding is None:
        raise bad_roster(f"The file is not text, or has a character that cannot be shown. {_FIX}")
    try:
        text = data.decode(encoding).lstrip("\ufeff").rstrip("\x1a\0")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise bad_roster(f"Line {line} is not text in {encoding}. {_FIX}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_roster(f"Line {line} holds binary data, not text. {_FIX}")
    if not given and encoding in _LEGACY:
        notes.add(
            f"The file is not UTF-8, so it was read as {_LEGACY[encoding]}. "
            "If names look wrong, give its `encoding`."
        )
    return text


# JSON, as a person may have edited it.


# A code fence, as round a file that was pasted in a chat. Its lines stay, empty.
_FENCE = re.compile(r"^```[a-z]*", re.MULTILINE)


def read_json(text: str, fix: str, key: Callable[[str], str] = str) -> object:
    """`fix` ends each refusal. Two keys are the same if `key` makes them so."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, value in pairs:
            if fields.setdefault(key(name), value) is not value:
                raise bad_roster(f"The JSON gives {quoted(name)} twice in one place. Delete one.")
        return fields

    try:
        return json.loads(_FENCE.sub("", text), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise bad_roster(f"The JSON is broken at {place}: {error.msg}. {fix}") from None
    except (ValueError, RecursionError):
        raise bad_roster(f"The JSON nests too deeply or holds a huge number. {fix}") from None


# CSV and its kin. The separator is the one under which a header appears.


_SEPARATORS = ",;\t|"
_MOST_CELLS = 250_000


def read_delimited(text: str, listing: Listing) -> None:
    headings = listing.headings
    tops = {separator: _top(text, separator, headings) for separator in _SEPARATORS}
    separator = max(tops, key=lambda each: max(map(_fit, tops[each]), default=(0, 0)))
    header = next(filter(None, (find(tops[separator]) for find in FINDERS)), None)
    if header is None:
        # Read again, since a broken row may be what hid the header.
        raise no_header(top_of(_rows(text, separator, headings)), headings)
    TableReader(header, listing, counts_cells=True).read(_rows(text, separator, headings))


def _fit(row: Row) -> tuple[int, int]:
    """Where no heading is known, the most words in a row tell the separator."""
    return len({*row.fields, *row.stand_ins}), len(row.filled) * row.is_words * (not row.fields)


def _top(text: str, separator: str, headings: Headings) -> list[Row]:
    top: list[Row] = []
    with suppress(Malformed):
        top.extend(islice(_rows(text, separator, headings), SEARCHED_ROWS))
    return top


def _rows(text: str, separator: str, headings: Headings) -> Iterator[Row]:
    lines: list[str] = []
    number = cells = 0

    def next_lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=None):
            lines.append(line)
            yield line

    # Not strict, which would refuse a space after a closing quote; see _quotes_close.
    reader = csv.reader(next_lines(), delimiter=separator, skipinitialspace=True)
    try:
        for number, values in enumerate(reader, 1):
            cells += 1 + len(values)
            if len(values) > MOST_COLUMNS or cells > _MOST_CELLS:
                raise bad_roster(f"By row {number} there are too many cells. Keep only the table.")
            if len(lines) > 1 and not _quotes_close(lines, separator):
                raise _open_quote(number)
            lines.clear()
            if (row := Row(number, values, headings)).filled:
                yield row
    except csv.Error:
        raise _open_quote(number + 1) from None


def _quotes_close(lines: list[str], separator: str) -> bool:
    """Whether a row of several lines is well quoted, and has not swallowed the rows after it."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _open_quote(number: int) -> Malformed:
    return bad_roster(f'Row {number} has a cell that does not end. Close or remove its quote (").')


# xlsx workbooks. A small file can claim to be huge, so its size is checked before it is read.


_MOST_BYTES = 16 * 2**20
_MOST_TAGS = 500_000
_MOST_STYLE_TAGS = 50_000
_MOST_SHEETS = 64
# Rows and cells, gaps included. A spreadsheet's last row is number 1,048,576.
_MOST_WORKBOOK_CELLS = 2_000_000
_SHEET = re.compile(rb"<(?:\w{1,20}:)?sheet\s")

# It warns of each feature that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_workbook(data: bytes, listing: Listing) -> None:
    with _as_damage():
        parts = _unpacked(data)
        results = load_workbook(io.BytesIO(parts), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(parts), read_only=True)
        sheets = list(zip(results.worksheets, formulas.worksheets, strict=True))
    allowance, headings = _Allowance(), listing.headings
    sheets.sort(key=lambda pair: pair[0] is not results.active)
    visible = [(sheet, twin) for sheet, twin in sheets if sheet.sheet_state == "visible"]
    searched: list[Row] = []
    for find, (sheet, twin) in product(FINDERS, visible):
        rows = _sheet_rows(sheet, twin, allowance, headings)
        top = top_of(rows)
        searched = searched or top
        if header := find(top):
            try:
                TableReader(header, listing, counts_cells=False).read(chain(top, rows))
            except Malformed as error:
                raise bad_roster(f"Sheet {quoted(sheet.title)}. {error.message}") from None
            if others := [quoted(other.title) for other, _ in sheets if other is not sheet]:
                listing.notes.add(f"Read the sheet {quoted(sheet.title)}. Sheets not used", *others)
            return
    raise no_header(searched, headings)


@contextmanager
def _as_damage() -> Iterator[None]:
    """zipfile and openpyxl answer a damaged file with errors of almost any type."""
    try:
        yield
    except Malformed:
        raise
    except Exception as error:
        raise bad_roster(
            "The file is damaged, or is not an xlsx workbook. Open it in a spreadsheet, and save "
            "it again as xlsx or CSV."
        ) from error


def _too_large() -> Malformed:
    return bad_roster("The workbook is too large to read. Copy only the table to a new one.")


def _unpacked(data: bytes) -> bytes:
    """The workbook's XML alone, uncompressed, so that what is measured is what openpyxl gets."""
    plain = io.BytesIO()
    tags = sheets = 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(plain, "w") as unpacked:
        for name, member in {each.filename: each for each in packed.infolist()}.items():
            if not name.endswith((".xml", ".rels")):
                continue
            # The other methods of compression cannot be stopped part way.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(name)
            with packed.open(member) as stream:
                part = stream.read(_MOST_BYTES + 1)
            unpacked.writestr(name, part)
            tags += part.count(b"<")
            sheets += len(_SHEET.findall(part))
            too_many_styles = name == "xl/styles.xml" and part.count(b"<") > _MOST_STYLE_TAGS
            too_many = tags > _MOST_TAGS or sheets > _MOST_SHEETS or too_many_styles
            if too_many or plain.tell() > _MOST_BYTES:
                raise _too_large()
    return plain.getvalue()


class _Allowance:
    """openpyxl fills each gap with blank rows and cells, so far-flung cells cost as many."""

    def __init__(self) -> None:
        self._left = _MOST_WORKBOOK_CELLS

    def spend_row(self, cells: int) -> None:
        self._left -= 1 + cells
        if self._left < 0 or cells > MOST_COLUMNS:
            raise _too_large()


def _sheet_rows(sheet: Any, twin: Any, allowance: _Allowance, headings: Headings) -> Iterator[Row]:
    """`twin` is the same sheet with its formulas, which tell a missing result from a blank."""
    with _as_damage():
        # The size that a sheet declares is often wrong, and would hide the rows beyond it.
        sheet.reset_dimensions()
        twin.reset_dimensions()
        pairs = zip(sheet.iter_rows(), twin.iter_rows(values_only=True), strict=True)
        for number, (cells, formulas) in enumerate(pairs, 1):
            allowance.spend_row(len(cells))
            if cells and (row := Row(number, list(map(_value, cells, formulas)), headings)).filled:
                yield row


def _value(cell: Any, formula: object) -> object:
    # A formula whose result is empty text has the type "str".
    if cell.value is None and formula is not None and cell.data_type != "str":
        return Uncalculated()
    # Excel writes a line break in text as _x000D_.
    return unescape(cell.value) if isinstance(cell.value, str) else cell.value

"""Finds a table's header among titles and blank rows, and reads the rows under it, whatever file
they came from."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from rollbook_domain.kernel.model.errors import Malformed
from rollbook_server.builtin.roster.cells import Cell, Headings, Notes, bad_roster, quoted, tidy

SEARCHED_ROWS = 50
MOST_COLUMNS = 16_384
_EMPTY = (None, "")


class Row:
    """A row, numbered as a spreadsheet shows it."""

    def __init__(self, number: int, values: Sequence[object], headings: Headings) -> None:
        self.number, self.values, self.headings = number, values, headings
        self.filled = [at for at, value in enumerate(values) if value not in _EMPTY and tidy(value)]
        self.fields = {field for at in self.filled if (field := headings.field_of(values[at]))}

    @property
    def first(self) -> object:
        return self.values[self.filled[0]]

    @cached_property
    def stand_ins(self) -> dict[str, int]:
        return self.headings.stand_ins_among(self.values) if self.is_words else {}

    @property
    def is_words(self) -> bool:
        """A header has no number for a heading."""
        return all(any(map(str.isalpha, str(self.values[at]))) for at in self.filled)

    @property
    def likeness(self) -> int:
        """How much it looks like a header: the fields it names, or 0 if it cannot be one."""
        fields = self.fields
        return len(fields) if "name" in fields and (len(fields) > 1 or len(self.filled) == 1) else 0


def top_of(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, SEARCHED_ROWS))


def find_header(top: Sequence[Row]) -> Row | None:
    """The first header, unless it only groups the columns of a fuller one straight below."""
    likeness = [row.likeness for row in top] + [0]
    least = min(max(likeness), 2) or 1
    found = (row for at, row in enumerate(top) if likeness[at] >= max(least, likeness[at + 1]))
    return next(found, None)


def find_bare_header(top: Sequence[Row]) -> Row | None:
    """For want of a better, one in which only the names are known, as in `Name, Level, Class`."""
    return None if _runs_down(top) else next((row for row in top if "name" in row.fields), None)


def find_loose_header(top: Sequence[Row]) -> Row | None:
    """Last of all, one with a stand-in for Name, as in `Monster, Dex`. Alone in its row, that is a
    title, unless the table has one column."""
    if _runs_down(top):
        return None
    wide = any(len(row.filled) > 1 for row in top)
    found = [row for row in top if "name" in row.stand_ins and (len(row.filled) > 1 or not wide)]
    return max(found, key=lambda row: len({*row.fields, *row.stand_ins}), default=None)


FINDERS = (find_header, find_bare_header, find_loose_header)


def _runs_down(top: Sequence[Row]) -> bool:
    return len({row.headings.field_of(row.first) for row in top} - {None}) > 2


def no_header(top: Sequence[Row], headings: Headings) -> Malformed:
    example = headings.example
    if not top:
        return bad_roster(f"The file is empty. Start it with a header such as: {example}")
    if _runs_down(top):
        return bad_roster(
            f"From row {top[0].number} the headings run down a column. Put them across one row, "
            f"with one {headings.noun} in each row below (paste with Transpose)."
        )
    closest = max(top, key=lambda row: (len(row.fields), row.is_words, len(row.filled)))
    if closest.fields - {"name"} or (closest.is_words and len(closest.filled) > 1):
        problem = "has no Name column. Head the column of names with Name."
    else:
        problem = f"is not a header, and no row has a Name column. Add one such as: {example}"
    if not str(closest.first).isascii():
        problem = f"{problem.removesuffix('.')}. If it looks garbled, give the file's `encoding`."
    start = quoted(", ".join(tidy(closest.values[column]) for column in closest.filled))
    return bad_roster(f"Row {closest.number} ({start}) {problem}")


def column_name(header: Row, column: int) -> str:
    heading = header.values[column] if column < len(header.values) else None
    return get_column_letter(column + 1) + (f" ({quoted(heading)})" if tidy(heading) else "")


def columns_of(header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    headings = header.headings
    for column, heading in enumerate(header.values):
        if (field := headings.field_of(heading)) and columns.setdefault(field, column) != column:
            raise bad_roster(
                f"Row {header.number}: columns {column_name(header, columns[field])} and "
                f"{column_name(header, column)} both give {headings.labels[field]}; "
                "rename or delete one."
            )
    return header.stand_ins | columns


# The rows under a header.


_SUMMARIES = {"total", "totals", "average", "grand total"}
_MOST_SKIPPED = 10_000
# A whole row in one cell, having other separators than the header's.
_UNSPLIT = re.compile(r"[,;\t|] ?[0-9]+ ?(?:[,;\t|]|$)")


class Listing(NamedTuple):
    """What a table is read for. `add` takes the cells of each row, by their fields. Before that,
    `begin` takes the header's columns."""

    headings: Headings
    notes: Notes
    add: Callable[[Mapping[str, Cell]], None]
    begin: Callable[[Mapping[str, int]], None] = lambda _: None


class TableReader:
    def __init__(self, header: Row, listing: Listing, *, counts_cells: bool) -> None:
        """`counts_cells` is for text, where a lost separator moves every value after it."""
        self._header = header
        self._listing, self._noun = listing, listing.headings.noun
        self._counts_cells = counts_cells
        self._columns = columns_of(header)
        self._first: Row | None = None
        self._filled: set[int] = set()
        self._places = {key: column_name(header, at) for key, at in self._columns.items()}
        self._headings = {key: tidy(header.values[at]) for key, at in self._columns.items()}
        self._skipped = 0

    def read(self, rows: Iterable[Row]) -> None:
        self._listing.begin(self._columns)
        previous = self._header.number
        added = False
        # Rows of one cell since the last entry, and whether each is below a gap.
        lone: list[tuple[Row, bool]] = []
        for row in rows:
            if row.number == self._header.number:
                continue
            if why := self._why_skipped(row):
                self._skip(row, why)
            elif self._is_lone_text(row):
                self._count_skipped(row)
                lone.append((row, row.number > previous + 1 or bool(lone and lone[-1][1])))
            else:
                for heading, _ in lone:
                    self._skip_heading(heading)
                lone.clear()
                self._add(row)
                added = True
            previous = row.number
        if not added:
            empty = f"Row {self._header.number} is a header with no {self._noun}s below it."
            raise self._lone_text(lone[0][0]) if lone else bad_roster(empty)
        for row, is_footer in lone:
            if is_footer:
                self._note(row, "below the table")
            else:
                self._skip_heading(row)
        for column in sorted(self._filled - {*self._columns.values()}):
            self._listing.notes.add("Columns not used", column_name(self._header, column))

    def _why_skipped(self, row: Row) -> str | None:
        if row.number < self._header.number:
            return "above the header"
        if row.likeness > 1 or row.values == self._header.values:
            if columns_of(row) != self._columns:
                raise bad_roster(
                    f"Row {row.number} starts a table with other columns than row "
                    f"{self._header.number}. Move it to a file of its own."
                )
            return "that repeat the header"
        first = tidy(row.first)
        if first.startswith(("#", "```")) and self._is_lone_text(row):
            return "that are comments"
        if first.lower().rstrip(":") in _SUMMARIES:
            return "that sum up others"
        return None

    def _skip(self, row: Row, why: str) -> None:
        self._count_skipped(row)
        self._note(row, why)

    def _skip_heading(self, row: Row) -> None:
        """A lone value under another heading than Name belongs to an entry, and would be lost."""
        placed = row.filled[0] <= self._header.filled[0] or row.filled[0] == self._columns["name"]
        if not (placed and row.is_words) or _UNSPLIT.search(str(row.first)):
            raise self._lone_text(row)
        self._note(row, f"taken for headings, as a {self._noun} needs a name and one more cell")

    def _count_skipped(self, row: Row) -> None:
        self._skipped += 1
        if self._skipped > _MOST_SKIPPED:
            raise bad_roster(
                f"By row {row.number}, too many rows are not {self._noun}s. Delete them."
            )

    def _note(self, row: Row, why: str) -> None:
        self._listing.notes.add(f"Rows not used, {why}", f"{row.number} ({quoted(row.first)})")

    def _is_lone_text(self, row: Row) -> bool:
        return len(row.filled) == 1 and len(self._header.filled) > 1

    def _lone_text(self, row: Row) -> Exception:
        return bad_roster(
            f"Row {row.number} holds only {quoted(row.first)}. If it is a "
            f"{self._noun}, fill in its name and one more cell. If not, delete the row."
        )

    def _add(self, row: Row) -> None:
        if self._counts_cells:
            self._check_width(row)
        cells = {
            key: Cell(
                row.values[at] if at < len(row.values) else None,
                self._place(row, key),
                self._headings[key],
            )
            for key, at in self._columns.items()
        }
        self._listing.add(cells)
        self._filled.update(row.filled)

    def _place(self, row: Row, key: str) -> str:
        return f"Row {row.number}, column {self._places[key]}"

    def _check_width(self, row: Row) -> None:
        """Trailing separators are harmless only if every entry's row has as many."""
        width, headed = len(row.values), self._header.filled[-1] + 1
        first = self._first = self._first or row
        if width < headed or row.filled[-1] >= len(self._header.values):
            other = f"the header has {headed}"
        elif width != len(first.values):
            other = f"row {first.number} has {len(first.values)}"
        else:
            return
        raise bad_roster(
            f"Row {row.number} ({quoted(row.first)}) has {width} cells and {other}, so values may "
            "be in the wrong columns. Keep a separator for each blank cell, and put quotes around "
            "any value that holds one."
        )

"""The one reader of tables, however a spreadsheet has saved them."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats

MAX_TABLE_BYTES = 2 * 10**9
# Every table of hands is wider than this, and no title is.
MIN_COLUMNS = 40
HEAD_LINES = 200
# A comma comes last: beside any other separator, it is a decimal mark.
SEPARATORS = "\t;|, "
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
VALUE_COLUMN = re.compile(r"(?:[xyz]|pixel)\d+")
RESAVE = "save it as CSV UTF-8"


class NotSignDataError(IsharaError):
    """The file is sound but holds something else, as is common beside a downloaded data set."""


@dataclass(frozen=True)
class Table:
    path: Path
    header: tuple[str, ...]  # plain names, such as "x0" for "X_00"; empty with no header row
    cells: pd.DataFrame  # indexed by line in the file; columns by position

    def column(self, *names: str) -> int | None:
        found = [place for name in names for place, own in enumerate(self.header) if own == name]
        if found and self.header.count(self.header[found[0]]) > 1:
            raise IsharaError(f"{self.path} has two columns named '{self.header[found[0]]}': remove one.")
        return found[0] if found else None

    def origins(self) -> list[str]:
        return [f"{self.path}, line {line}" for line in self.cells.index]

    def bad_row(self, row: int, problem: str) -> IsharaError:
        return IsharaError(f"{self.path}, line {self.cells.index[row]}: {problem}; mend or delete that row.")

    def texts(self, column: int) -> list[str]:
        """Empty cells are "". A whole number loses the decimals that a spreadsheet may have added."""
        cells = self.cells[column].fillna("").astype(str).str.strip()
        return cells.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True).tolist()

    def names(self, column: int, what: str) -> list[str]:
        """Text that every row must have, and that must have survived decoding."""
        texts = self.texts(column)
        for row, text in enumerate(texts):
            if not text:
                raise self.bad_row(row, f"the {what} is missing")
            if "\N{REPLACEMENT CHARACTER}" in text:
                raise IsharaError(f"{self.path}, line {self.cells.index[row]} is not UTF-8: {RESAVE}.")
        return texts

    def numbers(self, columns: Sequence[int]) -> Floats:
        """A row that has none of these cells is all NaN; any other gap is an error."""
        cells = self.cells[list(columns)]
        is_plain = all(dtype.kind in "fi" for dtype in cells.dtypes)
        values = (cells if is_plain else cells.apply(_to_numbers)).to_numpy(np.float32, na_value=np.nan)
        bad = ~np.isfinite(values) & cells.notna().any(axis=1).to_numpy()[:, None]
        if bad.any():
            row, place = np.argwhere(bad)[0]
            name = self.header[columns[place]] if self.header else f"column {columns[place] + 1}"
            cell = cells.iat[row, place]
            raise self.bad_row(row, f"{name} is " + ("empty" if pd.isna(cell) else f"'{cell}', not a number"))
        return values


def _to_numbers(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind not in "fi":
        cells = cells.astype(str).str.strip().str.replace(",", ".").str.replace("−", "-")
    return pd.to_numeric(cells, errors="coerce")


def read_lines(path: Path, most: int | None = None) -> list[str]:
    # Bytes that are not UTF-8 are harmless in a title or a photo's path; `Table.names` refuses them.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = list(islice(file, most))
    if any("\0" in line for line in lines[:HEAD_LINES]):
        raise IsharaError(f"Cannot read {path}: it is not UTF-8 text; {RESAVE}.")
    return lines


def _separator(path: Path, head: Sequence[str]) -> str:
    unquoted = [re.sub(r'"[^"]*"', "0", line) for line in head]
    fullest = max(
        unquoted, key=lambda line: (sum(map(line.count, SEPARATORS.strip(" "))), len(line)), default=""
    )
    possible = [mark for mark in SEPARATORS if fullest.count(mark) >= MIN_COLUMNS]
    if not possible:
        raise NotSignDataError(
            f"{path} has no rows of hand landmarks: it needs the columns x00, y00 ... z20."
        )
    return possible[0]


def _plain_name(name: str) -> str:
    return re.sub(r"(?<=[a-z])0+(?=\d)", "", re.sub(r"[\W_]", "", name.lower()))


def _first_row(rows: Sequence[list[str]]) -> tuple[int, bool]:
    """Where the table begins below any title, and whether with a header."""
    for place, row in enumerate(rows):
        filled = [cell.strip() for cell in row if cell.strip()]
        numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in filled)
        if len(filled) >= MIN_COLUMNS or numbers >= 5:  # the second is a row cut short, and no title
            return place, numbers < len(filled) / 2
    return len(rows), False


def read_table(path: Path) -> Table:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise IsharaError(f"{path} is over {MAX_TABLE_BYTES // 10**9} GB: split it into several files.")
    lines = read_lines(path)
    separator = _separator(path, lines[:HEAD_LINES])
    try:
        rows = [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            for line in lines[:HEAD_LINES]
        ]
        start, has_header = _first_row(rows)
        header = tuple(map(_plain_name, rows[start])) if has_header else ()
        first = start + has_header
        body = lines[first:]
        width = max([len(header)] + [line.count(separator) + 1 for line in body])
        if width > 4 * max(map(len, rows)):
            raise csv.Error("one row is far longer than the others")
        decimal_commas = separator != "," and any(re.fullmatch(r"-?\d+,\d+", c) for row in rows for c in row)
        cells = pd.read_csv(
            io.BytesIO("".join(body).encode()),
            sep=separator,
            decimal="," if decimal_commas else ".",
            names=range(width),
            dtype={place: str for place, name in enumerate(header) if not VALUE_COLUMN.fullmatch(name)},
            keep_default_na=False,  # "NA" and "none" are labels
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        odd = next((number for number, line in enumerate(lines, 1) if line.count('"') % 2), None)
        where, cause = (f", line {odd}", "a quote is not closed") if odd else ("", str(error).strip())
        raise IsharaError(f"Cannot read {path}{where} ({cause}): {RESAVE}.") from error
    cells.index = first + 1 + np.arange(len(cells)) + _lines_within_cells(cells, len(body))
    return _tidy(Table(path, header, cells.dropna(how="all")), rows[start] if has_header else [])


def _lines_within_cells(cells: pd.DataFrame, line_count: int) -> np.ndarray | int:
    """For each row, the line breaks inside the quoted cells above it."""
    if len(cells) == line_count:
        return 0
    breaks = cells.select_dtypes(exclude="number").fillna("").map(lambda cell: str(cell).count("\n"))
    return breaks.sum(axis=1).cumsum().shift(fill_value=0).to_numpy(int)


def _tidy(table: Table, header_row: Sequence[str]) -> Table:
    """Drops repeats of the header, and refuses a row with more cells than the table has columns."""
    cells = table.cells
    if header_row:
        last = max(place for place, name in enumerate(table.header) if name)
        repeated = (cells[last] == header_row[last]) & (cells[last - 1] == header_row[last - 1])
        cells, columns = cells[~repeated], list(range(last + 1))
    else:
        columns = list(cells.columns[cells.notna().mean() >= 0.5])
    table = Table(table.path, table.header, cells)
    if (spilled := cells.drop(columns=columns).notna().any(axis=1)).any():
        raise table.bad_row(int(spilled.argmax()), f"it has more than the table's {len(columns)} cells")
    return Table(table.path, table.header, cells[columns].set_axis(range(len(columns)), axis=1))

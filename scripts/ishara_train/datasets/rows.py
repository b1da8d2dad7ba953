"""Tables with a sample in each row: landmarks (as in BdSL47), Kazuhito00's keypoints, Sign-MNIST's pixels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Floats, Hand, Observation
from ishara_train.datasets.dataset import Dataset
from ishara_train.datasets.files import Entry, signers_of
from ishara_train.datasets.table import RESAVE, NotSignDataError, Table, read_lines, read_table
from ishara_train.sample import Sample

LABEL_COLUMNS = ("label", "labels", "class", "sign", "letter", "gesture", "target")
SIGNER_COLUMNS = ("signer", "subject", "person", "participant", "user", "signerid", "subjectid", "userid")
PHOTO_COLUMNS = ("singleimageframe", "name")
TOTALS = frozenset({"total", "totals", "grand total", "subtotal", "sum", "mean", "average"})
SIGN_IN_NAME = re.compile(r"sign[\W_]*(\d+)", re.I)
LANDSCAPE_PX, PORTRAIT_PX, SQUARE_PX = (640, 480), (480, 640), (480, 480)
MAX_COORDINATE = 5.0  # MediaPipe's points stray a little outside 0 to 1, but never this far
# The knuckles' span over the palm's length, on an upright hand that faces the camera.
USUAL_PALM_SHAPE = 0.7
MNIST_SIDE_PX = 28


@dataclass(frozen=True)
class LandmarkRows:
    table: Table
    labels: list[str]
    points: Floats  # (rows, 21, 3), NaN or zero where no hand was found

    def samples(
        self, signer: str | None, size_px: tuple[int, int], aspect_known: bool = False
    ) -> list[Sample]:
        column = self.table.column(*SIGNER_COLUMNS)
        signers = [signer] * len(self.labels) if column is None else self.table.names(column, "signer")
        points = np.nan_to_num(self.points)
        has_depth, found = bool(points[..., 2].any()), np.count_nonzero(points, axis=(1, 2)).tolist()
        observations = [
            Observation(0.0, *size_px, (Hand(0, hand),) if there else ())
            for hand, there in zip(points, found, strict=True)
        ]
        rows = zip(self.labels, signers, self.table.origins(), observations, strict=True)
        return [
            Sample(label, who, origin, (seen,), has_depth, aspect_known) for label, who, origin, seen in rows
        ]


def frame_size_px(tables: Sequence[LandmarkRows]) -> tuple[int, int]:
    """Rows do not say which way up the camera was, but a portrait frame makes upright palms far too wide."""
    points = np.concatenate([rows.points for rows in tables])
    across, along = np.abs(points[:, 17] - points[:, 5]), np.abs(points[:, 9] - points[:, 0])
    facing = (along[:, 1] > 2 * along[:, 0]) & (across[:, 0] > 2 * across[:, 1])
    if facing.sum() < 20:
        return LANDSCAPE_PX
    aspect = USUAL_PALM_SHAPE / np.median(across[facing, 0] / along[facing, 1])
    return PORTRAIT_PX if aspect < 0.87 else LANDSCAPE_PX


def _coordinates(table: Table, columns: Sequence[int], axes: int) -> Floats:
    values = table.numbers(columns)
    if (wild := np.abs(values) > MAX_COORDINATE).any():
        row, place = np.argwhere(wild)[0]
        raise table.bad_row(row, f"{values[row, place]:g} is no coordinate between 0 and 1")
    return np.pad(values.reshape(-1, 21, axes), [(0, 0), (0, 0), (0, 3 - axes)])


def _refuse_totals(table: Table) -> None:
    """Sums and means of coordinates can pass for a hand."""
    for row, text in enumerate(table.texts(0) if table.column(*LABEL_COLUMNS) != 0 else ()):
        if text.lower().rstrip(":") in TOTALS:
            raise table.bad_row(row, f"'{text}' is no sample")


def landmark_rows(table: Table) -> LandmarkRows:
    if not table.header:
        raise NotSignDataError(
            f"{table.path} has {table.cells.shape[1]} columns and no header: it needs the header "
            "x00, y00 ... z20, Label, or the 43 columns of a keypoint.csv."
        )
    axes = "xyz" if any(re.fullmatch(r"z\d+", name) for name in table.header) else "xy"
    first = 0 if "x0" in table.header or "x21" not in table.header else 1
    columns = {
        f"{axis}{point}": table.column(f"{axis}{point}")
        for point in range(first, first + 21)
        for axis in axes
    }
    present = [column for column in columns.values() if column is not None]
    if missing := [name for name, column in columns.items() if column is None]:
        kind = IsharaError if present else NotSignDataError
        raise kind(
            f"{table.path} has no column {missing[0]}: its header must name x00, y00 ... z20 and Label."
        )
    if f"x{first + 21}" in table.header:
        raise IsharaError(f"{table.path} has more than 21 points a row: save two hands as .npz instead.")
    _refuse_totals(table)
    points = _coordinates(table, present, len(axes))
    if (column := table.column(*LABEL_COLUMNS)) is not None:
        return LandmarkRows(table, table.names(column, "label"), points)
    if match := SIGN_IN_NAME.search(table.path.stem):
        return LandmarkRows(table, [str(int(match[1]))] * len(points), points)
    raise IsharaError(f"{table.path} does not say which sign each row is: add a column named Label.")


def _is_label_list(path: Path) -> bool:
    return path.stem.lower().endswith(("classifier_label", "classifier_labels"))


def _label_list(table_path: Path) -> list[str] | None:
    lists = sorted(
        path for path in table_path.parent.iterdir() if _is_label_list(path) and path.name[0] != "."
    )
    own = [path for path in lists if path.name.lower().startswith(table_path.stem.lower())] or lists
    if not own:
        return None
    labels = [line.strip(' \t\n;,"') for line in read_lines(own[0])]
    if any("\N{REPLACEMENT CHARACTER}" in label for label in labels):
        raise IsharaError(f"Cannot read {own[0]}: it is not UTF-8 text; {RESAVE}.")
    labels = list(filter(None, labels))
    return labels[1:] if labels and labels[0].lower() in ("label", "labels") else labels


def _named(table: Table, column: int, names: Sequence[str] | None) -> list[str]:
    """Labels that are numbered from 0 in `names`."""
    numbers = table.names(column, "label")
    if names is None:
        return numbers
    for row, number in enumerate(numbers):
        if not number.isdecimal() or int(number) >= len(names):
            raise table.bad_row(row, f"the label '{number}' is not a number from 0 to {len(names) - 1}")
    return [names[int(number)] for number in numbers]


def _keypoint_samples(table: Table, signer: str | None) -> list[Sample]:
    """Kazuhito00's points are in pixels from the wrist, scaled to at most 1."""
    points = _coordinates(table, range(1, 43), 2)
    if (empty := np.isnan(points[:, 0, 0])).any():
        raise table.bad_row(int(empty.argmax()), "it has no coordinates")
    found = points.any(axis=(1, 2))
    points[found, :, :2] = 0.5 + 0.3 * points[found, :, :2]
    rows = LandmarkRows(table, _named(table, 0, _label_list(table.path)), points)
    return rows.samples(signer, SQUARE_PX, aspect_known=True)


def _is_keypoints(table: Table) -> bool:
    if table.cells.shape[1] != 43:
        return False
    return not table.header or (table.column(*LABEL_COLUMNS) == 0 and not table.numbers([1, 2]).any())


def _pixel_samples(table: Table, signer: str | None) -> list[Sample]:
    columns = [place for place, name in enumerate(table.header) if name.startswith("pixel")]
    label_column = table.column(*LABEL_COLUMNS)
    if len(columns) != MNIST_SIDE_PX**2 or label_column is None:
        raise IsharaError(
            f"{table.path} is not Sign-MNIST: it needs the columns label and pixel1 to pixel784."
        )
    values = table.numbers(columns)
    if (bad := ~((values >= 0) & (values <= 255)).all(axis=1)).any():
        raise table.bad_row(int(bad.argmax()), "its pixels must be from 0 to 255")
    pictures = values.astype(np.uint8).reshape(-1, MNIST_SIDE_PX, MNIST_SIDE_PX, 1).repeat(3, axis=3)
    labels = _named(table, label_column, ascii_uppercase)
    return [
        Sample(label, signer, origin, (Observation(0.0, MNIST_SIDE_PX, MNIST_SIDE_PX, bgr=bgr),), False)
        for label, origin, bgr in zip(labels, table.origins(), pictures, strict=True)
    ]


def read_tables(root: Path, entries: Sequence[Entry], data: Dataset) -> None:
    """A table's folder names its signer, unless the table has a column for that."""
    entries = [entry for entry in entries if not _is_label_list(entry.path)]
    by_signer: dict[str | None, list[LandmarkRows]] = defaultdict(list)
    for entry, signer in zip(entries, signers_of([entry.folders for entry in entries]), strict=True):
        try:
            table = read_table(entry.path)
            if "pixel1" in table.header:
                data.samples += _pixel_samples(table, signer)
            elif _is_keypoints(table):
                data.samples += _keypoint_samples(table, signer)
            else:
                rows = landmark_rows(table)
                is_label = signer is not None and (set(rows.labels) == {signer} or SIGN_IN_NAME.match(signer))
                by_signer[None if is_label else signer].append(rows)
        except NotSignDataError as error:
            if entry.path == root:
                raise
            data.notes.append(f"Passed over: {error}")
    for signer, tables in by_signer.items():
        size_px = frame_size_px(tables)
        data.samples += [sample for rows in tables for sample in rows.samples(signer, size_px)]

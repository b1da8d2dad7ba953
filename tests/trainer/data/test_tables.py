import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ishara.core.errors import IsharaError
from ishara_train.datasets import read_data, read_samples
from tests.trainer.data.builders import HEADER, hand_points, landmark_table, save_table, summary


def keypoint_table():
    relative = [hand_points(letter)[:, :2] - hand_points(letter)[0, :2] for letter in "ABA"]
    return [
        [label, *map(str, (xy / abs(xy).max()).ravel())] for label, xy in zip("010", relative, strict=True)
    ]


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    make=st.sampled_from([lambda: landmark_table(4), keypoint_table]),
    marks=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (",", ","), ("|", ".")]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
    quote_all=st.booleans(),
    title=st.sampled_from([[], [["Données; take 2, final"], []], [["Hands"] + [""] * 64]]),
    blank=st.sampled_from([[], [[]], [[""] * 43]]),
    case=st.sampled_from([str, str.upper, str.lower]),
)
def test_a_spreadsheet_changes_no_sample(
    tmp_path, make, marks, newline, encoding, quote_all, title, blank, case
):
    rows = make()
    clean = read_samples([save_table(tmp_path / "clean.csv", rows)])
    messy = [*title, list(map(case, rows[0])), rows[1], *blank, *rows[2:], *blank]
    path = save_table(tmp_path / "messy.CSV", messy, *marks, newline, encoding, quote_all)
    assert summary(read_samples([path])) == summary(clean)


def test_rows_keep_their_values_and_lines(tmp_path):
    rows = landmark_table("NA")
    rows[1][0] = "a note\nof two lines"
    samples = read_samples([save_table(tmp_path / "t.csv", [["Title"], *rows, HEADER, rows[2]])])
    assert [sample.origin.rpartition(" ")[2] for sample in samples] == ["3", "5", "6", "8"]
    assert {sample.label for sample in samples} == {"NA"}
    np.testing.assert_allclose(samples[1].observations[0].hands[0].points, hand_points("B", 1))
    assert samples[0].has_depth and not samples[0].aspect_known


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda row: [*row[:5], "oops", *row[6:]], "y1 is 'oops'"),
        (lambda row: [*row[:5], "", *row[6:]], "y1 is empty"),
        (lambda row: [*row[:5], "inf", *row[6:]], "not a number"),
        (lambda row: [*row[:5], "6023122", *row[6:]], "no coordinate"),
        (lambda row: row[:30], "is empty"),
        (lambda row: [*row, "7"], "more than the table's 65 cells"),
        (lambda row: [*row[:-1], ""], "label is missing"),
        (lambda row: ["Ends here"], "label is missing"),
        (lambda row: ["Average", *row[1:]], "is no sample"),
    ],
)
def test_a_bad_row_is_named(tmp_path, spoil, message):
    rows = landmark_table(4)
    rows[2] = spoil(rows[2])
    with pytest.raises(IsharaError, match=f"t.csv, line 5: .*{message}"):
        read_samples([save_table(tmp_path / "t.csv", [["Title"], [], *rows]).parent])


def test_a_first_row_cut_short_is_no_title(tmp_path):
    rows = keypoint_table()
    with pytest.raises(IsharaError, match="line 1"):
        read_samples([save_table(tmp_path / "keypoint.csv", [rows[0][:9], *rows[1:]])])


def test_a_row_with_no_hand_is_counted(tmp_path):
    rows = [*landmark_table(4), ["x.jpg", *[""] * 63, "4"]]
    assert "No hand in 1 of 4 samples (4 1)" in read_data([save_table(tmp_path / "t.csv", rows)]).notes[0]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_labels_in_another_encoding_are_refused(tmp_path, encoding):
    with pytest.raises(IsharaError, match="CSV UTF-8"):
        read_samples([save_table(tmp_path / "t.csv", landmark_table("é"), encoding=encoding)])


def test_keypoints_take_their_names_from_the_label_list(tmp_path):
    save_table(tmp_path / "keypoint.csv", keypoint_table())
    save_table(tmp_path / "point_history.csv", [["0"] * 33])
    names = tmp_path / "keypoint_classifier_label.csv"
    names.write_text("\ufeffOpen;\r\n\r\nClose;\r\n")
    data = read_data([tmp_path])
    assert [(each.label, each.has_depth) for each in data.samples] == [
        ("Open", False),
        ("Close", False),
        ("Open", False),
    ]
    assert "point_history.csv" in data.notes[0]
    names.write_text("Open\n")
    with pytest.raises(IsharaError, match="line 2: the label '1'"):
        read_data([tmp_path])


def test_signers_come_from_a_column_or_a_folder(tmp_path):
    save_table(tmp_path / "a" / "ann" / "t.csv", landmark_table(1))
    save_table(tmp_path / "a" / "2" / "t.csv", landmark_table(2))
    save_table(
        tmp_path / "b.csv", [[*row, "Bo" if at else "Signer"] for at, row in enumerate(landmark_table(3))]
    )
    samples = read_samples([tmp_path / "a", tmp_path / "b.csv"])
    assert {(each.label, each.signer) for each in samples} == {("1", "ann"), ("2", None), ("3", "Bo")}


def test_sign_mnist_gives_pictures(tmp_path):
    rows = [["label", *(f"pixel{n}" for n in range(1, 785))], ["24", *["7"] * 783, "255"]]
    (sample,) = read_samples([save_table(tmp_path / "sign_mnist_train.csv", rows)])
    picture = sample.observations[0].bgr
    assert (sample.label, sample.is_usable, picture.shape) == ("Y", True, (28, 28, 3))
    assert (picture[0, 0, 0], picture[27, 27, 2]) == (7, 255)


def test_the_real_tables_keep_their_labels(shared_data):
    samples = read_samples([shared_data / "check" / "bdsl47-format"])
    assert (len(samples), {sample.label for sample in samples}) == (1000, set("0123456789"))

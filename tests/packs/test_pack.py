import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ishara.core.errors import IsharaError
from ishara.packs.pack import SHIPPED, load_pack, shipped_names
from ishara.settings import Settings
from ishara.settings.loading import load_settings
from ishara.tools.cli import main

PROFILES = Path(__file__).parents[2] / "firmware_config" / "profiles"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "asl", tmp_path / "copy")


def edit(folder, pattern, replacement):
    text, count = re.subn(pattern, replacement, (folder / "pack.toml").read_text(), count=1, flags=re.M)
    assert count
    (folder / "pack.toml").write_text(text)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("^format = 2", "format = 3", "upgrade Ishara"),
        ("^format = 2", "format =", "damaged"),
        ('^file = "', 'file = "../', "outside its folder"),
        ('^sha256 = "', 'sha256 = "0', "checksum"),
        ('^label = "A"', 'label = "B"', "their own label"),
        ('^label = "A"', 'label = "Ä"', "'A', which is not among the signs"),
        ("^temperature = .*", "temperature = 0.0", "temperature"),
        ("^min_confidence = .*", "min_confidence = nan", "min_confidence"),
        (r"^pose = \[", "pose = [[[0, 0, 0]], ", "pose"),
    ],
)
def test_a_damaged_manifest_gets_one_line(folder, pattern, replacement, message):
    edit(folder, pattern, replacement)
    with pytest.raises(IsharaError, match=f"^[^\n]*{message}[^\n]*$"):
        load_pack(folder)


def test_any_file_missing_or_cut_short_is_found_at_once(folder):
    for name in ["pack.toml", *load_pack(folder).files]:
        whole = (folder / name).read_bytes()
        (folder / name).write_bytes(whole[: len(whole) // 2])
        with pytest.raises(IsharaError, match="damaged"):
            load_pack(folder)
        (folder / name).unlink()
        with pytest.raises(IsharaError, match=name):
            load_pack(folder)
        (folder / name).write_bytes(whole)


def test_a_manifest_saved_by_notepad_loads(folder):
    path = folder / "pack.toml"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_pack(folder).manifest == load_pack("asl").manifest


def test_packs_lists_every_shipped_pack_with_its_score():
    lines = [json.loads(line) for line in CliRunner().invoke(main, ["packs", "--json"]).stdout.splitlines()]
    assert [line["name"] for line in lines] == shipped_names()
    assert all(line["signs"] and line["score"]["unseen_people"] for line in lines)


@pytest.mark.parametrize(("key", "value"), [("top1", "0.89"), ("unseen_people", "false"), ("samples", "18")])
def test_a_weak_pack_is_a_preview_and_a_bad_one_stops_no_other(folder, key, value):
    edit(folder, f"^{key} = .*", f"{key} = {value}")
    result = CliRunner().invoke(main, ["packs", "absent", str(folder)])
    assert result.exit_code == 1 and "No pack 'absent'" in result.stderr
    assert result.stdout.startswith("asl (preview)")


def test_a_noncommercial_pack_says_so_and_only_the_field_test_loads_it():
    assert "Not for commercial use" in CliRunner().invoke(main, ["packs", "asl-travel"]).stdout
    profiles = {path.stem: load_settings(path) for path in PROFILES.glob("*.toml")} | {"default": Settings()}
    loading = [
        name
        for name, site in profiles.items()
        if any(load_pack(each).manifest.is_noncommercial for each in site.packs)
    ]
    assert loading == ["field-test"]

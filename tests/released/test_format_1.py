"""What users stored with format 1. The packs beside this file are as released, and carry their credit."""

from pathlib import Path

import msgspec
import pytest

from ishara.daemon import fallback
from ishara.packs.pack import load_pack
from ishara.settings import Settings
from ishara.settings.loading import parse_settings
from tests.conversation.fakes import Visitor
from tests.words.signing import perform
from tests.words.test_word_reader import words

HERE = Path(__file__).parent


@pytest.mark.parametrize("hold_s", [0.4, 2.5])
def test_a_still_pack_spells_through_the_decoder(hold_s):
    pack = load_pack(HERE / "asl")
    assert pack.manifest.format == 1
    assert Visitor([pack]).spell("HELLO", hold_s).lower().spell("JOB", hold_s).lower(7).words == [
        "HELLO",
        "JOB",
    ]


def test_a_word_pack_is_read():
    assert words(load_pack(HERE / "asl-words"), perform(("iloveyou", 1.5))) == ["iloveyou"]


@pytest.mark.parametrize("version", ["", "format = 1\n"])
def test_settings_lose_hold_s_and_keep_the_rest(version):
    settings = parse_settings(f"{version}[conversation]\nhold_s = 1.5\nidle_s = 40", Path("settings.toml"))
    assert (settings.format, settings.conversation.idle_s) == (2, 40)


def test_the_last_good_settings_are_migrated_too(tmp_path, monkeypatch):
    stored = msgspec.to_builtins(Settings(format=1, name="Gate 12"))
    stored["conversation"]["hold_s"] = 0.2
    (tmp_path / "last.json").write_bytes(msgspec.json.encode(stored))
    monkeypatch.setattr(fallback, "_file", lambda: tmp_path / "last.json")
    assert fallback.recall().name == "Gate 12"

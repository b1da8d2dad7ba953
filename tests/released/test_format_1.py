"""What users stored with format 1. The packs beside this file are as released, and carry their credit."""

from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from ishara.daemon import fallback
from ishara.packs.pack import load_pack
from ishara.settings import Settings
from ishara.settings.loading import parse_settings
from ishara_train.cli import main
from ishara_train.tasks.words.memory import recall
from tests.conversation.fakes import Visitor
from tests.trainer.data.builders import save_npz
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


def test_a_word_pack_is_read_and_remembers():
    pack = load_pack(HERE / "asl-words")
    assert words(pack, perform(("iloveyou", 1.5))) == ["iloveyou"]
    memory = recall(pack, "sequence-memory.npz")
    assert memory.weights[-1].shape == (len(memory.labels),) == (7,)


def test_extending_a_still_pack_gives_it_a_spelling_net(tmp_path):
    new, out = save_npz(tmp_path / "new.npz", "3", count=10), tmp_path / "pack"
    arguments = ["fit", new, "--extend", HERE / "asl", "--out", out, "--folds", 0, "--effort", 0.1]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    pack = load_pack(out)
    assert {"3", "J", "Z"} < set(pack.manifest.spelling.labels)
    assert Visitor([pack]).spell("WALL3").lower(7).words == ["WALL3"]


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

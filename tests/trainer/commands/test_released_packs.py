"""Packs of format 1 can still be extended."""

from click.testing import CliRunner

from ishara.packs.pack import load_pack
from ishara_train.cli import main
from ishara_train.tasks.words.memory import recall
from tests.conversation.fakes import Visitor
from tests.released.test_format_1 import HERE as RELEASED
from tests.trainer.data.builders import save_npz


def test_a_word_packs_memory_is_read():
    memory = recall(load_pack(RELEASED / "asl-words"), "sequence-memory.npz")
    assert memory.weights[-1].shape == (len(memory.labels),) == (7,)


def test_extending_a_still_pack_gives_it_a_spelling_net(tmp_path):
    new, out = save_npz(tmp_path / "new.npz", "3", count=10), tmp_path / "pack"
    arguments = ["fit", new, "--extend", RELEASED / "asl", "--out", out, "--folds", 0, "--effort", 0.1]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    pack = load_pack(out)
    assert {"3", "J", "Z"} < set(pack.manifest.spelling.labels)
    assert Visitor([pack]).spell("GATE3").lower(7).words == ["GATE", "3"]

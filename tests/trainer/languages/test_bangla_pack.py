"""From a tree laid out as BdSL47 to Bangla on the screen and from the speaker.

The hand shapes are made up, so this says nothing about accuracy.
"""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from ishara.core.events import Speech
from ishara.drawing.poses import ASL
from ishara.outputs.screen import check_fonts
from ishara.outputs.speech.child import Children
from ishara.outputs.speech.voices import Voices
from ishara.packs.pack import load_pack
from ishara.settings.speech import SpeechSettings
from ishara_train.cli import main
from ishara_train.languages.bangla import LABELS
from ishara_train.tasks.spelling.alignment import signs_for
from tests.conversation import fakes
from tests.trainer.data.builders import HEADER, save_table

MADE_UP = [replace(ASL[name], turn_deg=(0, 0, lean)) for lean in (0, -55, 55) for name in "ABCDEFIKLORSUVWY"]
SHAPES = dict(zip(LABELS, MADE_UP, strict=False))


def save_tree(root):
    rng = np.random.default_rng(0)
    for number, label in enumerate(LABELS):
        is_digit = number >= 37
        for place, person in enumerate(["Female, 24", "Male, 30"][:: -1 if is_digit else 1], 1):
            folder = root / ("Sign Digits" if is_digit else "Sign Alphabets") / f"Subject 0{place} - {person}"
            points = (SHAPES[label].points() + rng.normal(0, 0.02, (10, 21, 3))) * 90 + (320, 330, 0)
            rows = [
                ["photo.jpg", *map(str, (each / (640, 480, 640)).ravel()), str(number % 37)]
                for each in points
            ]
            save_table(folder / f"Output Images - Sign_{number % 37:02d}.csv", [HEADER, *rows])
    return root


def spell(pack, word):
    visitor = fakes.Visitor([pack])
    for place in signs_for(word, pack.manifest.signs, pack.manifest.language):
        visitor.hold(pack.manifest.signs[place].label)
    return visitor.lower(8)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs the Debian package espeak-ng")
def test_a_bdsl47_tree_gives_a_pack_that_writes_and_speaks_bangla(tmp_path, monkeypatch):
    arguments = [
        "fit",
        save_tree(tmp_path / "BdSL47"),
        "--out",
        tmp_path / "bdsl47",
        "--folds",
        0,
        "--no-spelling",
    ]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    pack = load_pack(tmp_path / "bdsl47")
    assert {sign.label for sign in pack.manifest.signs} == set(LABELS)
    assert "Bengali" in check_fonts([pack])

    monkeypatch.setattr(fakes, "SHAPES", fakes.SHAPES | SHAPES)
    for word in "স্টেশন", "১৬৮":
        visitor = spell(pack, word)
        (speech,) = visitor.of(Speech)
        assert (visitor.view.message, speech.text, speech.voice) == (word, word, "bn")
        sound = Voices(SpeechSettings(), Children()).say(speech.text, speech.voice)
        assert np.abs(sound.samples).max() > 3000

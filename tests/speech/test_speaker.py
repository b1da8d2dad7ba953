import os
import shutil
import sys
import wave
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from ishara.core.errors import IsharaError
from ishara.core.events import Cleared, Speech
from ishara.core.view import View
from ishara.outputs.speech import check_speaker, open_speaker, players, speaker
from ishara.outputs.speech.child import Children
from ishara.outputs.speech.sound import FULL_SCALE, Sound
from ishara.outputs.speech.voices import Voices
from ishara.settings import Settings
from ishara.settings.speech import SpeechSettings
from tests.screen.helpers import ARABIC, BANGLA, ENGLISH, Inbox, wait_until

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs the Debian package espeak-ng")

VIEW = View(ENGLISH)
# It fails in the real program's words, and keeps what it is given.
APLAY = """#!/bin/sh
cd "$(dirname "$0")"
echo "$@" > arguments
[ -e absent ] && { echo "aplay: main:831: audio open error: No such device" >&2; exit 1; }
[ -e hung ] && { echo $$ > pid; exec sleep 60; }
cat > "played-$$"
"""


def say(text, voice="en", **settings):
    return Voices(SpeechSettings(**settings), Children()).say(text, voice)


def speech(text="hello", voice="en"):
    return Speech(time_s=0, text=text, voice=voice)


@pytest.fixture
def card(tmp_path, monkeypatch):
    (tmp_path / "aplay").write_text(APLAY)
    (tmp_path / "aplay").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(players, "CARDS", tmp_path / "cards")
    return tmp_path


def heard(card):
    return [path for path in card.glob("played-*") if path.stat().st_size > 5000]


def hung_player(card):
    wait_until(lambda: (card / "pid").exists() and (card / "pid").read_text())
    return int((card / "pid").read_text())


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(speaker, "PROBE_EVERY_S", 0.05)
    opened = []

    def start(**settings):
        inbox = Inbox()
        opened.append(open_speaker(Settings(speech=SpeechSettings(**settings)), inbox.append))
        wait_until(lambda: inbox.problem("speaker") != "")
        return opened[-1], inbox

    yield start
    for output in opened:
        output.close()


def test_a_returning_card_is_noticed_within_five_seconds():
    assert speaker.PROBE_EVERY_S + players.GRACE_S < 4.5


@pytest.mark.parametrize(("text", "voice"), [("gate", "en"), ("ঢাকা", "bn"), ("القاهرة", "ar"), ("नमस्ते", "hi")])
def test_each_language_leaves_an_audible_wav(start, tmp_path, text, voice):
    output, _ = start(kind="wav", folder=str(tmp_path))
    output.publish([speech(text, voice)], VIEW)
    output.finish()
    with wave.open(str(tmp_path / "speech-000001.wav")) as wav:
        samples = np.frombuffer(wav.readframes(wav.getnframes()), np.int16)
        assert len(samples) == wav.getnframes() and 0.3 < len(samples) / wav.getframerate() < 2
    assert samples.std() > 0.02 * FULL_SCALE


def test_volume_is_set_in_the_samples_for_amplifiers_with_no_mixer():
    peaks = [
        np.abs(say("gate", volume_percent=percent).samples).max() / FULL_SCALE for percent in (0, 50, 100)
    ]
    assert peaks == pytest.approx([0, 0.25, 1], abs=0.01)


def test_speech_is_cut_at_the_time_limit():
    assert say("departure " * 100_000, time_limit_s=2).duration_s == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize(
    ("text", "same"), [("[[h@loU]]", "h@loU"), ("\x01450S gate", "450S gate"), ("a\0b\ud800", "a b")]
)
def test_text_gives_the_engine_no_commands(text, same):
    assert np.array_equal(say(text).samples, say(same).samples)


def test_text_is_no_option_and_no_shell_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert say("-w out.wav; touch other").duration_s > 1 and not list(tmp_path.iterdir())
    assert not say(" \n").samples.any()


def test_the_named_card_gets_the_speech(start, card):
    output, inbox = start(device="plughw:CARD=MAX98357A")
    output.publish([speech()], VIEW)
    output.finish()
    assert np.array_equal(Sound.from_wav(heard(card)[0].read_bytes()).samples, say("hello").samples)
    assert "--device=plughw:CARD=MAX98357A" in (card / "arguments").read_text()
    assert inbox.problem("speaker") is None


@pytest.mark.skipif(not shutil.which("aplay"), reason="needs the Debian package alsa-utils")
def test_real_aplay_takes_our_sound_and_refuses_an_absent_card():
    packs = [ENGLISH, BANGLA, ARABIC]
    assert "en, bn, ar" in check_speaker(Settings(speech=SpeechSettings(device="null")), packs)
    with pytest.raises(IsharaError, match=r"No sound card.*aplay -L"):
        check_speaker(Settings(speech=SpeechSettings(device="plughw:CARD=Absent")), packs)


def test_card_absent_at_boot_then_plugged_then_pulled_is_noticed_with_nobody_speaking(start, card):
    (card / "absent").touch()
    _, inbox = start()
    assert "No such device" in inbox.problem("speaker")
    (card / "absent").unlink()
    wait_until(lambda: inbox.problem("speaker") is None)
    (card / "absent").touch()
    (card / "cards").write_text("--- no soundcards ---")
    wait_until(lambda: inbox.problem("speaker"))
    assert len([state for state in inbox if state.part == "speaker"]) == 3 and not heard(card)


def test_a_hung_player_is_killed_reported_and_recovers(start, card, monkeypatch):
    output, inbox = start()
    monkeypatch.setattr(players, "GRACE_S", 0.5)
    (card / "hung").touch()
    output.publish([speech("a")], VIEW)
    pid = hung_player(card)
    wait_until(lambda: inbox.problem("speaker"))
    assert "hung" in inbox.problem("speaker")
    (card / "hung").unlink()
    wait_until(lambda: inbox.problem("speaker") is None and not psutil.pid_exists(pid))


@pytest.mark.parametrize("ending", ["cleared", "closed"])
def test_clearing_or_closing_stops_speech_and_drops_what_waits(start, card, monkeypatch, ending):
    output, inbox = start()
    monkeypatch.setattr(players, "GRACE_S", 60)
    (card / "hung").touch()
    output.publish([speech("one"), speech("two")], VIEW)
    pid = hung_player(card)
    (card / "hung").unlink()
    if ending == "closed":
        output.close()
    else:
        output.publish([Cleared(time_s=0), speech("next visitor")], VIEW)
    output.finish()
    assert not psutil.pid_exists(pid) and inbox.problem("speaker") is None
    assert len(heard(card)) == (ending == "cleared")


def test_an_unknown_voice_is_a_fault_that_does_not_quote_the_visitor(start, card):
    output, inbox = start()
    output.publish([speech("secret", "zz")], VIEW)
    output.finish()
    assert "'zz'" in inbox.problem("speaker") and "secret" not in inbox.problem("speaker")
    output.publish([speech()], VIEW)
    output.finish()
    assert inbox.problem("speaker") is None


def test_a_missing_program_names_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(IsharaError, match="apt install espeak-ng"):
        check_speaker(Settings(), [ENGLISH])


def test_piper_is_loaded_once_and_only_for_its_voice(start, card, monkeypatch):
    loads, said = [], []

    def load_piper(model_file, words_per_min):
        loads.append(model_file)
        return lambda text: said.append(text) or Sound(np.ones(9000, np.int16))

    monkeypatch.setitem(sys.modules, "ishara.outputs.speech.piper", SimpleNamespace(load_piper=load_piper))
    output, _ = start(piper_voices={"en": "voice.onnx"})
    output.publish([speech("one"), speech("ঢাকা", "bn"), speech("[[two]]")], VIEW)
    output.finish()
    assert loads == ["voice.onnx"] and said[-2:] == ["one", "two"] and len(heard(card)) == 3


def test_espeak_stands_in_for_a_piper_voice_that_cannot_load(start, card):
    output, inbox = start(piper_voices={"en": str(card / "absent.onnx")})
    output.publish([speech()], VIEW)
    output.finish()
    assert "Piper" in inbox.problem("voice") and inbox.problem("speaker") is None and heard(card)

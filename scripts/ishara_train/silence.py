"""Raising what a pack's words must score, until people who do not sign leave it silent."""

from collections.abc import Sequence

from msgspec.structs import replace

from ishara.dialogue.conversation import Conversation
from ishara.packs.decoding import Decoding
from ishara.packs.pack import Pack
from ishara.settings import Settings
from ishara_train.console import say
from ishara_train.measuring.streams import play
from ishara_train.sample import Sample

FALSE_WORDS_AN_HOUR = 1.0
COST_STEP, CONFIDENCE_STEP = 0.5, 0.02
MAX_STEPS = 8  # beyond this, silence would be bought by ignoring signers


def _stricter(pack: Pack) -> Pack:
    manifest = pack.manifest
    if spotting := manifest.spotting:
        manifest = replace(
            manifest,
            spotting=replace(spotting, sure_confidence=round(spotting.sure_confidence + CONFIDENCE_STEP, 2)),
        )
    else:
        old = manifest.decoding or Decoding()
        decoding = replace(old, word_cost=old.word_cost + COST_STEP, pause_cost=old.pause_cost + COST_STEP)
        manifest = replace(manifest, decoding=decoding)
    return Pack(manifest, pack.files)


def quieten(pack: Pack, clips: Sequence[Sample], others: Sequence[Pack] = ()) -> Pack:
    """`others` are loaded with it. Only words of the pack's own kind count, spelled or signed."""
    hours = sum(clip.observations[-1].time_s - clip.observations[0].time_s for clip in clips) / 3600
    spells = pack.manifest.spotting is None
    for steps_left in range(MAX_STEPS, -1, -1):
        heard = {
            clip: sum(
                word.spelled == spells
                for word in play(Conversation([pack, *others], Settings()), clip.observations).words
            )
            for clip in clips
        }
        if sum(heard.values()) <= FALSE_WORDS_AN_HOUR * hours or not steps_left:
            break
        clips, pack = [clip for clip in clips if heard[clip]], _stricter(pack)
    say(f"False words in {60 * hours:.0f} minutes, at the threshold for silence: {sum(heard.values())}")
    return pack

"""Raising what a pack's words must score, until people who do not sign leave it silent."""

from collections.abc import Sequence

from msgspec.structs import replace

from ishara.core.events import Word
from ishara.dialogue.conversation import Conversation
from ishara.packs.decoding import Decoding
from ishara.packs.pack import Pack
from ishara.settings import Settings
from ishara_train.console import say
from ishara_train.measuring.streams import play
from ishara_train.sample import Sample

FALSE_WORDS_AN_HOUR = 1.0  # of each pack
BIAS_STEP, DOUBT_STEP = 0.5, 0.75
# Beyond these, silence would be bought by ignoring signers.
MAX_BIAS_STEPS, MAX_DOUBT_STEPS = 5, 9


def _stricter(pack: Pack, false_words: Sequence[Word]) -> Pack:
    """A word pack is made stricter only on the signs that were heard."""
    manifest = pack.manifest
    if spotting := manifest.spotting:
        labels = sorted({word.labels[0] for word in false_words})
        raised = {label: round(1 - (1 - spotting.sure_of(label)) * DOUBT_STEP, 3) for label in labels}
        manifest = replace(manifest, spotting=replace(spotting, gesture_like=spotting.gesture_like | raised))
    else:
        old = manifest.decoding or Decoding()
        decoding = replace(old, signing_bias=old.signing_bias - BIAS_STEP)
        manifest = replace(manifest, decoding=decoding)
    return Pack(manifest, pack.files)


def quieten(pack: Pack, clips: Sequence[Sample]) -> Pack:
    """Of the levels that leave the fewest false words, this is the lowest."""
    hours = sum(clip.observations[-1].time_s - clip.observations[0].time_s for clip in clips) / 3600
    quietest, fewest = pack, None
    for _ in range(1 + (MAX_DOUBT_STEPS if pack.manifest.spotting else MAX_BIAS_STEPS)):
        heard = {clip: play(Conversation([pack], Settings()), clip.observations).words for clip in clips}
        false_words = [word for words in heard.values() for word in words]
        if fewest is None or len(false_words) < fewest:
            quietest, fewest = pack, len(false_words)
        if len(false_words) <= FALSE_WORDS_AN_HOUR * hours:
            break
        clips, pack = [clip for clip in clips if heard[clip]], _stricter(pack, false_words)
    say(f"False words at the threshold for silence: {fewest}")
    return quietest

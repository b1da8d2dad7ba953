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

COST_STEP, DOUBT_STEP = 0.5, 0.75
# Beyond these, silence would be bought by ignoring signers.
MAX_COST_STEPS, MAX_DOUBT_STEPS = 3, 9


def _stricter(pack: Pack, false_words: Sequence[Word]) -> Pack:
    """A word pack is made stricter only on the signs that were heard."""
    manifest = pack.manifest
    if spotting := manifest.spotting:
        labels = sorted({word.labels[0] for word in false_words})
        raised = {label: round(1 - (1 - spotting.sure_of(label)) * DOUBT_STEP, 3) for label in labels}
        manifest = replace(manifest, spotting=replace(spotting, gesture_like=spotting.gesture_like | raised))
    else:
        old = manifest.decoding or Decoding()
        decoding = replace(old, word_cost=old.word_cost + COST_STEP, pause_cost=old.pause_cost + COST_STEP)
        manifest = replace(manifest, decoding=decoding)
    return Pack(manifest, pack.files)


def quieten(pack: Pack, clips: Sequence[Sample], others: Sequence[Pack] = ()) -> Pack:
    """`others` are loaded with it. Of the levels that leave the fewest false words, this is the lowest."""
    spells = pack.manifest.spotting is None
    quietest, fewest = pack, None
    for _ in range(1 + (MAX_COST_STEPS if spells else MAX_DOUBT_STEPS)):
        played = {clip: play(Conversation([pack, *others], Settings()), clip.observations) for clip in clips}
        heard = {clip: [word for word in played[clip].words if word.spelled == spells] for clip in clips}
        false_words = [word for words in heard.values() for word in words]
        if fewest is None or len(false_words) < fewest:
            quietest, fewest = pack, len(false_words)
        if not false_words:
            break
        clips, pack = [clip for clip in clips if heard[clip]], _stricter(pack, false_words)
    say(f"False words of its own kind, at the threshold for silence: {fewest}")
    return quietest

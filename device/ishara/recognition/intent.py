"""Whether some letters were meant as a word.

Gestures and word signs pass through letter shapes too, but briefly, amid movement, and in one or two
shapes over and over. So the less the letters look like a word, the longer they must have been held.
"""

from collections.abc import Sequence

from ishara.recognition.smoother import Hold

WORD_S = 0.7
WORD_HELD_SHARE = 0.4
VARIED_SIGNS = 3
SCRAP_S = 0.8
SCRAP_S_PER_MOVING_S = 1.25
TWO_HANDED_S = 2.0  # where a second hand is at work beside a one-handed alphabet's
RAISING_S = 0.4  # raising and lowering the hand belong to any word
MAX_MOVING_S = 1.0  # more than this between two letters is a hesitation, and counts no further
MAX_HOLD_S = 10.0  # a hand that keeps one shape so long, and no other, is holding something


def is_deliberate(holds: Sequence[Hold], known: bool, has_digit: bool) -> bool:
    """`known` and `has_digit` describe the text that the letters make."""
    signs, held_s = len({hold.sign for hold in holds}), sum(hold.held_s for hold in holds)
    if signs == 1 and held_s > MAX_HOLD_S and not (known and has_digit):
        return False
    evidence_s = sum((hold.sure_s + hold.held_s) / 2 * hold.confidence for hold in holds)
    if holds[0].two_handed and evidence_s < TWO_HANDED_S:
        return False
    moves_s = [holds[0].moved_before_s, *(hold.moved_after_s for hold in holds)]
    moves_s[0] -= RAISING_S
    moves_s[-1] -= RAISING_S
    moving_s = sum(min(max(move_s, 0), MAX_MOVING_S) for move_s in moves_s)
    if signs >= VARIED_SIGNS or (len(holds) > 1 and known and (has_digit or signs == len(holds))):
        return evidence_s >= WORD_S and held_s >= WORD_HELD_SHARE * (held_s + moving_s)
    return evidence_s >= SCRAP_S + SCRAP_S_PER_MOVING_S * moving_s

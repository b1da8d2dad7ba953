"""Whether some letters were meant as a word.

Gestures and word signs pass through letter shapes too, but briefly, amid other movement, and in one or
two shapes over and over. So the less the letters look like a word, the longer they must have been held.
"""

from collections.abc import Sequence
from itertools import pairwise

from ishara.recognition.hold import Hold

VARIED_SIGNS = 3
# The seconds of confident holding that a listed word, a name, and a scrap of one or two shapes need.
WORD_S, NAME_S, SCRAP_S = 0.7, 1.1, 0.8
SCRAP_S_PER_OTHER_S = 2.5  # and more, for the time in which the hand did something else
SCRAP_S_PER_PALM = 0.5  # and for how far it drifted
BEYOND_DOUBT_S, PAIR_S = 2.0, 1.5  # always enough: for anything, and for two different letters
WORD_HELD_SHARE = 0.4
RAISING_S = 0.4  # raising and lowering the hand belong to any word
MAX_GAP_S = 1.0  # more than this between two letters is a hesitation, and counts no further
MAX_HOLD_S = 10.0  # a hand that keeps one shape so long, and no other, is holding something


def is_deliberate(
    holds: Sequence[Hold], hand_up_s: tuple[float, float], known: bool, has_digit: bool
) -> bool:
    """The hand was up between the times `hand_up_s`. `known` and `has_digit` describe the letters' text."""
    signs, held_s = len({hold.sign for hold in holds}), sum(hold.held_s for hold in holds)
    is_code = known and has_digit
    if signs == 1 and held_s > MAX_HOLD_S and not is_code:
        return False
    sure_s = sum(hold.sure_s for hold in holds)
    evidence_s = sum((hold.sure_s + hold.held_s) / 2 * hold.confidence for hold in holds)
    if holds[0].company_s > holds[0].held_s / 2 and evidence_s < BEYOND_DOUBT_S:
        return False
    gaps_s = [
        holds[0].start_s - hand_up_s[0] - RAISING_S,
        *(later.start_s - earlier.end_s for earlier, later in pairwise(holds)),
        hand_up_s[1] - holds[-1].end_s - RAISING_S,
    ]
    between_s = sum(min(max(gap_s, 0), MAX_GAP_S) for gap_s in gaps_s)
    is_word = is_code or (known and signs == len(holds))
    if signs >= VARIED_SIGNS or (is_word and len(holds) > 1) or any(hold.drawn for hold in holds):
        return evidence_s >= (WORD_S if known else NAME_S) and held_s >= WORD_HELD_SHARE * (
            held_s + between_s
        )
    other_s = between_s + sum(hold.end_s - hold.start_s for hold in holds) - sure_s
    travel = sum(hold.travel for hold in holds)
    needed_s = SCRAP_S + SCRAP_S_PER_OTHER_S * other_s + SCRAP_S_PER_PALM * travel
    return evidence_s >= min(needed_s, PAIR_S if signs == len(holds) == 2 else BEYOND_DOUBT_S)

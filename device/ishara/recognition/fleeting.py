"""Letters that the hand only paused or waited in.

Lengths are compared with the same person's other letters, so a quick speller loses none.
"""

import math
from collections.abc import Sequence

from ishara.recognition.hold import Hold

# The longest that such a pause lasts: in seconds, and as a share of a letter that was meant.
PAUSE_S, PAUSE_SHARE = 0.5, 0.25
# Longer, where the pack was unsure of it.
FUMBLE_S, FUMBLE_SHARE = 1.2, 0.45
UNSURE_CONFIDENCE = 0.75
SAME_PLACE = 0.6  # palm lengths
WAITING_PACES = 3  # a doubtful shape that is kept this much longer than the letters is a hand at rest


def _pace_s(holds: Sequence[Hold]) -> float:
    """Anyone may linger on one letter, so it takes two long ones to show a slow pace."""
    lengths_s = sorted(hold.held_s for hold in holds if not hold.drawn)
    return min(lengths_s[len(lengths_s) // 2], lengths_s[-2]) if len(lengths_s) > 1 else 0.0


def half_formed(holds: Sequence[Hold]) -> list[Hold]:
    """Short letters that may have been the next one, with a finger not yet in place."""
    limit_s = min(FUMBLE_S, FUMBLE_SHARE * _pace_s(holds))
    return [hold for hold in holds if hold.glided and hold.held_s < limit_s]


def is_split(earlier: Hold, later: Hold) -> bool:
    """Whether the two are one hold. Where the pack is unsure, the tracker's slips can pass for a bounce."""
    if earlier.sign != later.sign:
        return False
    unsure = min(earlier.confidence, later.confidence) < UNSURE_CONFIDENCE
    return not earlier.repeatable or (unsure and earlier.posture.moved(later.posture) < SAME_PLACE)


def fleeting(holds: Sequence[Hold]) -> list[Hold]:
    holds = [hold for hold in holds if not hold.drawn]
    if len(holds) < 2:
        return []
    lengths_s = sorted(hold.held_s for hold in holds)
    pause_s = min(PAUSE_S, PAUSE_SHARE * _pace_s(holds))
    fumble_s = min(FUMBLE_S, FUMBLE_SHARE * lengths_s[len(holds) // 2])
    waiting_s = WAITING_PACES * max((hold.held_s for hold in holds if hold.sure), default=math.inf)
    return [
        hold
        for hold in holds
        if not (fumble_s if hold.confidence < UNSURE_CONFIDENCE else pause_s) <= hold.held_s <= waiting_s
    ]

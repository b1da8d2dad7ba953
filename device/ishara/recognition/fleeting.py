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
WAITING_PACES = 3  # a doubtful shape that is kept this much longer than the letters is a hand at rest


def fleeting(holds: Sequence[Hold]) -> list[Hold]:
    holds = [hold for hold in holds if not hold.drawn]
    if len(holds) < 2:
        return []
    lengths_s = sorted(hold.held_s for hold in holds)
    # Anyone may linger on one letter, so it takes two long ones to show a slow pace.
    pace_s = min(lengths_s[len(holds) // 2], lengths_s[-2])
    pause_s = min(PAUSE_S, PAUSE_SHARE * pace_s)
    fumble_s = min(FUMBLE_S, FUMBLE_SHARE * lengths_s[len(holds) // 2])
    waiting_s = WAITING_PACES * max((hold.held_s for hold in holds if hold.sure), default=math.inf)
    return [
        hold
        for hold in holds
        if not (fumble_s if hold.confidence < UNSURE_CONFIDENCE else pause_s) <= hold.held_s <= waiting_s
    ]

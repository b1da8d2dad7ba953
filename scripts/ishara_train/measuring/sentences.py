"""Dictionary clips joined into sentences, with no lowering of the hands between their signs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ishara.core.observation import Observation, palm_length_px
from ishara.hands.attention import choose_hands
from ishara_train.sample import Sample

RAISED_WITHIN = 1.2  # palm lengths below the hand's usual height in the clip
PASSAGE_S, STEP_S = 0.2, 1 / 25


def _raised_span(frames: Sequence[Observation]) -> tuple[int, int]:
    seen = {n: each.points_px(choose_hands(each, 1)[0]) for n, each in enumerate(frames) if each.hands}
    heights_px = np.array([points[:, 1].mean() for points in seen.values()])
    lowest_px = np.median(heights_px) + RAISED_WITHIN * np.median([*map(palm_length_px, seen.values())])
    raised = np.array(list(seen))[heights_px <= lowest_px]
    return int(raised[0]), int(raised[-1])


def _passage(last: Observation, first: Observation) -> list[Observation]:
    """Each hand moves straight to the nearest of the next sign."""
    shares, frames = np.arange(STEP_S, PASSAGE_S, STEP_S) / PASSAGE_S, []
    for share in shares.astype(np.float32):
        near, far, away = (last, first, share) if share < 0.5 else (first, last, 1 - share)
        hands = []
        for hand in near.hands:
            goal = min(far.hands, key=lambda other: float(abs(other.points - hand.points).sum()))
            moves = len(near.hands) <= len(far.hands) or hand is choose_hands(near, 1)[0]
            hands.append(replace(hand, points=hand.points + (goal.points - hand.points) * away * moves))
        frames.append(replace(near, hands=tuple(hands)))
    return frames


def join(clips: Sequence[Sample]) -> Sample:
    """The clips must be framed alike, as one signer's are."""
    frames: list[Observation] = []
    for place, clip in enumerate(clips):
        first, last = _raised_span(clip.observations)
        kept = clip.observations[first if place else 0 : last + 1 if place < len(clips) - 1 else None]
        for frame in _passage(frames[-1], kept[0]) if frames else []:
            frames.append(replace(frame, time_s=frames[-1].time_s + STEP_S))
        shift_s = (frames[-1].time_s + STEP_S if frames else 0.0) - kept[0].time_s
        frames += [replace(frame, time_s=frame.time_s + shift_s) for frame in kept]
    text, origin = (" ".join(getattr(clip, name) for clip in clips) for name in ("label", "origin"))
    return Sample(text, clips[0].signer, origin, tuple(frames))


def sentences(clips: Sequence[Sample], length: int = 3, seed: int = 0) -> list[list[Sample]]:
    """Each signer's clips in a random order, in rows of different signs."""
    order = np.random.default_rng(seed).permutation(len(clips))
    by_framing: dict[tuple[str | None, int], list[Sample]] = {}
    for clip in (clips[number] for number in order):
        by_framing.setdefault((clip.signer, clip.observations[0].width_px), []).append(clip)
    rows = [
        own[start : start + length] for own in by_framing.values() for start in range(0, len(own), length)
    ]
    return [row for row in rows if len({clip.label for clip in row}) == length]

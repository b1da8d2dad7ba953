"""An endless film of people who spell, and of people who do not."""

from collections.abc import Sequence

import numpy as np

from ishara_train.tasks.spelling import gestures
from ishara_train.tasks.spelling.animation import ABSENT, Footage, animate
from ishara_train.tasks.spelling.repertoire import RealClip, Repertoire
from ishara_train.tasks.spelling.storyboard import Storyboard
from ishara_train.tasks.spelling.words import Speller, any_pace_s, any_signs

CLIPS_A_KIND = 60  # in one reel
# How often each kind of scene is played.
SCENES = {
    "word": 0.56,
    "spelled clip": 0.25,
    "talk": 0.16,
    "word sign": 0.13,
    "point": 0.06,
    "other clip": 0.06,
}
GESTURES = {"talk": gestures.talk, "word sign": gestures.word_sign}
STRAIGHT_ON_SHARE = 0.5  # of the words after a gesture, which follow it with no lowering between


def open_board(
    repertoire: Repertoire, rng: np.random.Generator
) -> tuple[Storyboard, dict[str, list[RealClip]]]:
    def some(clips: Sequence[RealClip]) -> list[RealClip]:
        return [clips[index] for index in rng.permutation(len(clips))[:CLIPS_A_KIND]]

    clips = {"spelled clip": some(repertoire.spelled), "other clip": some(repertoire.others)}
    every = [clip for each in (*clips.values(), *map(some, repertoire.drawn.values())) for clip in each]
    return Storyboard(int(rng.integers(2**31))).begin(repertoire.pool(rng, every)), clips


def film(repertoire: Repertoire, length_s: float, rng: np.random.Generator, spelling: bool = True) -> Footage:
    """Without `spelling`, only the other movements."""
    board, clips = open_board(repertoire, rng)
    pointing = [sign for sign in repertoire.signs if sign.stroke == "zigzag"]
    possible = {**clips, "point": pointing}
    kinds = [
        kind
        for kind in SCENES
        if possible.get(kind, True) and (spelling or kind not in ("word", "spelled clip"))
    ]
    before = "word"
    while board.last.time_s < length_s:
        kind = board.choices(kinds, [SCENES[kind] for kind in kinds])[0]
        if kind == "word":
            pace_s = any_pace_s(board)
            goes_on = before == "talk" and board.chance(STRAIGHT_ON_SHARE) and np.isnan(board.last.other)
            Speller(board, repertoire, pace_s).spell(any_signs(board, repertoire.signs, pace_s), goes_on)
        elif kind in clips:
            clip = board.choice(clips[kind])
            board.appear(board.pool.clip_starts[clip], 0j)
            board.replay(clip, board.spread(0.6, 1.5), 0)
        elif kind == "point":
            gestures.point(board, pointing[0])
        else:
            GESTURES[kind](board)
        before = kind
    return shoot(board, repertoire, rng)


def shoot(board: Storyboard, repertoire: Repertoire, rng: np.random.Generator) -> Footage:
    board.move(0.5, ABSENT)
    return animate(board.keys, board.pool.shapes, repertoire.spec.depth, rng)

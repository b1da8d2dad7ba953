"""What hands do when they do not spell: they rest, gesture as people talk, and make word signs."""

import cmath
import math

from ishara.packs.manifest import NONE, SignSpec
from ishara_train.tasks.spelling.animation import NOT_SPELLING, NOWHERE
from ishara_train.tasks.spelling.repertoire import INVENTED
from ishara_train.tasks.spelling.storyboard import Storyboard, Turn


def _any_shape(board: Storyboard, sign_share: float) -> int:
    labels = list(board.pool.rows)
    other = INVENTED if INVENTED in labels and board.chance(0.4) else NONE
    return board.shape(board.choice(labels) if board.chance(sign_share) else other)


def _away_from_reader(board: Storyboard) -> Turn:
    """A speller's palm faces out and up. Other hands lie on their side, face their owner, or point ahead."""
    return board.uniform(-0.2, 1.6), -board.uniform(0.6, 3.2), board.uniform(-0.3, 1.4) * board.random()


def talk(board: Storyboard) -> None:
    """Loose shapes, beats and pauses, often with both hands."""
    apart = complex(board.uniform(0.5, 5), board.gauss(0, 0.8)) if board.chance(0.5) else NOWHERE
    for number in range(board.randint(2, 6)):
        if number == 0 or board.chance(0.5):
            is_sign = board.chance(0.45)
            shape = _any_shape(board, is_sign)
            turn = _away_from_reader(board) if is_sign or board.chance(0.4) else board.any_turn(0.3)
        if number == 0:
            board.appear(shape, 0j, apart, turn)
        place = board.last.place * 0.7 + board.anywhere(0.1, 1.8)
        other = apart + (-place.conjugate() if board.chance(0.6) else 0)
        board.move(board.spread(0.15, 0.8), NOT_SPELLING, shape=shape, place=place, turn=turn, other=other)
        if board.chance(0.4):
            board.move(board.spread(0.1, 0.6 if is_sign else 1.5), NOT_SPELLING)


def point(board: Storyboard, sign: SignSpec) -> None:
    """A finger that jabs, wags or follows something, and so nearly draws a letter."""
    clips = [clip for clip in board.pool.clip_starts if clip.label == sign.label]
    clip = board.choice(clips) if clips and board.chance(0.5) else None
    if clip:
        shape, dip = (
            board.pool.clip_starts[clip] + board.randrange(len(clip.points)),
            board.uniform(0, 0.6),
        )
    else:
        shape, dip = board.shape(sign.shape), board.uniform(0.3, 1.5)
    yaw, beat = board.gauss(-0.4, 0.6), board.anywhere(0.4, 1.2) * board.chance(0.5)
    board.appear(shape, 0j, board.anywhere(2, 5) if board.chance(0.3) else NOWHERE, (dip, yaw, 0.0))
    for number in range(board.randint(2, 7)):
        x, y, z = board.any_turn(0.25)
        place = beat * (number % 2) + (board.anywhere(0, 0.2) if beat else board.anywhere(0.3, 1.4))
        board.move(board.spread(0.12, 0.5), NOT_SPELLING, place=place, turn=(dip + x, yaw + y, z))


def word_sign(board: Storyboard) -> None:
    """One or two shapes, which are often letters', carried along a path or shaken."""
    shapes = [_any_shape(board, 0.7)] * 2
    if board.chance(0.3):
        shapes[1] = _any_shape(board, 0.5)
    turn = board.any_turn(0.3) if board.chance(0.35) else _away_from_reader(board)
    twist = board.any_turn(0.7 * board.chance(0.5))
    turns = [turn, (turn[0] + twist[0], turn[1] + twist[1], turn[2] + twist[2])]
    repeats = board.chance(0.55)
    reach = board.anywhere(0.4, 1.8) if repeats else board.anywhere(1.5, 4)
    partner = board.choice(["none", "none", "base", "mirror"])
    apart = NOWHERE if partner == "none" else complex(board.uniform(0, 3), board.gauss(0.4, 0.7))

    def go(duration_s: float, end: int, place: complex, ease: float = 1.0) -> None:
        other = apart - place.conjugate() * (partner == "mirror")
        changes = {"shape": shapes[end], "turn": turns[end], "place": place, "other": other, "ease": ease}
        board.move(duration_s, NOT_SPELLING, None, **changes)

    if board.chance(0.7):
        board.rise(shapes[0], apart + 2j)
    else:
        board.appear(shapes[0], 0j, apart, turn)
    go(board.spread(0.1, 0.3), 0, 0j)
    go(board.uniform(0, 0.3), 0, 0j)
    beat_s = board.spread(0.12, 0.4)
    if repeats and board.chance(0.3):
        for sixth in range(1, board.randint(7, 16)):
            go(beat_s / 3, 0, reach * (1 - cmath.rect(1, sixth * math.tau / 6)) / 2, ease=0.0)
    else:
        for number in range(1, board.randint(4, 7) if repeats else 2):
            go(beat_s * (1 if repeats else 2), number % 2, reach * (number % 2))
    board.move(board.uniform(0, 0.5), NOT_SPELLING)
    if board.chance(0.7):
        board.fall()

"""What hands do when they do not spell: they rest, gesture as people talk, and make word signs."""

import cmath
import math

from ishara.packs.manifest import NONE, SignSpec
from ishara_train.tasks.spelling.animation import NOT_SPELLING, NOWHERE
from ishara_train.tasks.spelling.repertoire import INVENTED
from ishara_train.tasks.spelling.stage import Stage, Turn


def _any_shape(stage: Stage, sign_share: float) -> int:
    labels = list(stage.wardrobe.rows)
    other = INVENTED if INVENTED in labels and stage.chance(0.4) else NONE
    return stage.shape(stage.choice(labels) if stage.chance(sign_share) else other)


def _away_from_reader(stage: Stage) -> Turn:
    """A speller's palm faces out and up. Other hands lie on their side, face their owner, or point ahead."""
    return stage.uniform(-0.2, 1.6), -stage.uniform(0.6, 3.2), stage.uniform(-0.3, 1.4) * stage.random()


def talk(stage: Stage) -> None:
    """Loose shapes, beats and pauses, often with both hands."""
    apart = complex(stage.uniform(0.5, 5), stage.gauss(0, 0.8)) if stage.chance(0.5) else NOWHERE
    for number in range(stage.randint(2, 6)):
        if number == 0 or stage.chance(0.5):
            is_sign = stage.chance(0.45)
            shape = _any_shape(stage, is_sign)
            turn = _away_from_reader(stage) if is_sign or stage.chance(0.4) else stage.any_turn(0.3)
        if number == 0:
            stage.appear(shape, 0j, apart, turn)
        place = stage.last.place * 0.7 + stage.anywhere(0.1, 1.8)
        other = apart + (-place.conjugate() if stage.chance(0.6) else 0)
        stage.move(stage.spread(0.15, 0.8), NOT_SPELLING, shape=shape, place=place, turn=turn, other=other)
        if stage.chance(0.4):
            stage.move(stage.spread(0.1, 0.6 if is_sign else 1.5), NOT_SPELLING)


def point(stage: Stage, sign: SignSpec) -> None:
    """A finger that jabs, wags or follows something, and so nearly draws a letter."""
    clips = [clip for clip in stage.wardrobe.clip_starts if clip.label == sign.label]
    clip = stage.choice(clips) if clips and stage.chance(0.5) else None
    if clip:
        shape, dip = (
            stage.wardrobe.clip_starts[clip] + stage.randrange(len(clip.points)),
            stage.uniform(0, 0.6),
        )
    else:
        shape, dip = stage.shape(sign.shape), stage.uniform(0.3, 1.5)
    yaw, beat = stage.gauss(-0.4, 0.6), stage.anywhere(0.4, 1.2) * stage.chance(0.5)
    stage.appear(shape, 0j, stage.anywhere(2, 5) if stage.chance(0.3) else NOWHERE, (dip, yaw, 0.0))
    for number in range(stage.randint(2, 7)):
        x, y, z = stage.any_turn(0.25)
        place = beat * (number % 2) + stage.anywhere(0, 0.2 if beat else 1.2)
        stage.move(stage.spread(0.12, 0.6), NOT_SPELLING, place=place, turn=(dip + x, yaw + y, z))


def word_sign(stage: Stage) -> None:
    """One or two shapes, which are often letters', carried along a path or shaken."""
    shapes = [_any_shape(stage, 0.7)] * 2
    if stage.chance(0.3):
        shapes[1] = _any_shape(stage, 0.5)
    turn = stage.any_turn(0.3) if stage.chance(0.35) else _away_from_reader(stage)
    twist = stage.any_turn(0.7 * stage.chance(0.5))
    turns = [turn, (turn[0] + twist[0], turn[1] + twist[1], turn[2] + twist[2])]
    repeats = stage.chance(0.55)
    reach = stage.anywhere(0.4, 1.8) if repeats else stage.anywhere(1.5, 4)
    partner = stage.choice(["none", "none", "base", "mirror"])
    apart = NOWHERE if partner == "none" else complex(stage.uniform(0, 3), stage.gauss(0.4, 0.7))

    def go(duration_s: float, end: int, place: complex, ease: float = 1.0) -> None:
        other = apart - place.conjugate() * (partner == "mirror")
        changes = {"shape": shapes[end], "turn": turns[end], "place": place, "other": other, "ease": ease}
        stage.move(duration_s, NOT_SPELLING, None, **changes)

    if stage.chance(0.7):
        stage.rise(shapes[0], apart + 2j)
    else:
        stage.appear(shapes[0], 0j, apart, turn)
    go(stage.spread(0.1, 0.3), 0, 0j)
    go(stage.uniform(0, 0.3), 0, 0j)
    beat_s = stage.spread(0.12, 0.4)
    if repeats and stage.chance(0.3):
        for sixth in range(1, stage.randint(7, 16)):
            go(beat_s / 3, 0, reach * (1 - cmath.rect(1, sixth * math.tau / 6)) / 2, ease=0.0)
    else:
        for number in range(1, stage.randint(4, 7) if repeats else 2):
            go(beat_s * (1 if repeats else 2), number % 2, reach * (number % 2))
    stage.move(stage.uniform(0, 0.5), NOT_SPELLING)
    if stage.chance(0.7):
        stage.fall()

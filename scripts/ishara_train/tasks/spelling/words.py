"""How people spell: quickly or slowly, with doubled and drawn letters, and with hesitations."""

from collections.abc import Sequence

from ishara.drawing.strokes import STROKES
from ishara.packs.manifest import NONE, SignSpec
from ishara_train.tasks.spelling.animation import BETWEEN, NOT_SPELLING, NOWHERE
from ishara_train.tasks.spelling.repertoire import Repertoire
from ishara_train.tasks.spelling.stage import UNTURNED, Stage

# Seconds a letter, and how common: fluent signers, practised spellers, learners.
PACES_S = {(0.14, 0.4): 0.55, (0.35, 0.9): 0.3, (0.9, 2.2): 0.15}
FOREIGN = -1  # in place of a sign: a shape that another pack reads, such as a digit among letters


def any_pace_s(stage: Stage) -> float:
    return stage.spread(*stage.choices(list(PACES_S), list(PACES_S.values()))[0])


def any_signs(stage: Stage, count: int, pace_s: float) -> list[int]:
    """At random, so that the net learns no language and favours no word."""
    signs: list[int] = []
    foreign_share = 0.3 * stage.chance(0.15)
    for _ in range(stage.randint(1, 3) if pace_s > 0.9 else stage.randint(2, 8)):
        doubled = bool(signs) and stage.chance(0.07) and signs[-2:] != [signs[-1]] * 2
        signs.append(
            signs[-1] if doubled else FOREIGN if stage.chance(foreign_share) else stage.randrange(count)
        )
    return signs


class Speller:
    """One person, spelling one word."""

    def __init__(self, stage: Stage, repertoire: Repertoire, pace_s: float) -> None:
        self._stage, self._repertoire, self._pace_s = stage, repertoire, pace_s
        self._change_s = max(min(pace_s * stage.uniform(0.45, 0.95), stage.uniform(0.2, 0.7)), 0.1)
        self._likeness = stage.choice([1, 2, 4, 8])
        self._drift = complex(stage.gauss(-0.05, 0.1), stage.gauss(0, 0.05))
        self._verve = stage.random() ** 2 * (pace_s < 0.6)  # how much the wrist joins in
        # Some quick words sweep through the air.
        self._sweep = stage.anywhere(0, 1.3) * (pace_s < 0.4 and stage.chance(0.3))
        self._bounces = pace_s > 0.3 and stage.chance(0.2)

    def spell(self, signs: Sequence[int], goes_on: bool = False) -> None:
        """`goes_on` from another movement, with no new scene."""
        stage = self._stage
        if not goes_on:
            self._begin(self._shape(signs[0]))
        change_s = self._change_s
        for number, sign in enumerate(signs):
            before = signs[number - 1] if number else None
            # The first and the last letter are held longest.
            extra_s = stage.uniform(0, 0.6) * (number in (0, len(signs) - 1) and stage.chance(0.7))
            hold_s = max(self._pace_s * stage.lognormvariate(0, 0.3) - self._change_s, 0.01) + extra_s
            # A fluent hand only passes through some letters.
            passes = (
                0 < number < len(signs) - 1 and self._pace_s < 0.4 and stage.chance(0.2) and sign != before
            )
            self._change_s, hold_s = (0.1, 0.01) if passes else (change_s, hold_s)
            if sign == before:
                self._repeat(sign)
            elif before is not None and self._pace_s > 0.6 and stage.chance(0.25):
                self._hesitate(sign)
            if sign == FOREIGN:
                stage.move(self._change_s, NOT_SPELLING, BETWEEN, shape=self._shape(sign), turn=UNTURNED)
                stage.move(hold_s, NOT_SPELLING)
            elif not self._draw(sign, hold_s):
                if sign != before or self._repertoire.signs[sign].stroke:
                    turn = (abs(stage.gauss(0, 0.6 * self._verve)), *stage.any_turn(0.3 * self._verve)[1:])
                    self._form(sign, self._shape(sign), turn)
                self._hold(sign, hold_s + 0.08 * (sign == before))
        if stage.chance(0.7):
            stage.fall()

    def _shape(self, sign: int) -> int:
        """A drawn letter has the shape of a still one, unless the data has photos of it."""
        stage = self._stage
        spec = self._repertoire.signs[sign]
        label = NONE if sign == FOREIGN else spec.label if spec.label in stage.wardrobe.rows else spec.shape
        return stage.shape(label if label in stage.wardrobe.rows else NONE, stage.last.shape, self._likeness)

    def _begin(self, shape: int) -> None:
        stage = self._stage
        other = (
            complex(stage.uniform(0, 6), stage.uniform(2, 6)) if stage.chance(0.8) else stage.anywhere(4, 6)
        )
        other = other if stage.chance(0.3) else NOWHERE
        if self._pace_s < 0.6 and stage.chance(0.35):  # the first letter is made on the way up
            stage.appear(
                shape, complex(stage.gauss(0.3, 0.5), stage.uniform(1.5, 6)), other, stage.any_turn(0.3)
            )
            stage.move(stage.uniform(0.05, 0.2), NOT_SPELLING, place=stage.last.place * 0.5, ease=0.0)
        elif stage.chance(0.6):
            stage.rise(shape, other)
        else:  # a clip may begin on its first letter
            stage.appear(shape, 0j, other)

    def _form(self, sign: int, shape: int, turn: tuple[float, float, float] = UNTURNED) -> None:
        stage = self._stage
        place = (
            stage.last.place * (0.9 if stage.last.doing >= 0 else 0.3)
            + self._drift
            + stage.anywhere(0, 0.15 + 0.4 * (self._pace_s > 0.6) + 1.2 * self._verve)
            + self._sweep
        )
        change_s = self._change_s * stage.lognormvariate(0, 0.2)
        if stage.last.on_the_way < BETWEEN:
            change_s, place = 0, stage.last.place
        elif self._bounces:
            stage.move(change_s / 2, BETWEEN, BETWEEN, place=place - 0.3j, zoom=0.9)
        zoom, ease = stage.lognormvariate(0, 0.12 * self._verve), float(not self._sweep)
        stage.move(change_s, sign, BETWEEN, shape=shape, place=place, turn=turn, zoom=zoom, ease=ease)

    def _hold(self, sign: int, hold_s: float) -> None:
        """In a long hold the fingers settle and the tracker changes its mind, and that is no new letter."""
        stage, label = self._stage, self._repertoire.signs[sign].label
        while (part_s := min(hold_s, stage.uniform(0.4, 1.5))) > 0:
            settles = part_s > 0.3 and label in stage.wardrobe.rows and stage.chance(0.4)
            shape = stage.shape(label, stage.last.shape, 12) if settles else stage.last.shape
            place = stage.last.place + min(part_s, 0.5) * stage.anywhere(0, 0.5 + 2 * self._verve)
            stage.move(part_s, sign, shape=shape, place=place)
            hold_s -= part_s

    def _repeat(self, sign: int) -> None:
        """A slide, a bounce, or a hand that relaxes and forms the letter again."""
        stage, rest = self._stage, self._stage.last
        doing = max(sign, NOT_SPELLING)
        duration_s = max(self._change_s, 0.16) * stage.uniform(0.9, 1.5)
        stage.move(0.06, doing)
        if stage.chance(0.5):
            slide = complex(stage.choice([-1, -1, 1]) * stage.uniform(0.5, 1.4), stage.gauss(0, 0.15))
            stage.move(duration_s, doing, BETWEEN, place=rest.place + slide)
            return
        if stage.chance(0.55):
            place, zoom = rest.place + stage.anywhere(0.3, 0.9), stage.uniform(0.75, 1.1)
            stage.move(
                duration_s * 0.6, BETWEEN, turn=(stage.gauss(0, 0.3), 0.0, 0.0), place=place, zoom=zoom
            )
        else:
            stage.move(duration_s * 0.6, BETWEEN, shape=stage.shape(NONE, rest.shape, 16))
        stage.move(
            duration_s * 0.6, doing, BETWEEN, shape=rest.shape, place=rest.place, turn=rest.turn, zoom=1.0
        )

    def _hesitate(self, sign: int) -> None:
        """A learner's hand relaxes between letters, or passes through another one."""
        stage = self._stage
        passing = stage.chance(0.4)
        shape = self._shape(stage.randrange(len(self._repertoire.signs)) if passing else FOREIGN)
        place = stage.last.place + stage.anywhere(0, 1)
        stage.move(self._change_s, BETWEEN, shape=shape, place=place, turn=stage.any_turn(0.3))
        stage.move(stage.uniform(0, 0.1 if passing else 0.4), BETWEEN, place=place + stage.anywhere(0, 0.3))

    def _draw(self, sign: int, hold_s: float) -> bool:
        """False for a letter that is only held."""
        stage, spec = self._stage, self._repertoire.signs[sign]
        clips = [
            clip for clip in self._repertoire.drawn.get(spec.label, ()) if clip in stage.wardrobe.clip_starts
        ]
        has_photos = spec.label in stage.wardrobe.rows
        if not (clips or spec.stroke) or (has_photos and stage.chance(0.4)):
            return False
        stroke_s = min(max(self._pace_s * stage.uniform(1.2, 2.2), 0.3), stage.uniform(0.7, 1.6))
        if clips and (not spec.stroke or stage.chance(0.2)):
            stage.replay(stage.choice(clips), min(0.9 / stroke_s, 2.5), self._change_s)
        elif stage.chance(min(self._pace_s - 0.3, 0.7)):
            self._form(sign, self._stroke_shape(spec), _pictured(stage, spec.stroke))
            stage.move(hold_s, sign)
            return True
        else:
            # Until the stroke is under way, nothing tells it from the still letter.
            still = [each.label for each in self._repertoire.signs].index(spec.shape)
            self._form(still, self._stroke_shape(spec))
            stage.move(hold_s * stage.random() ** 2, still)
            self._trace(sign, spec.stroke, stroke_s)
        stage.move(min(hold_s * stage.random(), 0.6), sign)
        return True

    def _stroke_shape(self, spec: SignSpec) -> int:
        """Among the still letter's shapes, one whose fingers are as in real strokes."""
        stage = self._stage
        clips = [
            clip for clip in self._repertoire.drawn.get(spec.label, ()) if clip in stage.wardrobe.clip_starts
        ]
        like = stage.wardrobe.clip_starts[stage.choice(clips)] + 2 if clips else None
        return stage.shape(spec.shape, like, stage.choice([1, 12]))

    def _trace(self, sign: int, stroke: str, stroke_s: float) -> None:
        stage, start = self._stage, self._stage.last.place
        path = [complex(*point) for point in STROKES[stroke][1:]]
        if stroke == "hook":  # fluent signers twist the forearm, and hardly move it
            twist = 0 if stage.chance(0.25) else stage.uniform(0.6, 1.2)
            size = stage.uniform(0, 0.7) if twist else stage.uniform(0.6, 1.4)
            dip = stage.uniform(0.6, 1.8)
            turns = [
                (dip * 0.6, 0, -0.2),
                (dip, -0.5, -0.2),
                (dip, -1.4, 0),
                (dip * stage.random(), -2.1, 0.2),
            ]
        else:
            twist, size, dip = stage.random(), stage.spread(0.4, 1.4), stage.uniform(0, 1.2)
            side = stage.choice([1, 1, -1])
            path = [complex(point.real * side, point.imag) for point in path]
            turns = [(dip + 0.3 * point.imag, 0, 0.5 * point.real) for point in path]
        for leg, (point, (x, y, z)) in enumerate(zip(path, turns, strict=True)):
            turn, ease = (x * twist, y * twist, z * twist), float(stroke != "hook")
            stage.move(
                stroke_s / len(path),
                sign if leg else stage.last.doing,
                place=start + point * size,
                turn=turn,
                ease=ease,
            )


def _pictured(stage: Stage, stroke: str) -> tuple[float, float, float]:
    """People who learned from a chart draw nothing, but hold its picture: a leaning finger."""
    if stroke == "zigzag":
        return stage.gauss(0.1, 0.2), stage.gauss(0, 0.3), stage.choice([-1, 1]) * stage.uniform(0.4, 0.8)
    side = stage.choice([-1, 1])
    return (
        stage.gauss(0, 0.2),
        -stage.uniform(1.5, 6) * (side > 0),
        side * stage.uniform(0.8 if side > 0 else 0.45, 1.5),
    )

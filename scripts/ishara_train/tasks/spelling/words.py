"""How people spell: quickly or slowly, with doubled and drawn letters, and with hesitations."""

from collections.abc import Sequence

from ishara.drawing.strokes import STROKES
from ishara.packs.manifest import NONE, SignSpec
from ishara_train.tasks.spelling.animation import BETWEEN, NOT_SPELLING, NOWHERE
from ishara_train.tasks.spelling.repertoire import Repertoire
from ishara_train.tasks.spelling.storyboard import UNTURNED, Storyboard

# Seconds a letter, and how common: fluent signers, practised spellers, learners.
PACES_S = {(0.14, 0.4): 0.55, (0.35, 0.9): 0.3, (0.9, 2.2): 0.15}
STROKE_WEIGHT = 2.5  # a drawn letter has many more forms to learn than a held one
FOREIGN = -1  # in place of a sign: a shape that another pack reads, such as a digit among letters


def any_pace_s(board: Storyboard) -> float:
    return board.spread(*board.choices(list(PACES_S), list(PACES_S.values()))[0])


def any_signs(board: Storyboard, alphabet: Sequence[SignSpec], pace_s: float) -> list[int]:
    """At random, so that the net learns no language and favours no word."""
    signs: list[int] = []
    weights = [STROKE_WEIGHT if sign.stroke else 1 for sign in alphabet]
    foreign_share = 0.3 * board.chance(0.15)
    for _ in range(board.randint(1, 3) if pace_s > 0.9 else board.randint(2, 8)):
        doubled = bool(signs) and board.chance(0.07) and signs[-2:] != [signs[-1]] * 2
        (sign,) = board.choices(range(len(alphabet)), weights)
        signs.append(signs[-1] if doubled else FOREIGN if board.chance(foreign_share) else sign)
    return signs


class Speller:
    """One person, spelling one word."""

    def __init__(self, board: Storyboard, repertoire: Repertoire, pace_s: float) -> None:
        self._board, self._repertoire, self._pace_s = board, repertoire, pace_s
        self._change_s = max(min(pace_s * board.uniform(0.45, 0.95), board.uniform(0.2, 0.7)), 0.1)
        self._likeness = board.choice([1, 2, 4, 8])
        self._drift = complex(board.gauss(-0.05, 0.1), board.gauss(0, 0.05))
        self._verve = board.random() ** 2 * (pace_s < 0.6)  # how much the wrist joins in
        # Some quick words sweep through the air.
        self._sweep = board.anywhere(0, 1.3) * (pace_s < 0.4 and board.chance(0.3))
        self._bounces = pace_s > 0.3 and board.chance(0.2)

    def spell(self, signs: Sequence[int], goes_on: bool = False) -> None:
        """`goes_on` from another movement, with no new scene."""
        board = self._board
        if not goes_on:
            self._begin(self._shape(signs[0]))
        change_s = self._change_s
        for number, sign in enumerate(signs):
            before = signs[number - 1] if number else None
            # The first and the last letter are held longest.
            extra_s = board.uniform(0, 0.6) * (number in (0, len(signs) - 1) and board.chance(0.7))
            hold_s = max(self._pace_s * board.lognormvariate(0, 0.3) - self._change_s, 0.01) + extra_s
            # A fluent hand only passes through some letters.
            passes = (
                0 < number < len(signs) - 1 and self._pace_s < 0.4 and board.chance(0.2) and sign != before
            )
            self._change_s, hold_s = (0.1, 0.01) if passes else (change_s, hold_s)
            if sign == before:
                self._repeat(sign)
            elif before is not None and self._pace_s > 0.6 and board.chance(0.25):
                self._hesitate(sign)
            if sign == FOREIGN:
                board.move(self._change_s, NOT_SPELLING, BETWEEN, shape=self._shape(sign), turn=UNTURNED)
                board.move(hold_s, NOT_SPELLING)
            elif not self._draw(sign, hold_s):
                if sign != before or self._repertoire.signs[sign].stroke:
                    turn = (abs(board.gauss(0, 0.6 * self._verve)), *board.any_turn(0.3 * self._verve)[1:])
                    self._form(sign, self._shape(sign), turn)
                self._hold(sign, hold_s + 0.08 * (sign == before))
        if board.chance(0.7):
            board.fall()

    def _shape(self, sign: int) -> int:
        """A drawn letter has the shape of a still one, unless the data has photos of it."""
        board = self._board
        spec = self._repertoire.signs[sign]
        label = NONE if sign == FOREIGN else spec.label if spec.label in board.pool.rows else spec.shape
        return board.shape(label if label in board.pool.rows else NONE, board.last.shape, self._likeness)

    def _begin(self, shape: int) -> None:
        board = self._board
        other = (
            complex(board.uniform(0, 6), board.uniform(2, 6)) if board.chance(0.8) else board.anywhere(4, 6)
        )
        other = other if board.chance(0.3) else NOWHERE
        if self._pace_s < 0.6 and board.chance(0.35):  # the first letter is made on the way up
            board.appear(
                shape, complex(board.gauss(0.3, 0.5), board.uniform(1.5, 6)), other, board.any_turn(0.3)
            )
            board.move(board.uniform(0.05, 0.2), NOT_SPELLING, place=board.last.place * 0.5, ease=0.0)
        elif board.chance(0.6):
            board.rise(shape, other)
        else:  # a clip may begin on its first letter
            board.appear(shape, 0j, other)

    def _form(self, sign: int, shape: int, turn: tuple[float, float, float] = UNTURNED) -> None:
        board = self._board
        place = (
            board.last.place * (0.9 if board.last.doing >= 0 else 0.3)
            + self._drift
            + board.anywhere(0, 0.15 + 0.4 * (self._pace_s > 0.6) + 1.2 * self._verve)
            + self._sweep
        )
        change_s = self._change_s * board.lognormvariate(0, 0.2)
        if board.last.on_the_way < BETWEEN:
            change_s, place = 0, board.last.place
        elif self._bounces:
            board.move(change_s / 2, BETWEEN, BETWEEN, place=place - 0.3j, zoom=0.9)
        zoom, ease = board.lognormvariate(0, 0.12 * self._verve), float(not self._sweep)
        board.move(change_s, sign, BETWEEN, shape=shape, place=place, turn=turn, zoom=zoom, ease=ease)

    def _hold(self, sign: int, hold_s: float) -> None:
        """In a long hold the fingers settle and the tracker changes its mind, and that is no new letter."""
        board, label = self._board, self._repertoire.signs[sign].label
        while (part_s := min(hold_s, board.uniform(0.4, 1.5))) > 0:
            settles = part_s > 0.3 and label in board.pool.rows and board.chance(0.4)
            shape = board.shape(label, board.last.shape, 12) if settles else board.last.shape
            place = board.last.place + min(part_s, 0.5) * board.anywhere(0, 0.5 + 2 * self._verve)
            board.move(part_s, sign, shape=shape, place=place)
            hold_s -= part_s

    def _repeat(self, sign: int) -> None:
        """A slide, a bounce, or a hand that relaxes and forms the letter again."""
        board, rest = self._board, self._board.last
        doing = max(sign, NOT_SPELLING)
        duration_s = max(self._change_s, 0.16) * board.uniform(0.9, 1.5)
        board.move(0.06, doing)
        if board.chance(0.5):
            slide = complex(board.choice([-1, -1, 1]) * board.uniform(0.5, 1.4), board.gauss(0, 0.15))
            board.move(duration_s, doing, BETWEEN, place=rest.place + slide)
            return
        if board.chance(0.55):
            place, zoom = rest.place + board.anywhere(0.3, 0.9), board.uniform(0.75, 1.1)
            board.move(
                duration_s * 0.6, BETWEEN, turn=(board.gauss(0, 0.3), 0.0, 0.0), place=place, zoom=zoom
            )
        else:
            board.move(duration_s * 0.6, BETWEEN, shape=board.shape(NONE, rest.shape, 16))
        board.move(
            duration_s * 0.6, doing, BETWEEN, shape=rest.shape, place=rest.place, turn=rest.turn, zoom=1.0
        )

    def _hesitate(self, sign: int) -> None:
        """A learner's hand relaxes between letters, or passes through another one."""
        board = self._board
        passing = board.chance(0.4)
        shape = self._shape(board.randrange(len(self._repertoire.signs)) if passing else FOREIGN)
        place = board.last.place + board.anywhere(0, 1)
        board.move(self._change_s, BETWEEN, shape=shape, place=place, turn=board.any_turn(0.3))
        board.move(board.uniform(0, 0.1 if passing else 0.4), BETWEEN, place=place + board.anywhere(0, 0.3))

    def _draw(self, sign: int, hold_s: float) -> bool:
        """False for a letter that is only held."""
        board, spec = self._board, self._repertoire.signs[sign]
        clips = [
            clip for clip in self._repertoire.drawn.get(spec.label, ()) if clip in board.pool.clip_starts
        ]
        has_photos = spec.label in board.pool.rows
        if not (clips or spec.stroke) or (has_photos and board.chance(0.4)):
            return False
        stroke_s = min(max(self._pace_s * board.uniform(1.2, 2.2), 0.3), board.uniform(0.7, 1.6))
        if clips and (not spec.stroke or board.chance(0.2)):
            board.replay(board.choice(clips), min(0.9 / stroke_s, 2.5), self._change_s)
        elif board.chance(min(self._pace_s - 0.3, 0.5)):
            self._form(sign, self._stroke_shape(spec), _pictured(board, spec.stroke))
            board.move(hold_s, sign)
            return True
        else:
            # Until the stroke is under way, nothing tells it from the still letter.
            still = [each.label for each in self._repertoire.signs].index(spec.shape)
            self._form(still, self._stroke_shape(spec))
            board.move(hold_s * board.random() ** 2, still)
            self._trace(sign, spec.stroke, stroke_s)
        board.move(min(hold_s * board.random(), 0.6), sign)
        return True

    def _stroke_shape(self, spec: SignSpec) -> int:
        """Among the still letter's shapes, one whose fingers are as in real strokes."""
        board = self._board
        clips = [
            clip for clip in self._repertoire.drawn.get(spec.label, ()) if clip in board.pool.clip_starts
        ]
        like = board.pool.clip_starts[board.choice(clips)] + 2 if clips else None
        return board.shape(spec.shape, like, board.choice([1, 12]))

    def _trace(self, sign: int, stroke: str, stroke_s: float) -> None:
        board, start = self._board, self._board.last.place
        path = [complex(*point) for point in STROKES[stroke][1:]]
        if stroke == "hook":  # fluent signers twist the forearm, and hardly move it
            twist = 0 if board.chance(0.4) else board.uniform(0.6, 1.2)
            size = board.uniform(0, 0.7) if twist else board.uniform(0.6, 1.6)
            # The stem may slant, and the hook be wide, narrow, or turn back to where it began.
            slant, width = board.uniform(-0.3, 1), board.uniform(-0.7, 1.3)
            path = [complex(slant * point.imag + width * point.real, point.imag) for point in path]
            path = [point + board.anywhere(0, 0.25) for point in path]
            dip = board.uniform(0.6, 1.8)
            turns = [
                (dip * 0.6, 0, -0.2),
                (dip, -0.5, -0.2),
                (dip, -1.4, 0),
                (dip * board.random(), -2.1, 0.2),
            ]
        else:
            twist, size, dip = max(board.uniform(-0.5, 1), 0), board.spread(0.5, 1.6), board.uniform(0, 1.2)
            side = board.choice([1, 1, -1])
            path = [complex(point.real * side, point.imag) for point in path]
            turns = [(dip + 0.3 * point.imag, 0, 0.5 * point.real) for point in path]
        for leg, (point, (x, y, z)) in enumerate(zip(path, turns, strict=True)):
            turn, ease = (x * twist, y * twist, z * twist), float(stroke != "hook")
            board.move(
                stroke_s / len(path),
                sign if leg else board.last.doing,
                place=start + point * size,
                turn=turn,
                ease=ease,
            )


def _pictured(board: Storyboard, stroke: str) -> tuple[float, float, float]:
    """People who learned from a chart draw nothing, but hold its picture: a leaning finger."""
    if stroke == "zigzag":
        return board.gauss(0.1, 0.2), board.gauss(0, 0.3), board.choice([-1, 1]) * board.uniform(0.35, 0.8)
    side = board.choice([-1, -1, 1])
    return (
        board.gauss(0, 0.2),
        -board.uniform(1.5, 6) * (side > 0),
        side * board.uniform(0.8 if side > 0 else 0.35, 1.4),
    )

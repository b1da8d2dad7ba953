"""The hands that words and other movements are made from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ishara.core.observation import Floats
from ishara.hands.attention import Attention
from ishara.packs.manifest import NONE, NetSpec, SignSpec
from ishara.readers.features.pose import palm_size, thumb_side
from ishara.readers.moments import Sampler
from ishara_train.sample import Sample
from ishara_train.tasks.spelling.animation import NOT_SPELLING
from ishara_train.tasks.spelling.shapes import Shapes, facing_camera, of_one_side, straightened
from ishara_train.tasks.still.augmentation import SLOPPY, Variation, vary
from ishara_train.tasks.still.negatives import invent
from ishara_train.tasks.still.pose_set import PoseSet

SHAPES_A_SIGN = 200
MIN_MOMENTS = 4
# The letters of a word share one camera, which the animation turns.
WITHIN_A_WORD = replace(Variation(), turn_rad=0.2, lean_rad=0.15, stretch=0.03, depth_scale=0.15)
SLOPPY_WITHIN_A_WORD = replace(SLOPPY, turn_rad=0.3, lean_rad=0.2, stretch=0.03, depth_scale=0.15)
SLOPPY_SHARE = 0.25
INVENTED = "(invented)"  # non-signs that nobody made, where there are also real ones


@dataclass(frozen=True, eq=False)
class RealClip:
    """A real clip, as the device's readers get it, of a right hand."""

    points: Floats  # (moments, 2, 21, 3), in palm lengths from the first wrist
    doing: NDArray[np.intp]
    label: str


def real_clip(sample: Sample, doing: int = NOT_SPELLING) -> RealClip | None:
    attention, sampler = Attention(0.0), Sampler()
    moments = [moment for each in sample.observations for moment in sampler.add(attention.step(each))]
    points = np.array([moment.points_px for moment in moments if moment.hands.raised], np.float32)
    if len(points) < MIN_MOMENTS:
        return None
    points = (points - points[0, 0, 0]) / np.median(palm_size(points[:, 0]))
    points[..., 0] *= np.copysign(1, thumb_side(points[:MIN_MOMENTS, 0]).mean())
    return RealClip(points, np.full(len(points), doing), sample.label)


@dataclass(frozen=True, eq=False)
class ShapePool:
    """One draw of varied shapes, and where among them each label and each clip lies."""

    shapes: Shapes
    rows: dict[str, range]
    clip_starts: dict[RealClip, int]


@dataclass(eq=False)
class Repertoire:
    spec: NetSpec
    signs: Sequence[SignSpec]  # in the order of the net's labels
    poses: PoseSet
    drawn: dict[str, list[RealClip]] = field(default_factory=lambda: defaultdict(list))  # moving letters
    spelled: list[RealClip] = field(default_factory=list)
    others: list[RealClip] = field(default_factory=list)  # movements that are no spelling

    def with_invented(self, rng: np.random.Generator) -> "Repertoire":
        real = self.poses.labels == NONE
        invented = invent(self.poses[~real], self.spec.depth, rng)
        invented = replace(invented, labels=np.full(len(invented), INVENTED if real.any() else NONE))
        return replace(self, poses=self.poses + invented)

    def pool(self, rng: np.random.Generator, clips: Sequence[RealClip]) -> ShapePool:
        parts, rows, count = [], {}, 0
        stroke_shapes = [sign.shape for sign in self.signs if sign.stroke]
        for label in np.unique(self.poses.labels).tolist():
            own = self.poses[self.poses.labels == label]
            points = own.points[own.draw(SHAPES_A_SIGN * (1 + 3 * (label in (NONE, INVENTED))), rng)]
            parts.append(
                straightened(self._varied(points, rng))
                if label in stroke_shapes
                else self._varied(points, rng)
            )
            rows[label] = range(count, count := count + len(parts[-1]))
        starts = count + np.cumsum([0, *(len(clip.points) for clip in clips)])
        parts += [clip.points[:, : self.spec.hands] for clip in clips]
        return ShapePool(
            Shapes.of(np.concatenate(parts)),
            rows,
            dict(zip(clips, starts.tolist(), strict=False)),
        )

    def _varied(self, points: Floats, rng: np.random.Generator) -> Floats:
        depth, sloppy = self.spec.depth, round(SLOPPY_SHARE * len(points))
        if depth and self.spec.hands == 1:
            points = facing_camera(of_one_side(points), rng.uniform(-0.8, 1.3, len(points)).clip(0, 1))
        return np.concatenate(
            [
                vary(points[:sloppy], SLOPPY_WITHIN_A_WORD, depth, rng),
                vary(points[sloppy:], WITHIN_A_WORD, depth, rng),
            ]
        )

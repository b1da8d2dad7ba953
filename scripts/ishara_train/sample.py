"""One labelled example, whatever it was read from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

import numpy as np

from ishara.core.errors import IsharaError
from ishara.core.observation import Face, Floats, Frame, Needs, Observation
from ishara.inputs.cameras.files import read_photo, read_video


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    label: str
    signer: str | None  # None where the data does not say
    origin: str  # the file, and its line or clip, for messages
    observations: tuple[Observation, ...]  # one for a photo or a row; a clip keeps its frames with no hand
    has_depth: bool = True
    aspect_known: bool = True
    # The same photo through the tracker again (mirrored, turned, rescaled). For training, never for scores.
    variants: tuple[Observation, ...] = ()
    photo: Path | None = None  # picture models read their crops from it
    video: Path | None = None
    moving: bool | None = None  # where the data itself says whether the sign moves
    other: str = ""  # for a `none` that is a sign outside the vocabulary, its label in the data
    mirrored: bool = False  # the observations are of the photo's or video's mirror image

    @property
    def has_hand(self) -> bool:
        return any(observation.hands for observation in self.observations)

    @property
    def is_usable(self) -> bool:
        """It has landmarks, or is a ready-cut picture of a hand such as a row of Sign-MNIST."""
        return self.has_hand or (
            self.photo is None and self.video is None and self.observations[0].bgr is not None
        )

    @property
    def middle_frame(self) -> Observation:
        """What stands for a clip of a still sign, whose hand is on its way at either end."""
        frames = [each for each in self.observations if each.hands] or self.observations
        return frames[len(frames) // 2]

    def check_serves(self, needs: Needs, reader: str) -> None:
        filmed = self.photo is not None or self.video is not None
        only_pixels = self.is_usable and not self.has_hand
        if only_pixels and (needs.pooled or not needs.picture):
            raise IsharaError(f"{reader} reads landmarks, but {self.origin} is only pixels: use --arch cnn.")
        if (needs.picture or needs.pooled) and not (filmed or only_pixels):
            raise IsharaError(f"{reader} reads pictures: give photos or videos, not {self.origin}.")


def at_most(count: int, samples: Sequence[Sample]) -> list[Sample]:
    """Always the same ones, in their order."""
    return [samples[index] for index in np.sort(np.random.default_rng(0).permutation(len(samples))[:count])]


def with_picture(sample: Sample) -> Sample:
    """The sample with its photo's or video's pixels, which are too large to keep for a whole data set."""
    frames: Iterable[Frame]
    if sample.photo is not None:
        frames = [read_photo(sample.photo)]
    elif sample.video is not None:
        frames = dropwhile(
            lambda frame: frame.time_s < sample.observations[0].time_s, read_video(sample.video)
        )
    else:
        return sample
    pairs = zip(sample.observations, map(mirror_frame, frames) if sample.mirrored else frames, strict=False)
    return replace(sample, observations=tuple(replace(each, bgr=frame.bgr) for each, frame in pairs))


def mirror_frame(frame: Frame) -> Frame:
    return Frame(frame.time_s, np.ascontiguousarray(frame.bgr[:, ::-1]))


def mirror_landmarks(sample: Sample) -> Sample:
    """For samples that have no photo or video to put through the tracker again."""

    def flip(points: Floats) -> Floats:
        return np.concatenate([1 - points[:, :1], points[:, 1:]], axis=1)

    observations = tuple(
        replace(
            each,
            hands=tuple(replace(hand, points=flip(hand.points)) for hand in each.hands),
            face=each.face and Face(flip(each.face.points)[[1, 0, 2, 3]]),
            bgr=None if each.bgr is None else each.bgr[:, ::-1].copy(),
        )
        for each in sample.observations
    )
    return replace(sample, observations=observations, mirrored=True)

"""One labelled example, whatever it was read from."""

from dataclasses import dataclass, replace
from pathlib import Path

from ishara.cameras.files import read_photo
from ishara.observation import Observation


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
    timed: bool = True  # False where a clip's frame rate is a guess

    @property
    def has_hand(self) -> bool:
        return any(observation.hands for observation in self.observations)

    @property
    def is_usable(self) -> bool:
        """It has landmarks, or is a ready-cut picture of a hand such as a row of Sign-MNIST."""
        return self.has_hand or (self.photo is None and self.observations[0].bgr is not None)


def with_picture(sample: Sample) -> Sample:
    """The sample with its photo's pixels, which are too large to keep for a whole data set."""
    if sample.photo is None:
        return sample
    bgr = read_photo(sample.photo).bgr
    return replace(sample, observations=(replace(sample.observations[0], bgr=bgr),))

"""One labelled example, whatever it was read from."""

from dataclasses import dataclass
from pathlib import Path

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

    @property
    def has_hand(self) -> bool:
        return any(observation.hands for observation in self.observations)

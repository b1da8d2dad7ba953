"""What a reader hands to the decoder."""

from dataclasses import dataclass
from typing import Protocol

from ishara.core.observation import Floats, Needs
from ishara.packs.pack import Pack
from ishara.readers.moments import Moment


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """Probabilities. What they lack of 1 is that of "no sign"."""

    pack: Pack
    scores: Floats  # for each of the reader's labels
    between: float = 0.0  # that the hand is on its way from one sign to the next
    since_s: float | None = None  # where they are for a span that ends now, and not for a moment


class Reader(Protocol):
    labels: tuple[str, ...]
    needs: Needs

    def add(self, points_px: Floats) -> None:
        """Takes the points of every moment, in order."""

    def read(self, moment: Moment) -> list[Evidence]:
        """For the moment `LOOK_AHEAD` steps before the newest."""

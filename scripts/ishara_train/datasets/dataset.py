"""What the readers are asked for, and what they give."""

from dataclasses import dataclass, field

from ishara.observation import Needs
from ishara_train.sample import Sample


@dataclass
class Dataset:
    needs: Needs
    variants: int
    samples: list[Sample] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # whatever was left out, for the user to see
    language: str | None = None  # where the layout itself tells it

"""The `[log]` and `[field_test]` tables of the settings file."""

from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec

from ishara.settings.section import Section

Detail = Literal["counts", "predictions", "landmarks"]


class LogSettings(Section, frozen=True, kw_only=True):
    folder: str = ""  # the service has one of its own; elsewhere, no folder means no log
    detail: Detail | None = None  # "counts", unless the folder comes from --log-dir
    # Thirty days of a sign every second, day and night, with landmarks.
    max_mb: Annotated[float, msgspec.Meta(ge=0.1, le=1_000_000)] = 3000

    def with_log_dir(self, folder: Path) -> Self:
        """`--log-dir` records predictions, but never more than a settings file has allowed."""
        return msgspec.structs.replace(self, folder=str(folder), detail=self.detail or "predictions")


class FieldTestSettings(Section, frozen=True, kw_only=True):
    prompted: bool = False
    participant: Annotated[str, msgspec.Meta(max_length=16)] = ""  # with none, each visitor gets a new code
    signs: tuple[str, ...] = ()  # with none, every sign of the first sign language
    order: Literal["listed", "shuffled"] | None = None  # shuffled, but as listed for a recorded video
    rounds: Annotated[int, msgspec.Meta(ge=1, le=100)] = 1
    time_limit_s: Annotated[float, msgspec.Meta(ge=2, le=120)] = 10.0

"""The settings file as one frozen value. Every key has a default."""

from typing import Annotated

from msgspec import Meta

from ishara.settings.answers import AnswerSettings
from ishara.settings.camera import CameraSettings
from ishara.settings.console import ConsoleSettings
from ishara.settings.conversation import ConversationSettings
from ishara.settings.display import DisplaySettings
from ishara.settings.fleet import FleetSettings
from ishara.settings.log import FieldTestSettings, LogSettings
from ishara.settings.pins import PinSettings
from ishara.settings.section import Section
from ishara.settings.speech import SpeechSettings
from ishara.settings.words import WordSettings


class Settings(Section, frozen=True, kw_only=True):
    format: int = 2
    name: Annotated[str, Meta(max_length=80)] = ""  # where the terminal stands, as staff would say it
    terminal_id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{0,32}$")] = ""  # with none, it finds its own
    packs: Annotated[tuple[str, ...], Meta(min_length=1)] = ("asl",)
    camera: CameraSettings = CameraSettings()
    display: DisplaySettings = DisplaySettings()
    speech: SpeechSettings = SpeechSettings()
    pins: PinSettings = PinSettings()
    log: LogSettings = LogSettings()
    field_test: FieldTestSettings = FieldTestSettings()
    conversation: ConversationSettings = ConversationSettings()
    words: WordSettings = WordSettings()
    answers: Annotated[tuple[AnswerSettings, ...], Meta(max_length=200)] = ()
    console: ConsoleSettings = ConsoleSettings()
    fleet: FleetSettings = FleetSettings()

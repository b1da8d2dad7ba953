"""The `[pins]` table of the settings file. Numbers are BCM's GPIO numbers, not places on the header."""

from typing import Annotated

import msgspec

from ishara.settings.section import Section

Gpio = Annotated[int, msgspec.Meta(ge=2, le=27)]  # GPIO0 and GPIO1 belong to a HAT's EEPROM


class PinSettings(Section, frozen=True, kw_only=True):
    speak_button: Gpio | None = None
    undo_button: Gpio | None = None
    clear_button: Gpio | None = None
    next_pack_button: Gpio | None = None
    call_staff_button: Gpio | None = None
    acknowledge_button: Gpio | None = None  # on the staff's side
    buzzer: Gpio | None = None
    led: Gpio | None = None
    presence_sensor: Gpio | None = None

    @property
    def wired(self) -> dict[str, int]:
        return {key: pin for key, pin in msgspec.structs.asdict(self).items() if pin is not None}

"""The `[speech]` table of the settings file."""

from typing import Annotated, Literal

from msgspec import Meta

from ishara.settings.section import Section


class SpeechSettings(Section, frozen=True, kw_only=True):
    kind: Literal["alsa", "wav", "none"] = "alsa"
    device: str = "default"  # an ALSA name from `aplay -L`, such as "plughw:CARD=MAX98357A"
    folder: str = "speech"
    volume_percent: Annotated[int, Meta(ge=0, le=100)] = 80
    words_per_min: Annotated[int, Meta(ge=80, le=350)] = 150
    time_limit_s: Annotated[float, Meta(ge=1, le=120)] = 20.0  # of one utterance
    # A pack's voice ("en") to a Piper model (.onnx). Voices not listed are spoken by espeak-ng.
    piper_voices: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)

    @property
    def pins(self) -> dict[int, str]:
        """The GPIO pins that the sound card uses, where its name tells."""
        on_i2s = self.kind == "alsa" and "max98357" in self.device.lower()
        return dict.fromkeys((18, 19, 21), "the amplifier's I2S bus") if on_i2s else {}

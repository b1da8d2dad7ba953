"""Where a sound goes: a sound card, or a folder of WAV files."""

from pathlib import Path
from typing import Protocol

from ishara.core.errors import IsharaError
from ishara.outputs.numbered import NumberedFiles
from ishara.outputs.speech.child import Children, ProgramError
from ishara.outputs.speech.sound import SILENCE, Sound

CARDS = Path("/proc/asound/cards")
GRACE_S = 2.0  # for a card to open and drain, beyond the sound's own length


class Player(Protocol):
    def play(self, sound: Sound) -> None:
        """Raises IsharaError with the cause and the fix."""

    def probe(self) -> None:
        """Raises as `play` would, but makes no sound."""

    def changed(self) -> bool:
        """Whether it may have been unplugged since the last call. Costs next to nothing."""


class AlsaPlayer:
    def __init__(self, device: str, children: Children) -> None:
        self._device, self._children = device, children
        self._cards = b""

    def __str__(self) -> str:
        return f"the ALSA device '{self._device}'"

    def play(self, sound: Sound) -> None:
        command = ["aplay", "--quiet", f"--device={self._device}"]
        try:
            self._children.run(command, sound.to_wav(), sound.duration_s + GRACE_S)
        except ProgramError as error:
            raise IsharaError(
                f"No sound card answers as '{self._device}' ({error}): "
                "plug one in, or set speech.device to a name from 'aplay -L'."
            ) from error

    def probe(self) -> None:
        self.play(SILENCE)

    def changed(self) -> bool:
        before, self._cards = self._cards, CARDS.read_bytes() if CARDS.exists() else b""
        return before != self._cards


class WavFolder:
    def __init__(self, folder: Path) -> None:
        self._files = NumberedFiles(folder, "speech", ".wav")

    def __str__(self) -> str:
        return f"WAV files in {self._files.folder}"

    def play(self, sound: Sound) -> None:
        self._files.add(sound.to_wav())

    def probe(self) -> None:
        self._files.prepare()

    def changed(self) -> bool:
        return False

"""Buttons, the presence sensor, the status LED and the staff's buzzer, through gpiozero."""

import itertools
import os
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import platformdirs

from ishara.core.commands import Acknowledge, Command, PartState, Presence, Press
from ishara.core.errors import IsharaError
from ishara.core.events import Event
from ishara.core.view import View
from ishara.outputs import Post
from ishara.settings.pins import PinSettings

PART = "pins"
BOUNCE_S = 0.03  # gpiozero has no debounce unless asked
RETRY_S = 2.0
CLOSE_LIMIT_S = 0.5
BUTTONS: dict[str, Command] = {
    "speak_button": Press("speak"),
    "undo_button": Press("undo"),
    "clear_button": Press("clear"),
    "next_pack_button": Press("next_pack"),
    "call_staff_button": Press("call_staff"),
    "acknowledge_button": Acknowledge(),
}

# On or off for each beat. Rhythm, not colour, tells them apart.
BEAT_S = 0.2
OFF, STEADY, FAULT, CALL = "0", "1", "10", "1010000000"


def claim_pins(settings: PinSettings, post: Post, stack: ExitStack) -> dict[str, Any]:
    """The gpiozero devices by their key; `stack` closes them."""
    # Only lgpio drives a Pi 5, and gpiozero would fall back to another library with a mere warning.
    os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio")
    if "LG_WD" not in os.environ:  # lgpio makes its pipes there, or else in the working folder
        os.environ["LG_WD"] = platformdirs.user_cache_dir("ishara", ensure_exists=True)
    devices = {}
    try:
        from gpiozero import DigitalInputDevice, DigitalOutputDevice

        for key, pin in settings.wired.items():
            if key in ("led", "buzzer"):
                devices[key] = stack.enter_context(DigitalOutputDevice(pin))
                continue
            # Button and MotionSensor would each add a thread that we have no use for.
            device = stack.enter_context(
                DigitalInputDevice(pin, pull_up=key in BUTTONS, bounce_time=BOUNCE_S)
            )
            command = BUTTONS.get(key, Presence(True))
            device.when_activated = _callback(post, command)
            if key == "presence_sensor":
                device.when_deactivated = _callback(post, Presence(False))
                post(Presence(bool(device.is_active)))
            devices[key] = device
    except ImportError as error:
        raise IsharaError(f"Cannot use the pins ({error}): sudo apt install python3-lgpio.") from error
    except Exception as error:  # lgpio's own error derives from nothing narrower
        raise IsharaError(
            f"Cannot use the pins ({error}): stop whatever else uses them, and check that this user is in "
            "the group 'gpio'."
        ) from error
    return devices


def _callback(post: Post, command: Command) -> Any:
    return lambda: post(command)


class Pins:
    def __init__(self, settings: PinSettings, post: Post) -> None:
        self._settings, self._post = settings, post
        self._rhythms = {"led": OFF, "buzzer": OFF}
        self._view: View | None = None
        self._changed = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="pins", daemon=True)
        self._thread.start()

    def publish(self, events: Sequence[Event], view: View) -> None:
        if view is self._view:
            return
        self._view = view
        called = view.staff == "called"
        rhythms = {
            "led": CALL if called else FAULT if view.faults else STEADY,
            "buzzer": CALL if called else OFF,
        }
        if rhythms != self._rhythms:
            self._rhythms = rhythms
            self._changed.set()

    def close(self) -> None:
        self._closed.set()
        self._changed.set()
        self._thread.join(CLOSE_LIMIT_S)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with ExitStack() as stack:
                    devices = claim_pins(self._settings, self._post, stack)
                    self._post(PartState(PART, None))
                    self._beat(devices)
            except Exception as error:
                self._post(PartState(PART, str(error)))
                self._closed.wait(RETRY_S)

    def _beat(self, devices: dict[str, Any]) -> None:
        while not self._closed.is_set():
            self._changed.clear()
            playing = [(devices[key], rhythm) for key, rhythm in self._rhythms.items() if key in devices]
            still = all(len(rhythm) == 1 for _, rhythm in playing)
            for beat in itertools.count():
                for device, rhythm in playing:
                    device.value = rhythm[beat % len(rhythm)] == "1"
                if self._closed.is_set() or self._changed.wait(None if still else BEAT_S):
                    break

"""Runs the daemon for hours of camera time, as fast as it goes, and watches memory, threads and open files.

Real: the camera's threads, tracker, networks, packs, conversation, log, OLED renderer and driver, espeak-ng,
gpiozero and reloads. Simulated: the camera, the I2C bus, the sound card, the pins and the card's errors.
The drawn hand spells a word at each visit; between visits the camera sees a wall with sensor noise.
"""

import itertools
import os
import sys
import tempfile
import threading
import time
import types
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

os.environ.update(OPENBLAS_NUM_THREADS="1", GPIOZERO_PIN_FACTORY="mock", NOTIFY_SOCKET=os.devnull)

import click
import cv2
import numpy as np
import psutil
from faults import FAULTS
from rig import Rig, wait_until

from ishara.commands import Acknowledge, Press, Reply
from ishara.daemon.loop import Reload
from ishara.drawing.signer import FRAMES_PER_S, spell_frames
from ishara.observation import Pixels

MAX_RESIDENT_MB = 150
MAX_GROWTH_MB = 5
SAMPLES = 20
WORDS = ("BAG", "WAY", "LIFT", "FLY")
SETTINGS = """
packs = ["asl", "asl-digits", "asl-words"]
log.detail = "landmarks"
log.max_mb = 0.2
pins = {led = 12, buzzer = 22, acknowledge_button = 27, undo_button = 6}
"""


def scene(visit_every: int) -> Iterator[Pixels]:
    wall = next(spell_frames("A")).bgr
    noise = np.random.default_rng(0)
    empty = [wall + noise.integers(0, 5, wall.shape, np.uint8) for _ in range(3)]
    for word in itertools.cycle(WORDS):
        pictures = itertools.chain((frame.bgr for frame in spell_frames(word)), itertools.cycle(empty))
        yield from itertools.islice(pictures, visit_every)


def disturb(rig: Rig, part: str, state: str, number: int) -> None:
    """One fault and its recovery, a call for staff, and a reload that is good and bad in turn."""
    getattr(rig, part).set(state)
    for command in (Press("call_staff"), Reply(f"Gate {number}"), Acknowledge()):
        rig.inbox.post(command)
    wait_until(lambda: rig.shows_fault(part) or rig.inbox.post(Reply(f"Gate {number}")))
    getattr(rig, part).set("working")
    wait_until(lambda: not rig.shows_fault(part))
    rig.configure(SETTINGS + ("colour = 1" if number % 2 else f"speech.volume_percent = {number % 100}"))
    rig.inbox.post(Reload())
    wait_until(lambda: rig.shows_fault("settings") == bool(number % 2))


@click.command()
@click.option("--frames", default=500_000)
@click.option("--visit-every", default=3000, help="Frames from one visitor to the next.")
def main(frames: int, visit_every: int) -> None:
    from gpiozero import Device

    cv2.setNumThreads(1)
    process, samples = psutil.Process(), []
    with tempfile.TemporaryDirectory() as folder:
        rig, taken = Rig(Path(folder), SETTINGS), threading.Event()
        rig.camera.pictures = scene(visit_every)
        rig.on_step = taken.set
        offered = 0

        def await_frame() -> None:
            nonlocal offered
            if rig.camera.decoded > offered:
                taken.wait(1)
            offered = rig.camera.decoded
            taken.clear()

        def camera_time() -> float:
            """A frame's time passes with each frame, and real time while the camera is faulty."""
            return rig.camera.grabbed / FRAMES_PER_S + time.monotonic()

        rig.camera.await_frame = await_frame
        with (
            patch("ishara.cameras.live.time", types.SimpleNamespace(monotonic=camera_time)),
            patch("ishara.inbox.Inbox.wants_frame", lambda *_: True),
            rig,
        ):
            for number, (part, state) in zip(range(SAMPLES), itertools.cycle(FAULTS)):
                disturb(rig, part, state, number)
                goal = frames * (number + 1) // SAMPLES
                while rig.camera.decoded < goal and not rig.error:
                    time.sleep(0.2)
                for pin in Device.pin_factory.pins.values():
                    pin.clear_states()  # the mock remembers every change
                # The least of several looks, since speech opens pipes for a moment.
                looks = [(process.num_threads(), process.num_fds(), time.sleep(0.03))[:2] for _ in range(15)]  # type: ignore[func-returns-value]
                samples.append((process.memory_info().rss / 1e6, *map(min, zip(*looks, strict=True))))
                print(
                    "{} frames: {:.1f} MB, {} threads, {} files".format(rig.camera.decoded, *samples[-1]),
                    flush=True,
                )
    settled, last = np.max(samples[SAMPLES // 4 : SAMPLES // 2], axis=0), np.median(samples[-3:], axis=0)
    peak_mb = max(sample[0] for sample in samples)
    print(f"At most {peak_mb:.1f} MB. Events: {dict(rig.counts)}")
    if not rig.counts["Word"] or peak_mb > MAX_RESIDENT_MB or (last - settled > (MAX_GROWTH_MB, 0, 0)).any():
        sys.exit("Failed: no word was read, or memory, threads or files grew.")


if __name__ == "__main__":
    main()

"""Kills the whole daemon at random moments, and checks that every event it printed is in the log.

Each run plays the drawn hand into one log folder. Two kills in three also tear the newest file at its end
or pad it with zeros, as a power cut can. Every frame gives a health event, so that kills fall near writes.
"""

import json
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import click
import cv2

from ishara.daemon import health
from ishara.daemon.plan import Overrides
from ishara.daemon.start import run
from ishara.drawing.signer import FRAMES_PER_S, SIZE_PX, spell_frames
from ishara.outputs.log.reader import LogReader

TEARS = (b"", b'{"event":"sig', b"\0" * 300)


def write_video(path: Path) -> None:
    """At double speed, so that events come thick and fast."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FRAMES_PER_S, SIZE_PX)
    for number, frame in enumerate(spell_frames("WAY")):
        if 6 < number < 44:
            writer.write(frame.bgr)
    writer.release()


def run_and_kill(folder: Path, after_s: float) -> list[dict[str, object]]:
    """The events that were printed. Forking spares each run the imports."""
    read_end, write_end = os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(write_end, sys.stdout.fileno())
            run(folder / "settings.toml", Overrides(), loop=True, as_json=True)
        finally:
            os._exit(1)
    os.close(write_end)
    with os.fdopen(read_end, "rb") as printed:
        first = printed.readline()
        time.sleep(after_s)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return [json.loads(line) for line in (first, *printed) if line.endswith(b"\n")]


@click.command()
@click.option("--kills", default=200)
def main(kills: int) -> None:
    health.SENSOR_GAP_S = health.BUSY_GAP_S = health.IDLE_GAP_S = 0
    chance, shown = random.Random(0), Counter[tuple[object, ...]]()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_video(folder / "way.avi")
        for number in range(kills):
            (folder / "settings.toml").write_text(
                f'name = "{number}"\ncamera.source = "way.avi"\nspeech.kind = "none"\nlog.folder = "log"'
            )
            events = run_and_kill(folder, chance.uniform(0, 0.8))
            shown.update((str(number), event["event"]) for event in events)
            with max(folder.glob("log/*.jsonl")).open("ab") as newest:
                newest.write(TEARS[number % len(TEARS)])
        logged = Counter((header.name, record.event) for header, record in LogReader([folder / "log"]))
    lost = (shown - logged).total()  # type: ignore[operator]
    print(f"{kills} kills: {shown.total()} events printed, {logged.total()} in the log, {lost} lost")
    sys.exit(int(lost > 0 or not shown))


if __name__ == "__main__":
    main()

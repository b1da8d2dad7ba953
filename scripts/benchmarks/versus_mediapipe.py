"""Stock MediaPipe Hands 0.10.21, set for two hands, against Ishara on the same videos in one run."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from ishara.core.observation import palm_length_px
from ishara.inputs.cameras.files import VIDEO_SUFFIXES
from ishara.tools.bench import scenes
from ishara.tools.bench.timing import slowest_wake_ms

WORKER = Path(__file__).with_name("versus_worker.py")
EMPTY_S = 20
DAEMON_PACKS = ("asl", "asl,asl-digits,asl-words")


def run_side(python: str | Path, side: str, videos: Sequence[Path]) -> dict[str, Any]:
    with tempfile.NamedTemporaryFile() as result_file:
        start_s = time.monotonic()
        worker = subprocess.run(
            [python, WORKER, side, result_file.name, *videos], capture_output=True, text=True
        )
        if worker.returncode:
            raise click.ClickException(worker.stderr)
        return json.load(result_file) | {"start_s": start_s}


def agreement(theirs: list[Any], ours: list[Any], raised_only: bool) -> tuple[float, float, float]:
    """The share of their hands found, the median distance in palm lengths, and our surplus of hands."""
    distances, count = [], 0
    for their_hands, our_hands in zip(theirs, ours, strict=True):
        wanted = np.array(sorted(their_hands, key=lambda hand: hand[0][1])[: 1 if raised_only else None])
        count += len(wanted)
        if len(wanted) and our_hands:
            apart_px = np.linalg.norm(wanted[:, None] - np.array(our_hands), axis=-1).mean(axis=-1)
            apart = apart_px / np.array([[palm_length_px(hand)] for hand in wanted])
            matched = apart[linear_sum_assignment(np.where(apart < 1, apart, 1e3))]
            distances += matched[matched < 1].tolist()
    return len(distances) / count, float(np.median(distances)), (sum(map(len, ours)) - len(distances)) / count


def write_empty_scene(path: Path) -> None:
    """Lossless, because a video codec would smooth the noise away."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"HFYU"), scenes.FRAMES_PER_S, scenes.SIZE_PX)
    for frame in scenes.empty(EMPTY_S):
        writer.write(frame.bgr)
    writer.release()


def print_times(name: str, theirs: dict[str, Any], ours: dict[str, Any], more: str = "") -> None:
    (their_ms, their_p99), (our_ms, our_p99) = (
        (np.mean(side["cpu_ms"]), np.percentile(side["cpu_ms"], 99)) for side in (theirs, ours)
    )
    click.echo(
        f"{name}: {len(ours['cpu_ms'])} frames; MediaPipe {their_ms:.2f} ms (p99 {their_p99:.1f}), "
        f"Ishara {our_ms:.2f} ms (p99 {our_p99:.1f}), {their_ms / our_ms:.1f}x less{more}"
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--mediapipe-python", required=True, help="The Python of an environment that has MediaPipe.")
@click.option("--every", default=1, help="Take every Nth video.")
@click.option("--daemon/--no-daemon", default=True, help="Also play the videos to the daemon, in real time.")
def main(data: Path, mediapipe_python: str, every: int, daemon: bool) -> None:
    for name, folder, hands in (("Signing", "video/signing", 2), ("Spelling", "check/asl-spelled-videos", 1)):
        videos = sorted(path for path in (data / folder).rglob("*") if path.suffix in VIDEO_SUFFIXES)[::every]
        theirs, ours = (
            run_side(mediapipe_python, "mediapipe", videos),
            run_side(sys.executable, f"ishara:{hands}", videos),
        )
        found, distance, others = agreement(theirs["hands_px"], ours["hands_px"], raised_only=hands == 1)
        extra = f", other hands {others:.1%}" if hands == 2 else ""
        print_times(name, theirs, ours, f"; hands found {found:.1%}, distance {distance:.1%}{extra}")
        for side, result in (("MediaPipe", theirs), ("Ishara", ours)):
            start_ms = (result["first_frame_at_s"] - result["start_s"]) * 1000
            click.echo(f"  {side}: first frame after {start_ms:.0f} ms, {result['peak_mb']:.0f} MB resident")
        for packs in DAEMON_PACKS if daemon else ():
            print_times(f"  Daemon with {packs}", theirs, run_side(sys.executable, f"daemon:{packs}", videos))
    with tempfile.TemporaryDirectory() as scratch:
        write_empty_scene(empty := Path(scratch) / "empty.avi")
        theirs, ours = (
            run_side(mediapipe_python, "mediapipe", [empty]),
            run_side(sys.executable, "ishara:1", [empty]),
        )
    print_times("Empty", theirs, ours, f"; a raised hand is found within {slowest_wake_ms()} ms")


if __name__ == "__main__":
    main()

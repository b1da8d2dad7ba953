"""Wall time, CPU time and peak memory of the device's commands, on small and large input."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import cv2

from ishara.inputs.cameras.files import read_photo, read_video


def measure(name: str, *arguments: str | Path) -> None:
    start_s = time.perf_counter()
    command = subprocess.Popen(
        [sys.executable, "-m", "ishara", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(command.pid, 0)
    wall_s, cpu_s = time.perf_counter() - start_s, usage.ru_utime + usage.ru_stime
    failed = " (failed)" if status else ""
    click.echo(f"| {name}{failed} | {wall_s:.2f} s | {cpu_s:.2f} s | {usage.ru_maxrss / 1024:.0f} MB |")


def write_1080p(source: Path, path: Path) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, (1080, 1920))
    for frame in read_video(source):
        writer.write(cv2.resize(frame.bgr, (1080, 1920)))
    writer.release()


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--photos", "count", default=10_000, show_default=True)
def main(data: Path, count: int) -> None:
    photos = sorted((data / "check/asl-letters").rglob("*.jpg"))
    video = min((data / "check/asl-spelled-videos/sakura-2/GIRL").iterdir())
    length_s = max(frame.time_s for frame in read_video(video))
    with tempfile.TemporaryDirectory() as scratch:
        large_photo, large_video = Path(scratch) / "large.jpg", Path(scratch) / "large.mp4"
        cv2.imwrite(str(large_photo), cv2.resize(read_photo(photos[0]).bgr, (4000, 3000)))
        write_1080p(video, large_video)
        measure("`packs`", "packs")
        measure("`setup`", "setup", "--dir", scratch)
        measure("`demo HELLO`", "demo", "HELLO", "--out", Path(scratch) / "demo")
        measure("`recognize`, one photo", "recognize", photos[0])
        measure("`recognize`, 12 megapixels", "recognize", large_photo)
        measure(
            f"`recognize`, {count:,} photos", "recognize", *itertools.islice(itertools.cycle(photos), count)
        )
        measure(f"`recognize`, {length_s:.0f} s at 480x854", "recognize", video)
        measure("`recognize`, the same at 1080p", "recognize", large_video)
        measure("`landmarks --json`, the same at 480x854", "landmarks", "--json", video)
        measure("`run`, the same at 1080p, in real time", "run", "--source", large_video)
        measure("`bench`", "bench")


if __name__ == "__main__":
    main()

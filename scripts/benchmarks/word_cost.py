#!/usr/bin/env python3
"""The CPU that reading and decoding add to the tracker's, on videos of continuous signing."""

import time
from collections import Counter
from pathlib import Path

import click

from ishara.core.observation import Needs
from ishara.dialogue.conversation import Conversation
from ishara.inputs.cameras.files import VIDEO_SUFFIXES, read_video
from ishara.packs.pack import load_packs
from ishara.settings import Settings
from ishara.vision.nets.store import ensure_networks
from ishara.vision.tracking.tracker import Tracker

VIDEOS = Path(__file__).resolve().parents[3] / "shared" / "data" / "video" / "signing"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=VIDEOS)
@click.option("--pack", "packs", multiple=True, default=["asl-words"], show_default=True)
@click.option("--videos", default=20, show_default=True, help="At most this many.")
def main(folder: Path, packs: tuple[str, ...], videos: int) -> None:
    ensure_networks()
    cpu_ns, frames = Counter[str](), 0
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES)[:videos]:
        plain, with_face = Tracker(), Tracker()
        conversation = Conversation(load_packs(packs), Settings())
        for frame in read_video(path):
            times = [time.process_time_ns()]
            plain.track(frame, Needs(hands=2))
            times.append(time.process_time_ns())
            observation = with_face.track(frame, conversation.needs)
            times.append(time.process_time_ns())
            conversation.step(frame.time_s, observation)
            times.append(time.process_time_ns())
            for part, start, end in zip(("plain", "with face", "words"), times, times[1:], strict=False):
                cpu_ns[part] += end - start
            frames += 1
    plain_ms, tracker_ms, words_ms = (total / 1e6 / frames for total in cpu_ns.values())
    face_ms = tracker_ms - plain_ms
    click.echo(f"{frames:,} frames; CPU a frame:")
    click.echo(f"  tracker, two hands  {plain_ms:.3f} ms")
    click.echo(f"  readers and decoder {words_ms:.3f} ms  (+{words_ms / plain_ms:.1%})")
    click.echo(f"  finding the face    {face_ms:.3f} ms  ({face_ms / plain_ms:+.1%})")


if __name__ == "__main__":
    main()

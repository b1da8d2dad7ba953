"""`ishara landmarks`"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import click

from ishara.core.errors import IsharaError
from ishara.core.observation import Needs, Observation
from ishara.inputs.cameras.files import is_photo, read_photo, read_video
from ishara.tools.cli.group import json_option, print_json
from ishara.vision.nets.store import ensure_networks
from ishara.vision.photo import PhotoReader
from ishara.vision.tracking.tracker import Tracker


@click.command("landmarks")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--hands",
    type=click.IntRange(1, 2),
    default=2,
    show_default=True,
    help="With 1, only the near, raised hand.",
)
@json_option
def command(files: tuple[str, ...], hands: int, as_json: bool) -> None:
    """Track the hands in photos or videos, and recognise nothing."""
    ensure_networks()
    tracker, photos, needs = Tracker(), cache(PhotoReader), Needs(hands)

    def observe(path: Path) -> Iterator[Observation]:
        if is_photo(path):
            yield photos().observe(read_photo(path), needs)
        else:
            tracker.forget()
            yield from (tracker.track(frame, needs) for frame in read_video(path))

    failed = False
    for file in files:
        try:
            for number, observation in enumerate(observe(Path(file))):
                _print(file, number, observation, hands, as_json)
        except IsharaError as error:
            failed = True
            click.echo(f"Error: {error}", err=True)
    if failed:
        raise SystemExit(1)


def _print(file: str, number: int, observation: Observation, count: int, as_json: bool) -> None:
    hands = observation.hands[:count]
    if as_json:
        found = [
            {
                "id": hand.identity,
                "presence": round(hand.presence, 3),
                "points": hand.points.astype(float).round(5).tolist(),
            }
            for hand in hands
        ]
        print_json({"file": file, "frame": number, "time_s": round(observation.time_s, 3), "hands": found})
    else:
        places = [
            f"hand {hand.identity} at {hand.points[0, 0]:.2f}, {hand.points[0, 1]:.2f}" for hand in hands
        ]
        click.echo(f"{file} {observation.time_s:.2f} s: {'; '.join(places) or 'no hand'}")

#!/usr/bin/env python3
"""How often the kiosk's packs speak at a sign that none of them knows, on WLASL's dictionary clips."""

from pathlib import Path

import click

from ishara.packs.pack import load_packs
from ishara_train.datasets import read_samples
from ishara_train.measuring.streams import score_streams
from ishara_train.sample import at_most

# Besides single letters: the packs' own signs, and the glosses of check/asl-fluent-spelling.npz.
KNOWN = "hello,thank you,please,no,help,one,two,three,four,five,six,seven,eight,nine,zero"
SPELLED = (
    "apartment,april,asl,august,bank,bus,december,dvd,february,january,july,june,march,november,october,"
    "off,september,tv"
)


@click.command(help=__doc__)
@click.argument("wlasl", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--clips", default=2000, show_default=True, help="At most this many, drawn at random.")
def main(wlasl: Path, clips: int) -> None:
    left_out = {*KNOWN.split(","), *SPELLED.split(",")}
    unknown = [
        each for each in read_samples([wlasl]) if len(each.label) > 1 and each.label.lower() not in left_out
    ]
    chosen = at_most(clips, unknown)
    scores = score_streams(load_packs(["asl", "asl-digits", "asl-words"]), chosen, silent=True)
    click.echo(f"Something is spoken for {len(scores.mistakes) / len(chosen):.1%} of {len(chosen):,} clips.")


if __name__ == "__main__":
    main()

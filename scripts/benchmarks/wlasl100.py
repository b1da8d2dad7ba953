#!/usr/bin/env python3
"""Trains a word pack on WLASL100's training clips and scores the int8 pack on its test clips.

WLASL is for non-commercial use, so the pack is thrown away.
"""

from pathlib import Path

import click

from ishara_train.datasets import read_data
from ishara_train.fit import Options, fit
from ishara_train.hush import hushed
from ishara_train.measuring.checking import Conditions, check_pack
from ishara_train.measuring.evaluation import percent

DATA = Path(__file__).resolve().parents[3] / "shared" / "data" / "check"
CLIPS = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.option("--train", type=CLIPS, default=DATA / "wlasl100-train.npz", show_default=True)
@click.option("--test", type=CLIPS, default=DATA / "wlasl100-test.npz", show_default=True)
@click.option("--arch", "archs", multiple=True, default=("sequence", "lstm"), show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(train: Path, test: Path, archs: tuple[str, ...], seed: int) -> None:
    click.echo("| Architecture | Top-1 | Top-5 | Top-10 | Top-1 in float | Size |\n|---|---|---|---|---|---|")
    for arch in archs:
        with hushed():
            options = Options(arch=arch, seed=seed, folds=0)
            fitted = fit(lambda needs: read_data([train], needs), "wlasl100", options)
            checked = check_pack(fitted.pack, [test], Conditions(), fitted.float_nets)
        shares = (checked.scores.top1, checked.scores.top5, checked.scores.top10, checked.float_top1)
        size = sum(len(fitted.pack.files[net.file]) for net in fitted.pack.manifest.nets)
        click.echo(f"| `{arch}` | {' | '.join(map(percent, shares))} | {size / 1000:.0f} kB |")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs `fit` on all 2,000 words of WLASL's training and validation clips, and scores its test clips.

WLASL is for non-commercial use, so the pack is thrown away.
"""

import time
from pathlib import Path

import click
import numpy as np

from ishara_train.datasets import Dataset, read_samples
from ishara_train.fit import Options, fit
from ishara_train.hush import hushed
from ishara_train.measuring.evaluation import describe_scores, pack_labels, percent, read_all


@click.command(help=__doc__)
@click.argument("wlasl", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(wlasl: Path) -> None:
    began_s = time.monotonic()
    samples = read_samples([wlasl])
    with np.load(wlasl) as stored:
        is_test, ranks = stored["split"] == "test", stored["rank"]
    train = [sample for sample, held in zip(samples, is_test, strict=True) if not held]
    with hushed():
        fitted = fit(lambda needs: Dataset(needs, samples=train), "wlasl", Options())
    click.echo(
        f"`fit` took {(time.monotonic() - began_s) / 60:.1f} minutes. On {fitted.validation.split.method}:"
    )
    click.echo(describe_scores(fitted.scores)[:3])
    labels = pack_labels(fitted.pack)
    rank_of = {sample.label: rank for sample, rank in zip(samples, ranks, strict=True)}
    answers = read_all(fitted.pack, [each for each, held in zip(samples, is_test, strict=True) if held])
    click.echo("| Subset | Test clips | Top-1 | Top-5 |\n|---|---|---|---|")
    for size in (100, 300, 1000, 2000):
        among = np.array([rank_of[label] < size for label in labels])
        places = []
        for sample, reading in ((each.sample, each.reading) for each in answers):
            if rank_of[sample.label] < size:  # a word with no training clip counts as a miss
                known = reading and sample.label in labels
                own = reading.probabilities[labels.index(sample.label)] if reading and known else 0.0
                places.append(int((reading.probabilities[among] > own).sum()) if reading and known else size)
        shares = (percent(float(np.mean(np.less(places, top)))) for top in (1, 5))
        click.echo(f"| WLASL{size} | {len(places):,} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()

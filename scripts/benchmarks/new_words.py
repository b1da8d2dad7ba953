#!/usr/bin/env python3
"""Are five recordings enough to add a word? Measured on words that the base pack has never seen.

A base pack is trained as asl-words is, but without the new words (not even as `none`) and without the
second signer. It is extended with the first signer's recordings, and scored on the second signer.
"""

import tempfile
from pathlib import Path

import click
import numpy as np

from ishara.core.observation import Needs
from ishara.packs.pack import Pack, load_pack
from ishara_train.datasets import Dataset, read_samples
from ishara_train.fit import Options, fit
from ishara_train.hush import hushed
from ishara_train.measuring.evaluation import pack_labels, percent, read_all, score
from ishara_train.pack_writer import write_pack
from ishara_train.sample import Sample

DATA = Path(__file__).resolve().parents[3] / "shared" / "data" / "train" / "asl-words.npz"
NEW_WORDS = ("can", "coffee", "muffin", "tea", "water")
TEACHER, STRANGER = "traduttore-c", "traduttore-d"


def train(samples: list[Sample], options: Options) -> Pack:
    with hushed():
        return fit(lambda needs: Dataset(needs, samples=samples), "new-words", options).pack


def report(title: str, pack: Pack, samples: list[Sample]) -> None:
    scores = score(read_all(pack, samples), pack_labels(pack))
    shares = (scores.top1, scores.given_rightly, scores.given_wrongly, scores.unknown_accepted)
    weakest = min(scores.by_label, key=lambda label: scores.by_label[label].top1, default="")
    weak = f"{weakest} {percent(scores.by_label[weakest].top1)}" if weakest else "-"
    click.echo(f"| {title} | {len(samples)} | {' | '.join(map(percent, shares))} | {weak} |")


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default=DATA, show_default=True)
@click.option("--recordings", default=5, show_default=True, help="Of each new word.")
@click.option("--seed", default=0, show_default=True)
def main(data: Path, recordings: int, seed: int) -> None:
    samples = [sample for sample in read_samples([data], Needs(hands=2, face=True)) if sample.has_hand]
    old_words = pack_labels(load_pack("asl-words"))
    known = [sample for sample in samples if sample.signer != STRANGER and sample.label not in NEW_WORDS]
    teacher = [sample for sample in samples if sample.signer == TEACHER and sample.label in NEW_WORDS]
    stranger = [sample for sample in samples if sample.signer == STRANGER]
    rng = np.random.default_rng(seed)
    takes = []
    for word in NEW_WORDS:
        own = [sample for sample in teacher if sample.label == word]
        start = rng.integers(len(own) - recordings + 1)
        takes += own[start : start + recordings]  # one after another, as in a real sitting

    with tempfile.TemporaryDirectory() as scratch:
        base = train(known, Options(seed=seed, folds=0, signs=old_words))
        write_pack(Path(scratch, "base"), base.manifest, base.files)
        extended = train(takes, Options(seed=seed, folds=0, base=load_pack(Path(scratch, "base"))))

    click.echo(
        "| | Clips | Top-1 | Given rightly | Given wrongly | Accepted | Weakest |\n" + "|---" * 7 + "|"
    )
    report("New words, the same signer", extended, [sample for sample in teacher if sample not in takes])
    report("New words, another signer", extended, [each for each in stranger if each.label in NEW_WORDS])
    old = [sample for sample in stranger if sample.label in old_words]
    report("Old words before", base, old)
    report("Old words after", extended, old)
    others = [sample for sample in stranger if sample.label not in (*old_words, *NEW_WORDS)]
    report("Other words before", base, others)
    report("Other words after", extended, others)


if __name__ == "__main__":
    main()

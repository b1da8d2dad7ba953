#!/usr/bin/env python3
"""Follows the recipe of asl-travel, and plays the signers whom it held out, beside the alphabets."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from ishara.dialogue.conversation import Conversation
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack, load_packs
from ishara.settings import Settings
from ishara_train.fit import Fitted
from ishara_train.hush import hushed
from ishara_train.measuring.evaluation import pack_labels, percent, read_all, score
from ishara_train.measuring.sentences import join, sentences
from ishara_train.measuring.streams import play
from ishara_train.recipe import follow, load_recipe
from ishara_train.sample import Sample, at_most

RECIPE = Path(__file__).parents[1] / "recipes" / "asl-travel.toml"


def report(fitted: Fitted) -> None:
    ((trained, held),) = fitted.validation.rounds
    pack = Pack(replace(trained.manifest, spotting=fitted.pack.manifest.spotting), trained.files)
    packs = [*load_packs(["asl", "asl-digits"]), pack]
    fluent = [sample for sample in held if (sample.signer or "").startswith("wlasl")]
    known = [sample for sample in fluent if sample.label != NONE]
    unknown = at_most(400, [sample for sample in fluent if len(sample.other) > 1])

    def spoken(samples: Sequence[Sample]) -> list[list[str]]:
        return [
            [word.text for word in play(Conversation(packs, Settings()), each.observations).words]
            for each in samples
        ]

    cut = score(read_all(pack, [*known, *unknown]), pack_labels(pack))
    shares = (cut.top1, cut.given_rightly, cut.given_wrongly, cut.non_signs_accepted)
    click.echo(f"{len(known)} clips. Top-1, rightly, wrongly, unknown: {[*map(percent, shares)]}")
    said = spoken(known)
    rightly = np.mean([words == [each.label] for words, each in zip(said, known, strict=True)])
    streamed = (rightly, np.mean([*map(bool, said)]) - rightly, np.mean([*map(bool, spoken(unknown))]))
    click.echo(f"In a stream, rightly, wrongly, unknown: {[percent(float(share)) for share in streamed]}")
    rows = [row for seed in range(3) for row in sentences(known, seed=seed)]
    pairs = zip(spoken([join(row) for row in rows]), rows, strict=True)
    errors = sum(Levenshtein.distance(words, [clip.label for clip in row]) for words, row in pairs)
    click.echo(f"Word error on {len(rows)} rows of three signs: {percent(errors / 3 / len(rows))}")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    with hushed():
        fitted, _ = follow(replace(load_recipe(RECIPE), check=()), "asl-travel", data)
    report(fitted)


if __name__ == "__main__":
    main()

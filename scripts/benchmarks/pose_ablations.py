#!/usr/bin/env python3
"""What each part of the pose training is worth, on ASL sources held out whole. Reads only train/."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path

import click
import msgspec
import numpy as np

from ishara.core.observation import Needs
from ishara.packs.manifest import NONE
from ishara_train.architectures.pose import PoseArchitecture
from ishara_train.hush import hushed
from ishara_train.languages import describe
from ishara_train.measuring.evaluation import Answer, read_all, score
from ishara_train.recipe import load_recipe, read_recipe_data
from ishara_train.sample import Sample
from ishara_train.tasks.still.augmentation import Variation
from ishara_train.tasks.still.calibration import calibrate
from ishara_train.tasks.still.lessons import Syllabus
from ishara_train.training import Trainer

ROOT = Path(__file__).resolve().parents[2]
FOLDS = (("cortic", "traduttore"), ("lee",), ("darshan", "massey"), ("boris", "ankara"))
UNVARIED = Variation(**{each.name: 0.0 for each in fields(Variation)})


@dataclass(frozen=True)
class Trial:
    architecture: PoseArchitecture
    change: Callable[[Sample], Sample] = lambda sample: sample
    real_none: bool = True


def taught(**changes: object) -> PoseArchitecture:
    return PoseArchitecture(syllabus=replace(Syllabus(), **changes))  # type: ignore[arg-type]


TRIALS = {
    "default": Trial(taught()),
    "no-variation": Trial(taught(variation=UNVARIED, sloppy_share=0)),
    "no-sloppy": Trial(taught(sloppy_share=0)),
    "no-tracker-variants": Trial(taught(), lambda sample: replace(sample, variants=())),
    "no-balancing": Trial(taught(), lambda sample: replace(sample, signer=None)),
    "no-depth": Trial(taught(), lambda sample: replace(sample, has_depth=False)),
    "ann": Trial(PoseArchitecture("ann")),
    "no-familiarity": Trial(PoseArchitecture(familiarity=False)),
    "no-invented": Trial(taught(invented_share=0), real_none=False),
    "no-real-none": Trial(taught(), real_none=False),
    "softmax-only": Trial(
        replace(taught(sloppy_share=0, invented_share=0), familiarity=False), real_none=False
    ),
}


def source(sample: Sample) -> str:
    return str(sample.signer).split("-")[0]


def hold_out(trial: Trial, samples: list[Sample], seed: int) -> tuple[list[Answer], list[Answer]]:
    """Outcomes for the samples as they are, and for their photos made small and noisy."""
    trainer = Trainer("ablation", trial.architecture, describe(sorted({s.label for s in samples})), seed)
    sharp, blurred = [], []
    for fold in FOLDS:
        kept = [s for s in samples if source(s) not in fold and (trial.real_none or s.label != NONE)]
        held = [s for s in samples if source(s) in fold]
        pack = trainer.train([trial.change(sample) for sample in kept]).pack
        sharp += read_all(pack, held)
        blurred += read_all(pack, [replace(s, observations=s.variants[:1]) for s in held if s.variants])
    return sharp, blurred


def figures(sharp: list[Answer], blurred: list[Answer]) -> list[float]:
    """Means over the sources of letters, so that the largest does not decide."""
    letters = {outcome.sample.label for outcome in sharp} - {NONE}
    signs = [(o.reading, o.sample.label) for o in sharp if o.reading and o.sample.label != NONE]
    calibration = calibrate([reading for reading, _ in signs], [label for _, label in signs])
    sharp = [Answer(o.sample, calibration.apply(o.reading)) for o in sharp if o.reading]

    def mean(outcomes: list[Answer], figure: str, sources: set[str]) -> float:
        parts = [score([o for o in outcomes if source(o.sample) == name], letters) for name in sources]
        return float(np.mean([getattr(part, figure) for part in parts if part.samples]))

    alphabets = {name for fold in FOLDS for name in fold} - {"ankara"}
    return [
        mean(sharp, "top1", alphabets),
        mean(blurred, "top1", alphabets),
        mean(sharp, "given_rightly", alphabets),
        mean(sharp, "given_wrongly", alphabets),
        mean(sharp, "non_signs_accepted", {"ankara"}),
        mean(sharp, "non_signs_accepted", {"darshan"}),
    ]


@click.command(help=__doc__)
@click.argument("trials", nargs=-1, type=click.Choice(list(TRIALS)))
@click.option("--data", type=click.Path(exists=True, path_type=Path), default=ROOT.parent / "shared/data")
@click.option("--seed", default=0)
def main(trials: tuple[str, ...], data: Path, seed: int) -> None:
    # The forms are made from several sources' hands, so they cannot be held out with one.
    recipe = msgspec.structs.replace(load_recipe(ROOT / "scripts/recipes/asl.toml"), forms=())
    samples = [sample for sample in read_recipe_data(recipe, data, Needs()).samples if sample.has_hand]
    click.echo("| Trial | Top-1 | Blurred | Rightly | Wrongly | Digits accepted | Non-signs accepted |")
    for name in trials or TRIALS:
        with hushed():
            row = figures(*hold_out(TRIALS[name], samples, seed))
        click.echo(f"| `{name}` | " + " | ".join(f"{100 * figure:.1f}" for figure in row) + " |")


if __name__ == "__main__":
    main()

"""Architectures and baselines on the same splits."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import msgspec
from sklearn.metrics import f1_score

from ishara.core.errors import IsharaError
from ishara.core.observation import Needs
from ishara.packs.manifest import NONE
from ishara_train import architectures
from ishara_train.console import say
from ishara_train.languages import describe
from ishara_train.measuring.baselines import BASELINES, make_baseline, raw_rows
from ishara_train.measuring.evaluation import Answer, read_all
from ishara_train.measuring.splits import choose_split, random_split
from ishara_train.movement import is_moving
from ishara_train.sample import Sample
from ishara_train.training import Trainer

Fold = tuple[list[Sample], list[Sample]]  # to train on, and held out
TIMED_ROWS = 20


class Result(msgspec.Struct, frozen=True, kw_only=True):
    model: str
    split: str
    depth: bool
    samples: int
    top1: float
    float_top1: float | None  # of a network before it is turned to int8
    macro_f1: float
    train_s: float  # CPU time for one fold, export included
    read_ms: float  # CPU time for one sample on its own, as a device would read it
    size_kb: int | None  # of the int8 nets


@dataclass(frozen=True)
class _Run:
    guesses: list[str]
    train_s: float
    read_s: float
    size_bytes: int | None = None
    float_guesses: Sequence[str] = ()


def signs_only(samples: Sequence[Sample]) -> list[Sample]:
    """The paper's methods have no rejection, so none of the models is taught or asked about non-signs."""
    return [sample for sample in samples if sample.is_usable and sample.label != NONE]


def choose_models(names: Sequence[str], samples: Sequence[Sample]) -> list[str]:
    if len({sample.label for sample in samples}) < 2:
        raise IsharaError("A comparison needs two or more signs, with a hand found: check the data's layout.")
    if names:
        return list(dict.fromkeys(names))
    if not any(sample.has_hand for sample in samples):
        return [architectures.PIXELS_DEFAULT]
    if is_moving(samples):
        return [architectures.MOVING_DEFAULT, "lstm"]
    return [architectures.STILL_DEFAULT, "bdsl47", *BASELINES]


def check_models(names: Sequence[str]) -> None:
    known = [*architectures.MODULES, *BASELINES]
    if strangers := [name for name in names if name not in known]:
        raise IsharaError(f"There is no model '{strangers[0]}': choose from {', '.join(known)}.")


def needs_of(model: str) -> Needs:
    return Needs() if model in BASELINES else architectures.load(model).needs


def check_samples(model: str, samples: Sequence[Sample]) -> None:
    needs = needs_of(model)
    for sample in samples:
        sample.check_serves(needs, f"The model '{model}'")


def make_folds(
    name: str, samples: Sequence[Sample], test: Sequence[Sample], seed: int, most: int | None
) -> list[Fold]:
    """A sign that a fold never trains on is not asked about."""
    if name == "test":
        folds = [(list(samples), list(test))]
    else:
        split = (
            choose_split(samples)
            if name == "signer"
            else random_split(samples, 10 if name == "10-fold" else 5, seed)
        )
        folds = [split.fold(samples, part) for part in range(1 if name == "random" else split.count)]
    usable = []
    for kept, held in folds:
        known = {sample.label for sample in kept}
        if len(known) > 1 and (asked := [sample for sample in held if sample.label in known]):
            usable.append((kept, asked))
    if not usable:
        raise IsharaError(
            f"The {name} split holds out no sample of a sign that it trains on: give more data."
        )
    return usable[:most]


def _run_baseline(name: str, fold: Fold, depth: bool, seed: int) -> _Run:
    kept, held = fold
    rows, asked = raw_rows(kept, depth), raw_rows(held, depth)
    start_s = time.process_time()
    try:
        model = make_baseline(name, seed).fit(rows, [sample.label for sample in kept])
        trained_s = time.process_time()
        for row in asked[:TIMED_ROWS]:
            model.predict(row[None])
    except ValueError as error:
        raise IsharaError(f"{name} cannot learn from this data ({error}): give more samples.") from error
    read_s = (time.process_time() - trained_s) / len(asked[:TIMED_ROWS])
    return _Run(model.predict(asked).tolist(), trained_s - start_s, read_s)


def _run_architecture(name: str, fold: Fold, depth: bool, seed: int) -> _Run:
    kept, held = fold
    trainer = Trainer(name, architectures.load(name), describe(sample.label for sample in kept), seed)
    start_s = time.process_time()
    model = trainer.train(kept if depth else [replace(sample, has_depth=False) for sample in kept])
    trained_s = time.process_time()
    guesses = _guesses(read_all(model.pack, held))
    read_s = (time.process_time() - trained_s) / len(held)
    size_bytes = sum(len(model.pack.files[net.file]) for net in model.pack.manifest.nets)
    return _Run(
        guesses,
        trained_s - start_s,
        read_s,
        size_bytes,
        _guesses(read_all(model.pack, held, model.float_nets)),
    )


def _guesses(outcomes: Sequence[Answer]) -> list[str]:
    return [outcome.reading.label if outcome.reading else NONE for outcome in outcomes]


def _top1(truths: Sequence[str], guesses: Sequence[str]) -> float:
    return round(fmean(truth == guess for truth, guess in zip(truths, guesses, strict=True)), 4)


def compare(
    models: Sequence[str], splits: dict[str, list[Fold]], depths: Sequence[bool], seed: int
) -> Iterator[Result]:
    for model in models:
        run = _run_baseline if model in BASELINES else _run_architecture
        needs = needs_of(model)
        for split, folds in splits.items():
            truths = [sample.label for _, held in folds for sample in held]
            for depth in depths[:1] if needs.picture or needs.pooled else depths:
                say(f"{model}: {split} split, {'with' if depth else 'without'} depth")
                runs = [run(model, fold, depth, seed) for fold in folds]
                guesses = [guess for each in runs for guess in each.guesses]
                in_float = [guess for each in runs for guess in each.float_guesses]
                f1 = f1_score(truths, guesses, labels=sorted(set(truths)), average="macro", zero_division=0)
                yield Result(
                    model=model,
                    split=split,
                    depth=depth,
                    samples=len(truths),
                    top1=_top1(truths, guesses),
                    float_top1=_top1(truths, in_float) if in_float else None,
                    macro_f1=round(float(f1), 4),
                    train_s=round(fmean(each.train_s for each in runs), 2),
                    read_ms=round(1000 * fmean(each.read_s for each in runs), 3),
                    size_kb=None if runs[0].size_bytes is None else round(runs[0].size_bytes / 1000),
                )

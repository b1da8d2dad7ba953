"""A recipe says how one shipped pack is made and measured."""

from dataclasses import replace
from pathlib import Path

import msgspec

from ishara.core.errors import IsharaError
from ishara.core.observation import Needs
from ishara.packs.manifest import Score
from ishara.packs.terms import Terms
from ishara_train.datasets import VARIANTS, Dataset, read_clips, read_data
from ishara_train.datasets.labels import relabel, unify
from ishara_train.fit import Fitted, Options, fit
from ishara_train.measuring.checking import Conditions, check_pack
from ishara_train.report.card import Check
from ishara_train.tasks.still.forms import Form, add_forms


class Ingredient(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    relabel: dict[str, str] = {}  # "" leaves a label out; "*" stands for every label not named
    signer: str | None = None  # holds all its people out together


class CheckSet(Conditions, frozen=True, kw_only=True):
    title: str
    data: tuple[str, ...]
    scores_pack: bool = True  # False where it holds too few of the signs to stand for them all


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    data: tuple[str | Ingredient, ...]
    arch: str | None = None
    language: str | None = None
    seed: int = 0
    folds: int | None = None
    signs: tuple[str, ...] = ()
    effort: float = 1.0
    others: tuple[str, ...] = ()  # clips that the spelling net learns to pass over
    silent: tuple[str, ...] = ()  # only counted, to set the threshold for silence
    forms: tuple[Form, ...] = ()
    written: dict[str, str] = {}
    credit: tuple[str, ...] = ()
    terms: tuple[Terms, ...] = ()
    topics: dict[str, tuple[str, ...]] = {}  # where given, their labels are the signs
    notes: str = ""
    check: tuple[CheckSet, ...] = ()  # the first gives the pack's score


def load_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Recipe)
    except msgspec.DecodeError as error:
        raise IsharaError(f"The recipe {path} is wrong: {error}.") from error


def read_recipe_data(recipe: Recipe, data_folder: Path, needs: Needs) -> Dataset:
    whole = Dataset(needs)
    for source in (Ingredient(each) if isinstance(each, str) else each for each in recipe.data):
        part = read_data([data_folder / source.path], needs, variants=VARIANTS)
        labels = {sample.label for sample in part.samples}
        changes = {label: source.relabel.get(label, source.relabel.get("*", label)) for label in labels}
        samples = relabel(part.samples, changes)
        whole.samples += (
            [replace(each, signer=source.signer) for each in samples] if source.signer else samples
        )
        whole.terms += part.terms
        whole.notes += part.notes
    whole.samples = add_forms(unify(whole.samples), recipe.forms)
    return whole


def follow(recipe: Recipe, name: str, data_folder: Path) -> tuple[Fitted, list[Check]]:
    """The check sets are read only once the pack is finished, so they cannot shape it."""
    options = Options(
        arch=recipe.arch,
        seed=recipe.seed,
        folds=recipe.folds,
        language=recipe.language,
        signs=recipe.signs or [label for labels in recipe.topics.values() for label in labels],
        topics=recipe.topics,
        terms=recipe.terms,
        written=recipe.written,
        credit=recipe.credit,
        effort=recipe.effort,
        others=read_clips([data_folder / path for path in recipe.others]),
        silent=read_clips([data_folder / path for path in recipe.silent]),
    )
    fitted = fit(lambda needs: read_recipe_data(recipe, data_folder, needs), name, options)
    checks: list[Check] = []
    for check in recipe.check:
        paths = [data_folder / path for path in check.data]
        float_nets = None if checks else fitted.float_nets
        checked = check_pack(fitted.pack, paths, check, float_nets)
        if check.scores_pack and not checks and checked.scores.top1 is not None:
            score = Score(
                top1=checked.scores.top1,
                samples=checked.scores.with_hand,
                unseen_people=True,
                method=check.title,
            )
            manifest = msgspec.structs.replace(fitted.pack.manifest, score=score)
            fitted = replace(fitted, pack=replace(fitted.pack, manifest=manifest))
        checks.append(Check(check.title, checked.figures))
    return fitted, checks

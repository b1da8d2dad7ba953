#!/usr/bin/env python3
"""Rebuilds the shipped packs from their recipes in scripts/recipes."""

from pathlib import Path

import click
from msgspec.structs import replace

from ishara.core.errors import IsharaError
from ishara_train.cli.shared import print_figures
from ishara_train.hush import hushed
from ishara_train.measuring.evaluation import describe_scores
from ishara_train.pack_writer import CARD_FILE, check_destination, write_pack
from ishara_train.recipe import follow, load_recipe
from ishara_train.report.card import write_card
from ishara_train.report.page import write_report

ROOT = Path(__file__).resolve().parents[1]
RECIPES = {path.stem: path for path in sorted((ROOT / "scripts" / "recipes").glob("*.toml"))}
REPORTS = ROOT / "build" / "reports"
FOLDER = click.Path(file_okay=False, path_type=Path)


def rebuild(name: str, data_folder: Path, out: Path, folds: int | None) -> None:
    recipe = load_recipe(RECIPES[name])
    check_destination(out / name)
    with hushed():
        fitted, checks = follow(recipe if folds is None else replace(recipe, folds=folds), name, data_folder)
        card = write_card(fitted, checks, recipe.notes)
        write_pack(out / name, fitted.pack.manifest, {**fitted.pack.files, CARD_FILE: card})
        REPORTS.mkdir(parents=True, exist_ok=True)
        (REPORTS / f"{name}.html").write_bytes(write_report(fitted))
    click.echo(f"{name}: validation on {fitted.validation.split.method}")
    print_figures(describe_scores(fitted.scores))
    for check in checks:
        click.echo(f"{name}: {check.title}")
        print_figures(check.figures)
    click.echo(f"Wrote {out / name} and {REPORTS / name}.html")


@click.command(help=__doc__)
@click.argument("packs", nargs=-1, type=click.Choice(list(RECIPES)))
@click.option(
    "--data", "data_folder", type=FOLDER, default=ROOT.parent / "shared" / "data", show_default=True
)
@click.option("--out", type=FOLDER, default=ROOT / "models", help="The folder that holds the packs.")
@click.option("--folds", type=click.IntRange(0, 5), help="Rounds of validation, in place of the recipe's.")
def main(packs: tuple[str, ...], data_folder: Path, out: Path, folds: int | None) -> None:
    try:
        for name in packs or RECIPES:
            rebuild(name, data_folder, out, folds)
    except (IsharaError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()

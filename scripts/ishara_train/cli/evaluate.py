"""`ishara-train evaluate`."""

from pathlib import Path
from typing import Any

import click

from ishara.packs.pack import load_pack
from ishara.tools.cli.group import json_option, print_json
from ishara_train.cli.shared import data_argument, print_figures, signs_option
from ishara_train.hush import hushed


@click.command("evaluate", short_help="Score a pack through the device's own code.")
@click.argument("pack")
@data_argument
@signs_option("Look at these labels only.")
@click.option("--mirrored", is_flag=True, help="Score the mirror images, as if signed with the other hand.")
@click.option("--silent", is_flag=True, help="Videos: nobody signs in them, so count every word as false.")
@click.option("--speed", type=click.FloatRange(0.1, 10), default=1.0, help="Videos: play this much faster.")
@click.option("--frames-per-s", type=click.FloatRange(1, 240), help="Videos: thin them to this rate.")
@click.option("--config", metavar="FILE", help="Videos: use these settings' words, patterns and packs.")
@click.option(
    "--with", "--pack", "with_packs", multiple=True, metavar="PACK", help="Videos: run this pack as well."
)
@json_option
def command(
    pack: str, data: tuple[Path, ...], signs: tuple[str, ...], as_json: bool, **conditions: Any
) -> None:
    """Score PACK, a shipped name or a folder, on DATA. Use people whom it was not trained on.

    Videos are also played through the whole conversation; their folder's name is the text they should give.
    """
    loaded = load_pack(pack)
    with hushed():
        from ishara_train.measuring.checking import Conditions, check_pack

        checked = check_pack(loaded, data, Conditions(labels=signs, **conditions))
    if as_json:
        print_json({"pack": loaded.manifest.name, **checked.as_json()})
    else:
        click.echo(f"The pack {loaded.manifest.name}:")
        print_figures(checked.figures)

"""`ishara setup`"""

from pathlib import Path

import click

from ishara.tools.cli.group import json_option, print_json


@click.command("setup")
@click.option(
    "--dir",
    "root",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the networks here; set ISHARA_NETWORKS to the same folder to use them.",
)
@click.option(
    "--wheel",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take them from this mediapipe 0.10.21 wheel, with no network.",
)
@json_option
def command(root: Path | None, wheel: Path | None, as_json: bool) -> None:
    """Fetch the hand networks, quantize them and time them on this machine."""
    from ishara.vision.nets.download import fetch_networks
    from ishara.vision.nets.prepare import prepare_networks
    from ishara.vision.nets.store import networks_folder

    folder = networks_folder(root)
    for net, (file, float_ms, int8_ms) in prepare_networks(fetch_networks(wheel), folder).items():
        if as_json:
            print_json({"net": net, "file": str(folder / file), "float_ms": float_ms, "int8_ms": int8_ms})
        else:
            click.echo(f"{net}: float {float_ms:.1f} ms, int8 {int8_ms:.1f} ms; using {folder / file}")

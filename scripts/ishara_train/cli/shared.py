"""What the trainer's commands have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

data_argument = click.argument("data", nargs=-1, required=True, type=click.Path(path_type=Path))
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**31), default=0, help="The same seed and data give the same result."
)


def signs_option(help_text: str) -> Callable:
    def split(_context: click.Context, _parameter: click.Parameter, text: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, text.split(","))))

    return click.option("--signs", default="", metavar="A,B,...", callback=split, help=help_text)


def print_figures(figures: Sequence[tuple[str, str]]) -> None:
    width = max((len(name) for name, _ in figures), default=0)
    for name, value in figures:
        click.echo(f"  {name:<{width}}  {value}")

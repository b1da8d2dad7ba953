"""The `ishara-train` program."""

from typing import Any

import click

from ishara import __version__
from ishara.tools.cli.group import Program


class TrainerProgram(Program):
    """The program is installed on the Pi too, but its libraries are not."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f"The trainer needs {error.name}: install Ishara's extra with pip install '.[train]'."
            ) from error


main = click.version_option(__version__)(
    TrainerProgram(
        __name__, ("fit", "evaluate", "compare"), name="ishara-train", help="Make and measure Ishara's packs."
    )
)

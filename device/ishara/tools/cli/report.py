"""`ishara report`"""

from pathlib import Path

import click

from ishara.core.errors import IsharaError
from ishara.outputs.log.reader import LogReader
from ishara.tools.cli.group import json_option, print_json
from ishara.tools.fieldwork.folders import make_private_folder
from ishara.tools.fieldwork.page import write_page
from ishara.tools.fieldwork.sheets import write_events, write_tables
from ishara.tools.fieldwork.summary import cautions, findings
from ishara.tools.fieldwork.tally import Tally


@click.command("report", short_help="Sum up the logs of one terminal or many.")
@click.argument("folders", metavar="LOGDIR...", nargs=-1, required=True, type=Path)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Write report.html and CSV files here."
)
@json_option
def command(folders: tuple[Path, ...], out: Path | None, as_json: bool) -> None:
    """Sum up the logs in each LOGDIR and the folders below it. Copies of a log count once."""
    readers = [LogReader([folder]) for folder in folders] if len(folders) > 1 else []
    reader = LogReader(folders)
    for folder, own in zip(folders, readers or [reader], strict=True):
        if not own.files:
            raise IsharaError(f"No Ishara logs in {folder}: give the folder that holds the *.jsonl files.")
    tally = Tally(reader)
    if out:
        make_private_folder(out)
    tally.add(write_events(reader, out) if out else reader)
    report = tally.report()
    if out:
        write_tables(report, out)
        click.echo(f"Wrote {write_page(report, out)} and the CSV files beside it.", err=True)
    if as_json:
        print_json(report)
        return
    for line in [f"{heading:<15}{fact}" for heading, fact in findings(report)] + cautions(report):
        click.echo("".join(filter(str.isprintable, line)))

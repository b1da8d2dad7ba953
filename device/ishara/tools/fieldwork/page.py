"""A report as one HTML file that needs nothing else."""

from pathlib import Path

import jinja2

from ishara import __version__
from ishara.tools.fieldwork.plots import plots
from ishara.tools.fieldwork.report import Report
from ishara.tools.fieldwork.summary import cautions, findings
from ishara.tools.fieldwork.times import duration

PAGE_FILE = "report.html"


def write_page(report: Report, folder: Path) -> Path:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    page = templates.get_template("report.html.j2").render(
        report=report,
        findings=findings(report),
        cautions=cautions(report),
        plots=plots(report),
        duration=duration,
        version=__version__,
    )
    path = folder / PAGE_FILE
    path.write_text(page, encoding="utf-8")
    return path

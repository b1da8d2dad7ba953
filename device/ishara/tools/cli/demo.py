"""`ishara demo`"""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from ishara.core.commands import Command, PartState
from ishara.core.events import Event, Replied, Sign, Speech, Word
from ishara.drawing.signer import words_of
from ishara.outputs import Output
from ishara.outputs.log import open_log
from ishara.outputs.privacy import disclose
from ishara.outputs.screen import open_screen
from ishara.outputs.speech import open_speaker
from ishara.packs.pack import Pack, load_packs
from ishara.settings import Settings
from ishara.settings.loading import load_settings
from ishara.settings.log import LogSettings
from ishara.settings.speech import SpeechSettings
from ishara.tools.cli.group import config_option, json_option, packs_option, print_json
from ishara.tools.demo import KIOSK, play
from ishara.tools.demo.album import Album
from ishara.vision.nets.store import ensure_networks


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep screen pictures, speech as WAV and the log here.",
)
@config_option
@packs_option
@json_option
def command(
    text: tuple[str, ...], out: Path | None, config: Path | None, packs: tuple[str, ...], as_json: bool
) -> None:
    """Watch a drawn hand spell TEXT (HELLO if left out) through the whole pipeline."""
    spelled = " ".join(" ".join(text or ("HELLO",)).upper().split())
    words_of(spelled)
    settings = load_settings(config) if config else KIOSK
    loaded = load_packs(packs or settings.packs)
    ensure_networks()
    words = []
    with _outputs(loaded, out) as outputs:
        click.echo(f"A drawn hand spells {spelled}.", err=True)
        for event in play(spelled, loaded, settings, outputs, paced=sys.stderr.isatty()):
            _print_event(event, as_json)
            if isinstance(event, Word):
                words.append(event.text)
    if as_json:
        print_json({"event": "demo", "drawn": spelled, "text": " ".join(words)})
    else:
        click.echo(f"Recognised: {' '.join(words) or 'nothing'}")


def _print_event(event: Event, as_json: bool) -> None:
    if as_json:
        print_json(disclose(event, "predictions"))
    elif isinstance(event, Sign):
        click.echo(f"{event.began_s:5.1f} s  sign {event.label} ({event.confidence:.0%} sure)")
    elif isinstance(event, Word):
        click.echo(f"{event.time_s:5.1f} s  word {event.text}")
    elif isinstance(event, Speech | Replied):
        click.echo(
            f"{event.time_s:5.1f} s  {'says' if isinstance(event, Speech) else 'answers'} {event.text}"
        )


class _Problems(dict[str, str]):
    """The last problem that each part posted."""

    def post(self, command: Command) -> None:
        if isinstance(command, PartState) and command.problem:
            self[command.part] = command.problem


@contextlib.contextmanager
def _outputs(packs: Sequence[Pack], out: Path | None) -> Iterator[list[Output]]:
    """Speech is always saved, since only trying it tells whether there is a sound card."""
    album = Album(out) if out else None
    folder = out or Path(tempfile.mkdtemp(prefix="ishara-demo-"))
    saving = Settings(
        speech=SpeechSettings(kind="wav", folder=str(folder)), log=LogSettings().with_log_dir(folder)
    )
    problems, card_problems = _Problems(), _Problems()
    screen = open_screen(Settings(), problems.post, packs)
    speakers = [open_speaker(saving, problems.post), open_speaker(Settings(), card_problems.post)]
    log = open_log(saving, problems.post) if out else None
    outputs: list[Output] = [output for output in (log, screen, album, *speakers) if output]
    try:
        yield outputs
        for speaker in speakers:
            speaker.finish()
    finally:
        for output in outputs:
            output.close()
        if not out and not (card_problems and any(folder.iterdir())):
            shutil.rmtree(folder)
    for problem in problems.values():
        click.echo(problem, err=True)
    if card_problems and (saved := sorted(folder.glob("*.wav"))):
        click.echo(
            f"There is no sound card to speak through, so the speech is left in {saved[-1]}.", err=True
        )
    if out:
        click.echo(f"Screen pictures, speech and the log are in {out}.", err=True)

"""`ishara packs`"""

import sys
import textwrap

import click

from ishara.core.errors import IsharaError
from ishara.packs.manifest import Manifest
from ishara.packs.pack import Pack, load_pack, shipped_names
from ishara.tools.cli.group import json_option, print_json


def _language(manifest: Manifest) -> str:
    return manifest.language.prompts.sign_language or manifest.language.sign_language


def _as_json(pack: Pack) -> dict[str, object]:
    manifest = pack.manifest
    return {
        "name": manifest.name,
        "sign_language": manifest.language.sign_language,
        "language": manifest.language.code,
        "moving": manifest.spotting is not None,
        "signs": [sign.label for sign in manifest.signs],
        "score": manifest.score,
        "preview": manifest.is_preview,
        "terms": [each.text for each in manifest.terms],
        "noncommercial": manifest.is_noncommercial,
        "folder": str(pack.folder),
    }


def _in_words(pack: Pack) -> str:
    manifest, score = pack.manifest, pack.manifest.score
    measured = "not measured"
    if score:
        whom = "unseen people" if score.unseen_people else "people it may know, not on strangers"
        measured = f"{score.top1:.1%} top-1 on {whom} ({score.samples:,} samples)"
    kind = "moving" if manifest.spotting else "still"
    signs = f"{len(manifest.signs)} {kind} signs: " + (", " if manifest.spotting else " ").join(
        sign.label for sign in manifest.signs
    )
    title = click.style(manifest.name, bold=True) + (" (preview)" if manifest.is_preview else "")
    return "\n".join(
        [
            f"{title}: {_language(manifest)}",
            f"  {measured}",
            *(f"  Terms of use: {each.text}." for each in manifest.terms),
            textwrap.fill(signs, 100, initial_indent="  ", subsequent_indent="    "),
            f"  {pack.folder}",
        ]
    )


@click.command("packs", short_help="List packs with their language, signs and measured score.")
@click.argument("names", nargs=-1, metavar="[PACK]...")
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the shipped packs, or check and show those named. Each pack's CARD.md says more.

    A preview has not been shown to read 90% of strangers' signs rightly.
    """
    failed = False
    for name in names or shipped_names():
        try:
            pack = load_pack(name)
        except IsharaError as error:
            failed = True
            click.echo(f"Error: {error}", err=True)
            if as_json:
                print_json({"name": name, "error": str(error)})
        else:
            print_json(_as_json(pack)) if as_json else click.echo(_in_words(pack))
    sys.exit(int(failed))

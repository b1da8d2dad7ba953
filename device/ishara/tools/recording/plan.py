"""Which signs to record: those named, those of a list or a pack, or those of the last sitting."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ishara.core.errors import IsharaError
from ishara.packs import manifest
from ishara.packs.language import Language
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.tools.recording.takes import FORMAT, SUFFIX, Sitting, read_recording, recording_path

WORD_LISTS = Path(__file__).with_name("word_lists")
USUAL_TAKES = 10
MAX_SIGNS = 3000
MAX_NAME_CHARACTERS = 60
# Unless asked, the screen must picture no sign: the A being recorded need not be any pack's A.
BLANK_PACK = Pack(
    manifest.Manifest(
        format=manifest.FORMAT, name="", language=Language(sign_language=""), nets=(), signs=()
    ),
    {},
)


def shipped_lists() -> list[str]:
    return sorted(path.stem for path in WORD_LISTS.glob("*.txt"))


def read_list(name: str) -> list[str]:
    """One sign a line; `#` begins a comment."""
    path = WORD_LISTS / f"{name}.txt" if name in shipped_lists() else Path(name)
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise IsharaError(f"Cannot read {path}: save it as UTF-8 text, one sign a line.") from error
    except OSError as error:
        raise IsharaError(
            f"No list '{name}': give a text file or one of {', '.join(shipped_lists())}."
        ) from error
    return [line.partition("#")[0].strip(' \t;,"') for line in lines]


def _tidy(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if len(name) > MAX_NAME_CHARACTERS or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise IsharaError(
            f"{name[:20]!r} cannot be a name: use up to {MAX_NAME_CHARACTERS} plain characters."
        )
    return name


def _last_sitting(folder: Path, signer: str) -> Sitting | None:
    """The signer's own, or else anybody's, so that everyone records the same signs."""
    own = recording_path(folder, signer)
    paths = sorted(
        folder.glob(f"*{SUFFIX}"), key=lambda path: (path == own, path.stat().st_mtime), reverse=True
    )
    return next(filter(None, (read_recording(path).sitting for path in paths)), None)


def plan_sitting(
    folder: Path, signer: str, signs: Iterable[str], pack: Pack | None, moving: bool | None, takes: int | None
) -> Sitting:
    if not (signer := _tidy(signer)):
        raise IsharaError("--signer is empty: give a name or a code, such as p01.")
    last = _last_sitting(folder, signer)
    labels = list(filter(None, map(_tidy, signs)))
    if not labels and last:
        labels = list(last.signs)
    elif not labels and pack:
        labels = [sign.label for sign in pack.manifest.signs if not sign.stroke]
    if not 0 < len(labels) <= MAX_SIGNS:
        raise IsharaError(f"Say which signs to record, up to {MAX_SIGNS:,}: --signs A,B,C, --list or --pack.")
    # Typing "gate" where the last sitting had "Gate" must not begin that sign again.
    known = [
        NONE,
        *(sign.label for sign in (pack.manifest.signs if pack else ())),
        *(last.signs if last else ()),
    ]
    spelling = {label.casefold(): label for label in (*reversed(labels), *known)}
    if moving is None:
        moving = last.moving if last else bool(pack and pack.manifest.spotting)
    if (
        last
        and last.moving != moving
        and any(read_recording(path).takes for path in folder.glob(f"*{SUFFIX}"))
    ):
        kind = "moving" if last.moving else "still"
        raise IsharaError(f"{folder} holds {kind} signs, and a pack learns one kind: choose another folder.")
    return Sitting(
        format=FORMAT,
        signer=signer,
        signs=tuple(dict.fromkeys(spelling[label.casefold()] for label in labels)),
        moving=moving,
        takes_a_sign=takes or (last.takes_a_sign if last else 0) or USUAL_TAKES,
    )

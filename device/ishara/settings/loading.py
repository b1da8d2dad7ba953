"""From the settings file to a checked `Settings`."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from ishara.core.errors import IsharaError
from ishara.packs.pack import shipped_names
from ishara.settings import Settings
from ishara.settings.camera import names_a_camera
from ishara.settings.hints import find_mistakes
from ishara.settings.wiring import check_wiring

FORMAT = 2
MAX_BYTES = 1_000_000
# On the boot partition, which Windows and macOS can edit too.
INSTALLED_FILE = Path("/boot/firmware/ishara/settings.toml")
_PATH_KEY = re.compile(r".*(_file|_dir|folder)")


def load_settings(path: Path | None) -> Settings:
    return Settings() if path is None else parse_settings(read_settings_text(path), path)


def read_settings_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            stored = file.read(MAX_BYTES + 1)
        if len(stored) > MAX_BYTES:
            raise IsharaError(f"{path} is over {MAX_BYTES // 10**6} MB, so no settings file: check the path.")
        return stored.decode("utf-8-sig")
    except OSError as error:
        raise IsharaError(
            f"Cannot read the settings in {path} ({error.strerror}): check the path."
        ) from error
    except UnicodeDecodeError as error:
        raise IsharaError(f"{path} is not UTF-8 text: save it again as UTF-8.") from error


def parse_settings(text: str, path: Path) -> Settings:
    """Relative paths in `text` start from the folder of `path`."""
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise IsharaError(
            f'{path}: {error}. A line reads key = value, with text in "straight quotes".'
        ) from error
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise IsharaError(
            f"{path} has format {table['format']!r}, and this Ishara reads {FORMAT}: upgrade it."
        )
    table = migrated(table)
    if mistake := next(find_mistakes(table, Settings), None):
        raise IsharaError(f"{path}: {mistake}")
    try:
        msgspec.convert(table, Settings)  # so that the paths below are known to be text
        settings = msgspec.convert(_with_whole_paths(table, path.absolute().parent), Settings)
        check_wiring(settings)
    except (msgspec.ValidationError, ValueError) as error:
        problem, _, key = str(error).partition(" - at `$.")
        where = f"{key.rstrip('`')}: " if key else ""
        raise IsharaError(f"{path}: {where}{problem.replace(' | null', '')}.") from error
    return settings


def migrated(table: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had `hold_s`, which means nothing to a decoder that reads each signer at their own pace."""
    if table.get("format", 1) != 1:
        return table
    if isinstance(table.get("conversation"), dict):
        table["conversation"].pop("hold_s", None)
    return table | {"format": FORMAT}


def _with_whole_paths(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    def whole(name: str) -> str:
        return str(folder / Path(name).expanduser()) if name else name

    def resolve(key: str, value: Any) -> Any:
        if key == "packs":
            return [
                name if name in shipped_names() or not (folder / name).exists() else whole(name)
                for name in value
            ]
        if key == "answers":
            return [{inner: resolve(inner, each) for inner, each in answer.items()} for answer in value]
        if key == "piper_voices":
            return {voice: whole(model) for voice, model in value.items()}
        if isinstance(value, str) and (
            _PATH_KEY.fullmatch(key) or (key == "source" and not names_a_camera(value))
        ):
            return whole(value)
        return value

    sections = {
        field.name for field in msgspec.structs.fields(Settings) if isinstance(field.default, msgspec.Struct)
    }
    return {
        key: {inner: resolve(inner, each) for inner, each in value.items()}
        if key in sections
        else resolve(key, value)
        for key, value in table.items()
    }

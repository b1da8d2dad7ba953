"""The site's own words: a text file of stations, gates and airlines, one to a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ishara.core.errors import IsharaError
from ishara.decoder.script import fold
from ishara.decoder.wordlist import ListedWord
from ishara.packs.language import Language

MAX_FILE_BYTES = 2_000_000
MAX_NAME_CHARS = 120
ALIKE_ZIPF = 1.0  # the site's list gives no frequencies


def read_site_words(path: str | Path) -> tuple[str, ...]:
    """A spreadsheet's export is read too: each cell is a name. Lines that begin with # are comments."""
    try:
        with Path(path).open("rb") as file:
            stored = file.read(MAX_FILE_BYTES + 1)
        if len(stored) > MAX_FILE_BYTES:
            raise IsharaError(
                f"The site's word list {path} is over {MAX_FILE_BYTES // 10**6} MB: shorten it."
            )
        lines = stored.decode("utf-8-sig").splitlines()
    except OSError as error:
        raise IsharaError(f"Cannot read the site's word list {path} ({error.strerror}): check it.") from error
    except UnicodeDecodeError as error:
        raise IsharaError(f"The site's word list {path} is not UTF-8 text: save it as UTF-8.") from error
    names = []
    for number, line in enumerate(lines, 1):
        for cell in [] if line.lstrip().startswith("#") else re.split("[,;\t]", line):
            name = " ".join(cell.strip().strip('"').split())
            if len(name) > MAX_NAME_CHARS or "\0" in name:
                raise IsharaError(f"{path}, line {number}, is not a name: give one a line, in UTF-8.")
            names.append(name)
    return tuple(dict.fromkeys(filter(None, names)))


def site_entries(names: Iterable[str], language: Language) -> Iterator[ListedWord]:
    """Each name whole, and each of its words, because a signer may pause between them."""
    for name in names:
        parts = name.upper().split()
        yield ListedWord(fold(name, language), " ".join(parts), ALIKE_ZIPF)
        for part in parts if len(parts) > 1 else []:
            if len(key := fold(part, language)) > 1:
                yield ListedWord(key, part.strip("()[].:"), ALIKE_ZIPF)

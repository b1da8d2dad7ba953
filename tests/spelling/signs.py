"""From a written word to the signs that spell it."""

from collections.abc import Sequence

from ishara.core.errors import IsharaError
from ishara.decoder.script import fold
from ishara.packs.manifest import SignSpec
from ishara.packs.pack import Pack


def signs_for(word: str, packs: Sequence[Pack]) -> list[SignSpec]:
    language = packs[0].manifest.language
    signs = [sign for pack in packs for sign in pack.manifest.signs if sign.role in ("letter", "digit")]
    choices = sorted(
        ((fold(letter, language), rank, sign) for sign in signs for rank, letter in enumerate(sign.written)),
        key=lambda choice: (-len(choice[0]), choice[1]),
    )
    spelled, rest = [], fold(word, language)
    while rest:
        key, sign = next(
            ((key, sign) for key, _, sign in choices if key and rest.startswith(key)), ("", None)
        )
        if sign is None:
            names = ", ".join(pack.manifest.name for pack in packs)
            raise IsharaError(
                f"No sign for '{rest[0]}' in {names}: change the text, or add a pack that has it."
            )
        spelled.append(sign)
        rest = rest[len(key) :]
    return spelled

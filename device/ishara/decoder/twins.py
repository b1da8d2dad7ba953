"""Signs that share one hand shape, such as ASL's 2 and V. Only their context tells them apart."""

from collections.abc import Sequence

from ishara.packs.manifest import SignSpec
from ishara.packs.pack import Pack


def twin_signs(packs: Sequence[Pack]) -> dict[str, SignSpec]:
    """From a sign's label to its twin, where these packs hold both."""
    signs = {sign.written[0]: sign for pack in packs for sign in pack.manifest.signs if sign.written}
    twins: dict[str, SignSpec] = {}
    for pack in packs:
        for digit, letter in pack.manifest.language.twins:
            if digit in signs and letter in signs:
                twins |= {signs[digit].label: signs[letter], signs[letter].label: signs[digit]}
    return twins

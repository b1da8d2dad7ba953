"""The `[words]` table of the settings file."""

import difflib
from collections.abc import Collection

import msgspec

from ishara.core.errors import IsharaError
from ishara.settings.answers import Phrase
from ishara.settings.section import Section

CALL_STAFF = ("help",)


class WordSettings(Section, frozen=True, kw_only=True):
    phrases: dict[str, Phrase] = msgspec.field(default_factory=dict)  # by a sign's label
    call_staff: tuple[str, ...] = CALL_STAFF  # signs that offer to call staff

    def phrase(self, label: str, default: str) -> str:
        return next((text for sign, text in self.phrases.items() if _same(sign, label)), default)

    def calls_staff(self, label: str) -> bool:
        return any(_same(sign, label) for sign in self.call_staff)

    def check(self, labels: Collection[str]) -> None:
        """Refuses a sign that is not among the word packs' `labels`, since it would silently do nothing."""
        if not labels:  # `--pack` may leave a site's word pack out
            return
        named = {"phrases": self.phrases, "call_staff": set(self.call_staff) - set(CALL_STAFF)}
        for key, signs in named.items():
            for sign in signs:
                if not any(_same(sign, label) for label in labels):
                    nearest = difflib.get_close_matches(sign, labels, n=1, cutoff=0)[0]
                    raise IsharaError(
                        f"words.{key} names '{sign}', which no word pack in use knows: "
                        f"remove it, or did you mean '{nearest}'?"
                    )


def _same(sign: str, label: str) -> bool:
    return sign.casefold() == label.casefold()

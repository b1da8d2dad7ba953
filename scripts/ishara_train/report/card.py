"""`CARD.md`: what a pack knows, how that was measured, and whose data it learned from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ishara.packs.manifest import PREVIEW_BELOW
from ishara_train.fit import Fitted
from ishara_train.languages import wordlists
from ishara_train.report import templates


@dataclass(frozen=True)
class Check:
    """Figures from data that had no part in training or calibration."""

    title: str
    figures: Sequence[tuple[str, str]]


def _plain(text: object) -> str:
    """Labels are the user's text, and must not turn into markup."""
    return re.sub(r"([\\`*_<>\[\]|#])", r"\\\1", " ".join(str(text).split()))


templates.filters["plain"] = _plain


def write_card(fitted: Fitted, checks: Sequence[Check] = (), notes: str = "") -> bytes:
    word_credit = [wordlists.CREDIT] if fitted.pack.manifest.language.words_file else []
    return (
        templates.get_template("card.md.j2")
        .render(
            fitted=fitted,
            pack=fitted.pack.manifest,
            signers={sample.signer for sample in fitted.samples} - {None},
            size_kb=round(
                sum(len(fitted.pack.files[net.file]) for net in fitted.pack.manifest.all_nets) / 1000
            ),
            credit=[*fitted.pack.manifest.credit, *word_credit],
            preview_below=PREVIEW_BELOW,
            checks=checks,
            notes=notes.strip(),
        )
        .encode()
    )

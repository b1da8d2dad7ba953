"""The site's own replies, for when nobody is at the desk."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from ishara.core.commands import Reply
from ishara.decoder.hypothesis import Utterance
from ishara.inputs.cameras.files import read_photo
from ishara.settings.answers import AnswerSettings


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


def _picture(name: str) -> bytes:
    """Read once, so that a file that goes missing later costs no visitor their map."""
    return cv2.imencode(".png", read_photo(Path(name)).bgr)[1].tobytes() if name else b""


class Answers:
    def __init__(self, settings: Sequence[AnswerSettings]) -> None:
        pictures = {name: _picture(name) for name in {each.picture_file for each in settings}}
        self._answers = [
            (each, Reply(each.text, picture=pictures[each.picture_file], automatic=True)) for each in settings
        ]

    def to(self, words: Sequence[Utterance]) -> Reply | None:
        """Of the answers whose words were all signed, the one with the most. A tie goes to the first."""
        signed = _words(
            " ".join(word.text if word.spelled else f"{word.text} {word.label}" for word in words)
        )
        fitting = [
            (len(_words(phrase)), reply)
            for answer, reply in self._answers
            for phrase in answer.words
            if _words(phrase) <= signed
        ]
        return max(fitting, key=lambda found: found[0])[1] if fitting else None

    def after(self, question: Reply, yes: bool) -> Reply | None:
        texts = (each.if_yes if yes else each.if_no for each, reply in self._answers if reply == question)
        return Reply(text, automatic=True) if (text := next(texts, "")) else None

"""The pages of a large screen's chart: the alphabet, and then the word signs by topic."""

from functools import lru_cache
from itertools import groupby
from typing import get_args

from ishara.outputs.screen.content import written
from ishara.outputs.screen.panels import Chart, Panel, WordPage
from ishara.packs.manifest import Role, SignSpec
from ishara.packs.pack import Pack

WORDS_A_PAGE = 12
MAX_CHARTED_WORDS = 12  # more of them leave the alphabet's chart for pages of their own


@lru_cache(2)
def signs_of(packs: tuple[Pack, ...]) -> tuple[SignSpec, ...]:
    """In the alphabet's order, with digits and then words after it."""
    signs = (sign for pack in packs for sign in pack.manifest.signs)
    return tuple(sorted(signs, key=lambda sign: (get_args(Role).index(sign.role), written(sign))))


@lru_cache(2)
def chart_pages(packs: tuple[Pack, ...], title: str) -> tuple[Panel, ...]:
    words = [sign for pack in packs for sign in pack.manifest.signs if sign.role == "word"]
    if len(words) <= MAX_CHARTED_WORDS:
        return (Chart(signs_of(packs), title),)
    topics = list(dict.fromkeys(sign.topic for sign in words))
    pages = []
    for topic, signs in groupby(
        sorted(words, key=lambda sign: topics.index(sign.topic)), lambda sign: sign.topic
    ):
        texts = tuple(dict.fromkeys(map(written, signs)))
        heading = f"{title}: {topic}" if topic else title
        pages += [
            (heading, texts[start : start + WORDS_A_PAGE]) for start in range(0, len(texts), WORDS_A_PAGE)
        ]
    alphabet = tuple(sign for sign in signs_of(packs) if sign.role != "word")
    numbered = (WordPage(*page, f"{number}/{len(pages)}") for number, page in enumerate(pages, 1))
    return (*[Chart(alphabet, title)] * bool(alphabet), *numbered)

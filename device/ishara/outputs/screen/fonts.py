"""Which font draws which character. Pillow has no fallback, and would draw a box for a missing one."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from PIL import ImageFont, features

from ishara.core.errors import IsharaError
from ishara.packs.pack import Pack

LATIN = "NotoSans-Bold.ttf"
BUILT_IN = "Pillow's own font"  # keeps plain English working on a desktop that has no Noto
FALLBACKS = (
    LATIN,
    "DejaVuSans-Bold.ttf",
    "NotoSansSymbols-Bold.ttf",
    "NotoSansSymbols2-Regular.ttf",
    BUILT_IN,
)
FIRST_SHAPED = "\u0590"  # Hebrew, Arabic and the Indic scripts begin here
# On a one-bit display, bold strokes run together below these sizes: soonest in the dense Indic scripts.
BOLD_FROM_PX, DENSE_BOLD_FROM_PX = {LATIN: 12, "NotoSansArabic-Bold.ttf": 0}, 18
UNASSIGNED = "\U0010ffff"


@cache
def can_shape() -> bool:
    return bool(features.check_feature("raqm"))


@lru_cache(256)
def _find(name: str) -> str | None:
    """Pillow walks the system's font folders for a bare name, which is too slow to do for each size."""
    try:
        return name if name == BUILT_IN else str(ImageFont.truetype(name).path)
    except OSError:
        return None


@lru_cache(3)  # each size maps its font file anew, at half a megabyte
def load(name: str, size_px: int, crisp: bool = False) -> ImageFont.FreeTypeFont:
    regular = name.replace("-Bold", "-Regular")
    if crisp and size_px < BOLD_FROM_PX.get(name, DENSE_BOLD_FROM_PX) and _find(regular):
        name = regular
    font = (
        ImageFont.load_default(size_px)
        if name == BUILT_IN
        else ImageFont.truetype(_find(name) or name, size_px)
    )
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


@lru_cache(1)
def _unshaped(name: str) -> ImageFont.FreeTypeFont:
    """Shaping would give a lone vowel sign a dotted circle, and so hide that it is missing."""
    return load(name, 16).font_variant(layout_engine=ImageFont.Layout.BASIC)


@lru_cache(2048)
def has_glyph(name: str, char: str) -> bool:
    if _find(name) is None:
        return False
    return bytes(_unshaped(name).getmask(char)) != bytes(_unshaped(name).getmask(UNASSIGNED))


def is_invisible(char: str) -> bool:
    """Joiners, direction marks and variation selectors."""
    return unicodedata.category(char) == "Cf" or "\ufe00" <= char <= "\ufe0f"


def is_attached(char: str) -> bool:
    """A vowel sign, accent or joiner, which belongs with the letter before it."""
    return unicodedata.category(char) in ("Mn", "Mc", "Me", "Cf")


def needs_shaping(char: str) -> bool:
    return char >= FIRST_SHAPED and unicodedata.category(char) in ("Lo", "Mn", "Mc")


@lru_cache(2048)
def font_for(char: str, preferred: str) -> str | None:
    """None where no installed font can draw it rightly."""
    if needs_shaping(char) and not can_shape():
        return None
    script = unicodedata.name(char, "").replace("-", " ").partition(" ")[0].title()
    names = [preferred, f"NotoSans{script}-Bold.ttf"] if char >= FIRST_SHAPED else []
    if char.isalpha():
        names.insert(0, preferred)
    if char.isspace():
        return next(filter(_find, FALLBACKS))
    return next((name for name in (*names, *FALLBACKS) if has_glyph(name, char)), None)


def undrawable(text: str, preferred: str = LATIN) -> str:
    """The characters of `text` that the screen cannot draw, each once."""
    letters = (char for char in dict.fromkeys(text) if not is_invisible(char))
    return "".join(char for char in letters if font_for(char, preferred) is None)


def require_fonts(pack: Pack) -> set[str]:
    """The fonts that draw the pack's prompts and signs."""
    manifest, language = pack.manifest, pack.manifest.language
    written = (form for sign in manifest.signs for form in sign.written)
    text = "".join((*msgspec.structs.astuple(language.prompts), language.sign_language, *written))
    if not can_shape() and any(map(needs_shaping, text)):
        raise IsharaError(
            f"Pack '{manifest.name}' needs Pillow's raqm layout: run 'sudo apt install libfribidi0'."
        )
    if language.font != LATIN and _find(language.font) is None:
        raise IsharaError(
            f"Pack '{manifest.name}' needs the font {language.font}: "
            "install it ('sudo apt install fonts-noto-core' for the Noto fonts)."
        )
    if missing := undrawable(text, language.font):
        raise IsharaError(
            f"No font draws '{missing[:8]}' of pack '{manifest.name}': "
            "run 'sudo apt install fonts-noto-core', or name a font that does in its pack.toml."
        )
    return {Path(name).stem for char in set(text) if (name := font_for(char, language.font))}

"""Sign languages whose alphabets spell English."""

from ishara.packs.language import Language
from ishara.packs.manifest import SignSpec
from ishara.packs.prompts import Prompts
from ishara_train.languages.profile import Profile

_RUN_TOGETHER = {"iloveyou": "I love you", "thankyou": "thank you"}
_WORDS = {label: SignSpec(label=label, role="word", written=(text,)) for label, text in _RUN_TOGETHER.items()}

ASL = Profile(
    Language(
        sign_language="ASL",
        twins=(("0", "O"), ("1", "D"), ("2", "V"), ("6", "W"), ("9", "F")),
        prompts=Prompts(sign_language="American Sign Language"),
    ),
    word="[a-z]+",
    signs=_WORDS,
    companions=(
        SignSpec(label="J", written=("J",), shape="I", stroke="hook"),
        SignSpec(label="Z", written=("Z",), shape="D", stroke="zigzag"),
    ),
)

ISL = Profile(
    Language(sign_language="ISL", twins=(("2", "V"),), prompts=Prompts(sign_language="Indian Sign Language")),
    word="[a-z]+",
    signs=_WORDS,
    companions=(SignSpec(label="2", role="digit", written=("2",), shape="V"),),
)

# Labels alone cannot tell which sign language a user has recorded, so none is claimed.
OWN = Profile(Language(sign_language="Local signs"), word="[a-z]+", signs=_WORDS)

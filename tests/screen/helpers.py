import string
import time

from ishara.core.commands import PartState
from ishara.drawing.poses import ASL_STROKES, asl_pose
from ishara.packs.language import Language
from ishara.packs.manifest import FORMAT, Manifest, SignSpec
from ishara.packs.pack import Pack
from ishara.packs.prompts import Prompts

PATIENCE_S = 20


def make_pack(signs=(), **language):
    spoken = Language(**{"sign_language": "ASL", **language})
    return Pack(Manifest(format=FORMAT, name="test", language=spoken, nets=(), signs=tuple(signs)), {})


def letter(label):
    return SignSpec(
        label=label, written=(label,), pose=[asl_pose(label).tolist()], stroke=ASL_STROKES.get(label, "")
    )


ENGLISH = make_pack(map(letter, string.ascii_uppercase[8:11]))
BANGLA = make_pack(font="NotoSansBengali-Bold.ttf", voice="bn", prompts=Prompts(invitation="হাত তুলুন"))
ARABIC = make_pack(
    font="NotoSansArabic-Bold.ttf", voice="ar", direction="rtl", prompts=Prompts(invitation="ارفع يدك")
)


class Inbox(list):
    def problem(self, part):
        """The part's last problem; None if it works, and "" if it has not reported."""
        states = [state for state in self if isinstance(state, PartState) and state.part == part]
        return states[-1].problem if states else ""


def wait_until(condition, tick=lambda: None):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline_s, "timed out"
        tick()
        time.sleep(0.01)

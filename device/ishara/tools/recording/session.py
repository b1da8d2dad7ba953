"""One signer at the camera: which take is next, and keeping those that are done."""

import math
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from ishara.core.observation import Needs, Observation
from ishara.core.view import Skeleton, View
from ishara.hands.attention import Attention
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.tools.recording.guide import TakeGuide
from ishara.tools.recording.takes import Discard, Sitting, Take, append, make_take, read_recording


class Session:
    """It takes up where the file ends. `pack` gives the screen its words, and pictures of signs it has."""

    def __init__(self, path: Path, sitting: Sitting, pack: Pack, min_palm_share: float) -> None:
        self.path, self.sitting = path, sitting
        # Tracked as the pack will be when it runs; looking for a touching hand misleads one-handed signs.
        touching = not sitting.moving and any(net.hands > 1 for net in pack.manifest.nets)
        self.needs = Needs(hands=2, face=sitting.moving, touching=touching)
        self.view = View(pack)
        # A sign that is held for long must not count as lowered.
        self._attention = Attention(min_palm_share, idle_s=math.inf)
        self._takes = [
            take
            for take in (read_recording(path).takes.values() if path.exists() else ())
            if (take.signer.casefold(), take.moving) == (sitting.signer.casefold(), sitting.moving)
            and take.label in sitting.signs
        ]
        self._skipped: set[str] = set()
        self.counts = Counter[str]()
        self.label: str | None = None  # None when all is done
        append(path, sitting)
        self._advance()

    def _advance(self, afresh: bool = True) -> None:
        self.counts = Counter(take.label for take in self._takes)
        open_signs = (sign for sign in self.sitting.signs if sign not in self._skipped)
        label = next((sign for sign in open_signs if self.counts[sign] < self.sitting.takes_a_sign), None)
        self._guide = TakeGuide(
            moving=self.sitting.moving,
            new_sign=afresh or label != self.label,
            number=self.counts[label or ""],
            may_drift=label == NONE,
        )
        self.label = label

    def step(self, observation: Observation) -> Take | None:
        """A take that is returned is already on the card."""
        if self.label is None:
            return None
        hands = self._attention.step(observation)
        frames = self._guide.step(observation, hands)
        cue = self._guide.cue
        self.view = View(
            self.view.pack,
            status="hand_seen" if hands.raised else "idle",
            instruction=f"{self.counts[self.label] + 1}/{self.sitting.takes_a_sign} {cue.instruction}",
            target_label=self.label,
            held_progress=cue.progress,
            skeletons=tuple(Skeleton(hand.points[:, :2], hand in hands.raised) for hand in observation.hands),
            aspect=observation.width_px / observation.height_px,
        )
        if frames is None:
            return None
        take = make_take(self.sitting.signer, self.label, self.sitting.moving, frames)
        append(self.path, take)
        self._takes.append(take)
        self._advance(afresh=False)
        return take

    def redo_last(self) -> Take | None:
        last = self._takes[-1:]
        self._discard(last)
        return last[0] if last else None

    def redo_signs(self, labels: Collection[str]) -> None:
        self._discard([take for take in self._takes if take.label in labels])

    def _discard(self, takes: list[Take]) -> None:
        append(self.path, *(Discard(id=take.id) for take in takes))
        gone = {take.id for take in takes}
        self._takes = [take for take in self._takes if take.id not in gone]
        self._skipped -= {take.label for take in takes}
        self._advance()

    def skip(self) -> None:
        self._skipped.add(self.label or "")
        self._advance()

    def restart_take(self) -> None:
        self._advance()

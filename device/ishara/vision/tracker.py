"""Hands in a stream of frames."""

import itertools

from ishara.observation import Face, Frame, Needs, Observation
from ishara.vision.faces import FaceFinder
from ishara.vision.landmarks import LandmarkReader, Sighting
from ishara.vision.palms import PalmFinder
from ishara.vision.region import whole_frame
from ishara.vision.store import read_network


class Tracker:
    def __init__(self) -> None:
        self._palms = PalmFinder(read_network("palm"))
        self._landmarks = LandmarkReader(read_network("landmarks"))
        self._faces = FaceFinder(read_network("face"))
        self._hands: dict[int, Sighting] = {}
        self._identities = itertools.count()
        self._face: Face | None = None
        self._face_s = -1e9

    def track(self, frame: Frame, needs: Needs) -> Observation:
        bgr, hands = frame.bgr, {}
        for identity, last in self._hands.items():
            hand = self._landmarks.read(bgr, last.region, needs.pooled)
            if hand.presence > 0.5 and not any(map(hand.is_same_hand, hands.values())):
                hands[identity] = hand
        for palm in self._palms.find(bgr, whole_frame(bgr), 0.5) if len(hands) < 2 else ():
            if len(hands) < 2 and all(palm.hand.overlap(hand.region) < 0.5 for hand in hands.values()):
                hand = self._landmarks.read(bgr, palm.hand, needs.pooled)
                if hand.presence > 0.5 and not any(map(hand.is_same_hand, hands.values())):
                    hands[next(self._identities)] = hand
        self._hands = hands
        if needs.face and hands and frame.time_s - self._face_s > 0.5:
            self._face, self._face_s = self._faces.find(bgr), frame.time_s
        found = tuple(hand.as_hand(identity, bgr) for identity, hand in hands.items())
        return Observation(
            frame.time_s, bgr.shape[1], bgr.shape[0], found, self._face, bgr if needs.picture else None
        )

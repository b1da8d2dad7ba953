"""Hands in a stream of frames, running each network only when the picture gives a reason."""

import itertools
import math
from functools import cached_property

from ishara.core.observation import MAX_HANDS, Face, Frame, Needs, Observation
from ishara.vision.nets.faces import FaceFinder
from ishara.vision.nets.landmarks import LandmarkReader, Sighting
from ishara.vision.nets.palms import Palm, PalmFinder
from ishara.vision.nets.store import read_network
from ishara.vision.quality import PictureJudge
from ishara.vision.region import Region
from ishara.vision.touching import MIN_SECOND_HAND_SIZE, SECOND_HAND_APART, look_beside
from ishara.vision.tracking.search import MIN_PALM_SCORE, PalmSearch
from ishara.vision.tracking.track import Track, prominence

MIN_PRESENCE = 0.3  # a first look is badly framed; a hand that stays doubtful is soon dropped
SAME_HAND_WITHIN = 0.09  # of the region's side
JUST_LOST_S = 0.15  # every frame is searched for this long
REMEMBER_S = 0.6  # a hand found again within this time keeps its identity
REMEMBER_WITHIN = 2.5  # of its region's side
KNOWN_OVERLAP = 0.5
DISPLACE_AT = 1.4  # times the prominence of the weakest tracked hand
BESIDE_EVERY_S = 0.2
FACE_EVERY_S = 1.0
FACE_KEPT_S = 3.0  # a signing hand often hides the face
# How long a changing hand may go unread, against a hand that signs words. Letters differ by one finger.
PATIENCE_SPELLING, PATIENCE_HANGING = 0.25, 3.0


class Tracker:
    def __init__(self) -> None:
        self._landmarks = LandmarkReader(read_network("landmarks"))
        self._palms = PalmFinder(read_network("palm"))
        self.forget()

    def forget(self) -> None:
        """The next frame begins another stream."""
        self._identities = itertools.count()
        self._shape: tuple[int, ...] = ()
        self._time_s = -math.inf

    @cached_property
    def _faces(self) -> FaceFinder:
        return FaceFinder(read_network("face"))

    def track(self, frame: Frame, needs: Needs) -> Observation:
        """The most prominent hand comes first. A hand whose picture is unchanged is the same object again."""
        if frame.bgr.shape != self._shape or frame.time_s < self._time_s:
            self._start_afresh(frame)
        self._time_s = frame.time_s
        self._follow(frame, needs)
        self._look_for_more(frame, needs)
        if needs.touching:
            self._look_beside(frame, needs)
        self._tracks.sort(key=lambda track: -prominence(track.region))
        height_px, width_px = frame.bgr.shape[:2]
        return Observation(
            frame.time_s,
            width_px,
            height_px,
            tuple(track.hand for track in self._tracks),
            self._find_face(frame) if needs.face else None,
            frame.bgr if needs.picture else None,
            self._judge.judge(frame, self._tracks[0].sighting if self._tracks else None),
        )

    def _start_afresh(self, frame: Frame) -> None:
        self._shape = frame.bgr.shape
        self._search = PalmSearch(frame, self._palms)
        self._judge = PictureJudge()
        self._tracks: list[Track] = []
        self._lost: list[Track] = []
        self._face: Face | None = None
        self._face_sought_s = self._face_found_s = self._beside_sought_s = -math.inf

    def _follow(self, frame: Frame, needs: Needs) -> None:
        kept: list[Track] = []
        for track in sorted(self._tracks, key=lambda track: -track.sighting.presence):
            patience = (
                PATIENCE_HANGING if track.region.hangs else PATIENCE_SPELLING if needs.hands == 1 else 1.0
            )
            region = track.follow(frame, patience)
            seen = region is None or track.see(
                frame, self._landmarks.read(frame.bgr, region, needs.pooled), region
            )
            unique = not any(track.sighting.is_near(other.sighting, SAME_HAND_WITHIN) for other in kept)
            (kept if seen and unique else self._lost).append(track)
        self._tracks = kept
        self._lost = [track for track in self._lost if frame.time_s - track.time_s < REMEMBER_S]

    def _look_for_more(self, frame: Frame, needs: Needs) -> None:
        tracked = [track.region for track in self._tracks]
        all_found = len(tracked) == MAX_HANDS or sum(not region.hangs for region in tracked) >= needs.hands
        missed = (track for track in self._lost if needs.hands > 1 or not track.region.hangs)
        just_lost = any(frame.time_s - track.time_s < JUST_LOST_S for track in missed)
        for palm in self._search.palms(frame, tracked, all_found, just_lost):
            known = any(palm.hand.overlap(track.region) > KNOWN_OVERLAP for track in self._tracks)
            if not known and self._has_room_for(palm.hand):
                self._adopt(frame, self._landmarks.read(frame.bgr, palm.hand, needs.pooled), palm)

    def _look_beside(self, frame: Frame, needs: Needs) -> None:
        raised = [track for track in self._tracks if not track.region.hangs]
        if len(raised) != 1 or frame.time_s - self._beside_sought_s < BESIDE_EVERY_S:
            return
        self._beside_sought_s, first = frame.time_s, raised[0].sighting
        for palm in self._palms.find(*look_beside(frame.bgr, first), MIN_PALM_SCORE)[:2]:
            second = self._landmarks.read(frame.bgr, palm.hand, needs.pooled)
            large = second.region.side_px > MIN_SECOND_HAND_SIZE * first.region.side_px
            if large and not second.is_near(first, SECOND_HAND_APART) and self._adopt(frame, second, palm):
                return

    def _has_room_for(self, hand: Region) -> bool:
        return (
            sum(prominence(track.region) * DISPLACE_AT > prominence(hand) for track in self._tracks)
            < MAX_HANDS
        )

    def _adopt(self, frame: Frame, sighting: Sighting, palm: Palm) -> bool:
        known = any(sighting.is_near(track.sighting, SAME_HAND_WITHIN) for track in self._tracks)
        if sighting.presence < MIN_PRESENCE or known or not self._has_room_for(sighting.region):
            return False
        if len(self._tracks) == MAX_HANDS:
            self._tracks.remove(min(self._tracks, key=lambda track: prominence(track.region)))
        self._tracks.append(Track(self._identity_at(sighting.region), frame, sighting, palm.hand))
        return True

    def _identity_at(self, region: Region) -> int:
        nearest = min(self._lost, key=lambda track: track.region.distance_px(region), default=None)
        if nearest is None or nearest.region.distance_px(region) > REMEMBER_WITHIN * region.side_px:
            return next(self._identities)
        self._lost.remove(nearest)
        return nearest.identity

    def _find_face(self, frame: Frame) -> Face | None:
        if self._tracks and frame.time_s - self._face_sought_s >= FACE_EVERY_S:
            self._face_sought_s = frame.time_s
            if face := self._faces.find(frame.bgr):
                self._face, self._face_found_s = face, frame.time_s
        return self._face if frame.time_s - self._face_found_s < FACE_KEPT_S else None

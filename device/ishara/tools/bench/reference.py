"""MediaPipe's way of tracking, to compare with on a board, for which MediaPipe 0.10.21 has no wheel."""

from ishara.core.observation import Frame
from ishara.vision.nets.landmarks import LandmarkReader
from ishara.vision.nets.palms import PalmFinder
from ishara.vision.nets.store import read_network
from ishara.vision.region import Region, whole_frame

HANDS = 2
THRESHOLD = 0.5  # its default for palms, presence and overlap alike


class ReferenceTracker:
    """Float nets; every hand is read on every frame, and palms are sought while a hand is missing."""

    def __init__(self) -> None:
        self._palms = PalmFinder(read_network("palm", "float"))
        self._landmarks = LandmarkReader(read_network("landmarks", "float"))
        self._regions: list[Region] = []

    def track(self, frame: Frame) -> int:
        """The number of hands found."""
        regions = self._regions
        if len(regions) < HANDS:
            palms = self._palms.find(frame.bgr, whole_frame(frame.bgr), THRESHOLD)[:HANDS]
            regions += [
                palm.hand for palm in palms if all(palm.hand.overlap(old) < THRESHOLD for old in regions)
            ]
        sightings = [self._landmarks.read(frame.bgr, region) for region in regions[:HANDS]]
        self._regions = [sighting.region for sighting in sightings if sighting.presence > THRESHOLD]
        return len(self._regions)

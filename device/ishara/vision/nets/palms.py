"""Finding palms."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ishara.core.observation import Pixels
from ishara.vision.nets.anchors import anchor_centres_px, merge_boxes
from ishara.vision.nets.picture_net import PictureNet
from ishara.vision.region import Region, upright_turn_rad

BOXES, LOGITS = 0, 1
HAND_PER_PALM = 2.6


class Palm(NamedTuple):
    score: float
    hand: Region  # where the landmark net should look


class PalmFinder:
    def __init__(self, model: bytes) -> None:
        self._net = PictureNet(model)
        self.side_px = self._net.side_px
        self._anchors_px = anchor_centres_px(self.side_px, [(8, 2), (16, 6)])

    def find(self, bgr: Pixels, region: Region, min_score: float) -> list[Palm]:
        """The palms in the region, best first."""
        self._net.look(bgr, region, cv2.BORDER_CONSTANT)
        logits = self._net.output(LOGITS)[:, 0]
        hits = np.flatnonzero(logits > math.log(min_score / (1 - min_score)))
        palms = []
        for score, box in merge_boxes(self._net.output(BOXES, hits), logits[hits], self._anchors_px[hits]):
            centre, wrist, knuckle = region.place(box[[0, 2, 4]], self.side_px)
            side_px = float(box[1].max()) * region.side_px / self.side_px
            turn_rad = upright_turn_rad(wrist, knuckle)
            x_px = float(centre[0]) + side_px / 2 * math.sin(turn_rad)
            y_px = float(centre[1]) - side_px / 2 * math.cos(turn_rad)
            if side_px > 1:
                palms.append(Palm(score, Region(x_px, y_px, side_px * HAND_PER_PALM, turn_rad)))
        return palms

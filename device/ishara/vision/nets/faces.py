"""Finding the signer's face, which places a word sign on the body."""

import cv2
import numpy as np

from ishara.core.net import Net
from ishara.core.observation import Face, Pixels
from ishara.vision.nets.anchors import anchor_centres_px, merge_boxes
from ishara.vision.region import whole_frame

SIDE_PX = 192
MIN_LOGIT = 0.0  # a score of one half


class FaceFinder:
    def __init__(self, model: bytes) -> None:
        self._net = Net(model)
        self._anchors_px = anchor_centres_px(SIDE_PX, [(4, 1)])

    def find(self, bgr: Pixels) -> Face | None:
        """The largest face, which is the nearest."""
        region = whole_frame(bgr)
        rgb = cv2.cvtColor(region.crop(bgr, SIDE_PX, cv2.BORDER_CONSTANT), cv2.COLOR_BGR2RGB)
        rows, logits = self._net(rgb.astype(np.float32) / 127.5 - 1)
        hits = np.flatnonzero(logits[:, 0] > MIN_LOGIT)
        boxes = [box for _, box in merge_boxes(rows[hits], logits[hits, 0], self._anchors_px[hits])]
        if not boxes:
            return None
        points_px = region.place(max(boxes, key=lambda box: box[1, 0])[2:6], SIDE_PX)
        return Face(np.divide(points_px, bgr.shape[1::-1], dtype=np.float32))

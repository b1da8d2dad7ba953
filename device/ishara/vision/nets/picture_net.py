"""A network that looks at a region of a frame."""

import cv2
import numpy as np

from ishara.core.net import Net, dequantize
from ishara.core.observation import Floats, Pixels
from ishara.vision.region import Region

# The nets lean on the colour of skin, and find many more hands in a grey picture once it is tinted.
SKIN_TINT = np.array([0.62, 0.74, 1.0, 0.0])
MAX_GREY_SPREAD = 4  # between a pixel's colours


def _is_colourless(bgr: Pixels) -> bool:
    sample = bgr[:: bgr.shape[0] // 24 + 1, :: bgr.shape[1] // 24 + 1]
    return cv2.norm(sample[..., 0], sample[..., 2], cv2.NORM_INF) <= MAX_GREY_SPREAD


class PictureNet(Net):
    """For nets whose input runs from 0 to 1, which in int8 is the pixel less 128."""

    def __init__(self, model: bytes, threads: int = 1) -> None:
        super().__init__(model, threads)
        self.side_px = int(self.input["shape"][1])
        self._input_tensor = self.interpreter.tensor(self.input["index"])

    def look(self, bgr: Pixels, region: Region, border: int = cv2.BORDER_REPLICATE) -> None:
        crop = region.crop(bgr, self.side_px, border)
        if _is_colourless(bgr):
            crop = np.asarray(cv2.multiply(crop, SKIN_TINT), np.uint8)
        if self.input["dtype"] == np.int8:
            np.bitwise_xor(crop, 0x80, out=self._input_tensor()[0].view(np.uint8))
        else:
            np.multiply(crop, np.float32(1 / 255), out=self._input_tensor()[0])
        self.interpreter.invoke()

    def output(self, number: int, rows: np.ndarray | slice = slice(None)) -> Floats:
        details = self.outputs[number]
        return dequantize(self.interpreter.get_tensor(details["index"])[0][rows], details)

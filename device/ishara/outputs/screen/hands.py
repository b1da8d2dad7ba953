"""Pictures of signs and controls. They are mirrored, like the live hand, so that a visitor can copy them."""

import math
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from ishara.core.observation import FINGERS, MIDDLE_KNUCKLE, WRIST, Floats
from ishara.drawing.hand import SKIN, Sprite, render_hand
from ishara.drawing.poses import CONTROLS, with_guessed_depth
from ishara.drawing.strokes import STROKES
from ishara.outputs.screen.surface import COLOURS
from ishara.packs.manifest import SignSpec

FOREARM = 0.3
EDGE = 0.26  # palm lengths of flesh around the points; the arm fades out within it
ARM_REACH = 0.55
MAX_PALM_SHARE = 0.56  # of the picture's side, so that a fist is not drawn far larger than an open hand
MIN_DRAWN_PX = 80  # a smaller picture is drawn at a multiple of its size, then reduced
DEEPENING = 2.0  # the hand network flattens depth, so that folded fingers would sink into the palm
THUMB_LIFT = 0.12  # and a thumb that lies on them into the fingers
PICTURED_STROKE = 0.45  # of its real size
NO_PATH = np.empty((0, 2))
# There and back, beside the thumb. Shaking makes it undo even where a still thumb down is a sign.
SHAKE = np.array([(0.78, 0.98), (1.42, 0.98), (0.78, 0.98)])
MIRROR = np.array([-1, 1, 1], np.float32)


@lru_cache(12)
def control_picture(name: str, side_px: int, monochrome: bool) -> Image.Image:
    path = SHAKE if name == "undo" else NO_PATH
    return _picture(CONTROLS[name].points()[None], path, side_px, monochrome)


def sign_picture(sign: SignSpec, side_px: int, monochrome: bool) -> Image.Image:
    hands = np.array(sign.pose, np.float32) * (1, 1, DEEPENING)
    if not hands[..., 2].any():
        hands = np.array([with_guessed_depth(hand) for hand in hands])
        hands /= np.linalg.norm(hands[0, MIDDLE_KNUCKLE] - hands[0, WRIST])
    hands[:, FINGERS[0][2:], 2] -= THUMB_LIFT
    path = NO_PATH
    if stroke := STROKES.get(sign.stroke):
        path = np.array(stroke) * PICTURED_STROKE
        left, top = hands[0, :, :2].min(axis=0)
        path += (left - EDGE - path[:, 0].max(), top)  # beside the hand, so that it hides no finger
    return _picture(hands, path, side_px, monochrome)


def _picture(hands: Floats, path: np.ndarray, side_px: int, monochrome: bool) -> Image.Image:
    """With alpha; for a one-bit display, a mask whose gaps are the lines between the fingers."""
    zoom = -(-MIN_DRAWN_PX // side_px)
    drawn_px = side_px * zoom
    hands, path = hands * MIRROR, path * MIRROR[:2]
    extent = np.vstack([hands[..., :2].reshape(-1, 2), path])
    low, high = extent.min(axis=0) - EDGE, extent.max(axis=0) + EDGE
    palm_px = drawn_px * min(1 / (high - low).max(), MAX_PALM_SHARE)
    origin = drawn_px / 2 - (low + high) / 2 * palm_px
    picture = Image.new("RGBA", (drawn_px, drawn_px))
    for hand in hands[::-1]:
        sprite = render_hand(hand * palm_px, SKIN, FOREARM)
        layer = np.dstack(
            [sprite.bgr[..., ::-1], (sprite.alpha * _fade(sprite, hand, palm_px) * 255).astype(np.uint8)]
        )
        left, top = np.rint(origin + hand[WRIST, :2] * palm_px - sprite.wrist_px).astype(int).tolist()
        picture.alpha_composite(Image.fromarray(layer), (left, top))
    pixels = np.array(picture)
    if len(path):
        _draw_arrow(pixels, origin + path * palm_px, drawn_px // 32)
    if not monochrome:
        return Image.fromarray(pixels).reduce(zoom)
    light = cv2.resize(
        pixels[..., 0] * (pixels[..., 3] > 127), (side_px, side_px), interpolation=cv2.INTER_AREA
    )
    lit = (light > 90) & (light > cv2.blur(light, (3, 3)).astype(int) - 9)
    return Image.fromarray(lit.astype(np.uint8) * 255)


def _fade(sprite: Sprite, hand: Floats, palm_px: float) -> np.ndarray:
    """Only near the wrist, since bent fingers may reach behind it too."""
    height, width = sprite.alpha.shape
    x = (np.arange(width, dtype=np.float32) - float(sprite.wrist_px[0])) / float(palm_px)
    y = (np.arange(height, dtype=np.float32)[:, None] - float(sprite.wrist_px[1])) / float(palm_px)
    turn = math.atan2(*(hand[WRIST] - hand[MIDDLE_KNUCKLE])[1::-1])
    along, aside = x * math.cos(turn) + y * math.sin(turn), x * math.sin(turn) - y * math.cos(turn)
    return 1 - (along / EDGE).clip(0, 1) * (abs(aside) < ARM_REACH)


def _draw_arrow(pixels: np.ndarray, path_px: np.ndarray, thickness_px: int) -> None:
    """A path that ends where it began gets a head at both ends."""
    path = path_px @ (1, 1j)
    strokes = [path]
    for before, tip in [path[-2:], path[:2]][: 2 if path[0] == path[-1] else 1]:
        back = (before - tip) / abs(before - tip) * 3 * thickness_px
        strokes.append(np.array([tip + back * (1 + 0.7j), tip, tip + back * (1 - 0.7j)]))
    lines = [np.stack([line.real, line.imag], 1).round().astype(np.int32) for line in strokes]
    for colour, width_px in ((COLOURS["ground"], thickness_px * 2), (COLOURS["notice"], thickness_px)):
        cv2.polylines(pixels, lines, False, (*colour, 255), width_px, cv2.LINE_AA)

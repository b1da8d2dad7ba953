"""Made-up signers: drawn hand shapes carried along paths, in palm lengths from the face."""

from dataclasses import replace

import numpy as np

from ishara.core.observation import Face, Hand, Observation
from ishara.drawing.poses import ASL, THUMB_OUT

WIDTH_PX, HEIGHT_PX = 640, 480
FACE = np.array([[-0.38, -0.38], [0.38, -0.38], [0, 0], [0, 0.39]])
FLAT = replace(ASL["B"], thumb=THUMB_OUT)
I_LOVE_YOU = replace(ASL["L"], fingers=(*ASL["L"].fingers[:3], ASL["Y"].fingers[3]))
HANGING = replace(FLAT, turn_deg=(90, 0, 180)).points() + np.array([3, 8, 0])


def moving(shape, path):
    """A sign: from its progress, 0 to 1, to its hands."""
    points = shape.points()
    return lambda share: [points + np.array([*path(share), 0])]


def circle(share):
    return -1 + 0.5 * np.cos(4 * np.pi * share), 3.3 + 0.5 * np.sin(4 * np.pi * share)


def clap(share):
    right = replace(FLAT, turn_deg=(70, 0, 0)).points() + np.array([-2.5 + 2 * share, 3, 0])
    return [right, right * [-1, 1, 1] + [0, 1, 0]]


SIGNS = {
    "please": moving(replace(FLAT, turn_deg=(180, 0, 80)), circle),
    "sorry": moving(replace(ASL["A"], turn_deg=(180, 0, 80)), circle),
    "iloveyou": moving(I_LOVE_YOU, lambda share: (-3, 2 - 0.2 * share)),
    "rise": moving(ASL["D"], lambda share: (-2, 4 - 3 * share)),
    "fall": moving(ASL["D"], lambda share: (-2, 1 + 3 * share)),
    "clap": clap,
}


def perform(*parts, frames_per_s=30, palm_px=40, face_px=(320, 110), face=True, left=False, rest=False):
    """Each part is (a sign's name, seconds); with the name None the hands are down."""
    observations, start_s = [], 0.0
    scale, side = palm_px / np.array([WIDTH_PX, HEIGHT_PX, WIDTH_PX]), [-1 if left else 1, 1, 1]
    origin = np.array([face_px[0] / WIDTH_PX, face_px[1] / HEIGHT_PX, 0])
    seen = Face(FACE * scale[:2] + origin[:2]) if face else None
    for name, length_s in parts:
        for share in np.linspace(0, 1, round(length_s * frames_per_s) + 1):
            poses = (SIGNS[name](share) if name else []) + [HANGING] * rest
            hands = tuple(
                Hand(slot, (pose * side * scale + origin).astype(np.float32))
                for slot, pose in enumerate(poses)
            )
            observations.append(Observation(start_s + share * length_s, WIDTH_PX, HEIGHT_PX, hands, seen))
        start_s += length_s + 1 / frames_per_s
    return observations


def without_hands(observations, start_s, end_s):
    return [replace(each, hands=()) if start_s < each.time_s < end_s else each for each in observations]

"""Whether the camera is well aimed, judged from a hand held where a visitor would sign."""

from dataclasses import dataclass, replace

import numpy as np

from ishara.core.observation import Floats, Pixels, Trouble, palm_length_px

DARK, GLARING = 0.16, 0.85
SIZE_MARGIN = 1.5  # a child's hand, or a visitor a step further back, must still count
MAX_PALM_SHARE = 0.3  # a larger hand leaves the picture as it moves
EDGE_SHARE = 0.22
REMEDIES = {
    "dark": "Too dark: add light on the visitor",
    "backlit": "Backlit: turn the camera away from the window or lamp",
    "blurred": "Blurred: clean the lens, and check its focus",
    "flickering": "The light flickers: change the lamp, or the camera's exposure",
}
STEADY_S = 0.6


@dataclass(frozen=True, slots=True)
class Aim:
    palm_share: float | None  # of the picture's side
    light: float | None
    advice: str
    good: bool = False


def measure_light(bgr: Pixels) -> float:
    """Mean brightness, from 0 to 1."""
    return float(bgr[::8, ::8].mean()) / 255


def judge_light(light: float) -> str | None:
    if light < DARK:
        return "Too dark: add light, or uncover the lens"
    return "Too bright: shade the lens" if light > GLARING else None


def judge_aim(
    points: Floats | None, aspect: float, light: float | None, min_palm_share: float, trouble: Trouble = ""
) -> Aim:
    palm_share = None if points is None else palm_length_px(points[:, :2] * (aspect, 1)) / aspect**0.5
    if light is not None and (on_light := judge_light(light)):
        return Aim(palm_share, light, on_light)
    if trouble:
        return Aim(palm_share, light, REMEDIES[trouble])
    if points is None or palm_share is None:
        return Aim(None, light, "Raise a hand")
    x, y = np.mean(points[:, :2], axis=0)
    faults = (
        (palm_share < SIZE_MARGIN * min_palm_share, "Too far: bring the camera closer"),
        (palm_share > MAX_PALM_SHARE, "Too near: move the camera back"),
        (y < EDGE_SHARE, "Tilt the camera up"),
        (y > 1 - EDGE_SHARE, "Tilt the camera down"),
        (not EDGE_SHARE < x < 1 - EDGE_SHARE, "Turn the camera towards the hand"),
    )
    advice = next((advice for found, advice in faults if found), None)
    return Aim(palm_share, light, advice or "Well aimed", good=advice is None)


class SteadyAim:
    """Advice changes only once the new one has lasted, since advice that flickers cannot be read."""

    def __init__(self) -> None:
        self._shown: Aim | None = None
        self._pending, self._since_s = "", 0.0

    def of(self, aim: Aim, now_s: float) -> Aim:
        if aim.advice != self._pending:
            self._pending, self._since_s = aim.advice, now_s
        if self._shown is None or now_s - self._since_s >= STEADY_S:
            self._shown = aim
        return replace(aim, advice=self._shown.advice, good=self._shown.good)

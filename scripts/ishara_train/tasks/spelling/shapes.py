"""Hands as a turn of the palm and bones within it, the form in which one can be blended into another."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from ishara.core.observation import MIDDLE_KNUCKLE, Floats
from ishara_train.tasks.still.geometry import palm_axes, to_bones, transform

# The tracker flattens depth, so a hand that was turned as it comes would be a sheet of paper.
DEEPENING = np.array([1, 1, 1.5], np.float32)


@dataclass(frozen=True, eq=False)
class Shapes:
    bones: Floats  # (N, hands, 5 fingers, 4 bones, 3), in the palm's axes
    turns: Floats  # (N, hands, 4): quaternions from those to the camera's
    wrists: Floats  # (N, hands, 3), from the first; NaN for a hand that is not there

    def __len__(self) -> int:
        return len(self.bones)

    @classmethod
    def of(cls, points: Floats) -> "Shapes":
        """From (N, hands, 21, 3)."""
        count, hands, points = *points.shape[:2], points * DEEPENING
        bones = to_bones(np.where(np.isnan(points), points[:, :1], points).reshape(-1, 21, 3))
        axes = palm_axes(bones)
        axes[..., np.linalg.det(axes.T) < 0.5] = np.eye(3)[..., None]  # a palm with no width has no axes
        turns = Rotation.from_matrix(axes.transpose(2, 1, 0)).as_quat().astype(np.float32)
        local = transform(axes, bones).transpose(3, 1, 2, 0)
        wrists = points[:, :, 0] - points[:, :1, 0]
        return cls(local.reshape(count, hands, 5, 4, 3), turns.reshape(count, hands, 4), wrists)


def of_one_side(points: Floats) -> Floats:
    """Mirrors the hands in (N, 1, 21, 3) whose fingers curl as a left hand's do: a word keeps to one."""
    bones = to_bones(points[:, 0])
    curl = transform(palm_axes(bones), bones)[2, :, 1:3].sum(axis=(0, 1))
    left = curl * np.sign(np.median(curl)) < -0.5
    return np.where(left[:, None, None, None], points * np.array([-1, 1, 1], np.float32), points)


def facing_camera(points: Floats, shares: Floats) -> Floats:
    """Learners turn C, O and P sideways to show them; fluent signers keep the knuckles towards the reader."""
    points = points * DEEPENING
    across = points[:, 0, 5] - points[:, 0, 17]
    level = np.hypot(across[:, 0], across[:, 2]) > abs(across[:, 1])
    yaw_rad = np.arctan2(across[:, 2], across[:, 0])
    turns = np.outer(yaw_rad * shares * (level & (abs(yaw_rad) < 2.2)), [0, 1, 0])
    return (
        points
        @ Rotation.from_rotvec(turns).as_matrix().astype(np.float32).swapaxes(1, 2)[:, None]
        / DEEPENING
    )


def straightened(points: Floats) -> Floats:
    """Nearly upright. A letter that a stroke begins in must not lean, since leaning pictures the stroke."""
    x, y = points[:, 0, MIDDLE_KNUCKLE, :2].T
    turns = Rotation.from_rotvec(np.outer(-0.7 * np.arctan2(x, -y), [0, 0, 1]))
    return points @ turns.as_matrix().astype(np.float32).swapaxes(1, 2)[:, None]

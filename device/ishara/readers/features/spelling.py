"""The input of a spelling net: for each moment the pose, how the hand moves, and what the other one does."""

import numpy as np

from ishara.core.observation import KNUCKLES, TIPS, WRIST, Floats
from ishara.readers.features.pose import palm_size, pose_features, thumb_side

KIND = "spelling-1"

_JOINTS = np.eye(21, dtype=np.float32)
_CENTRE = _JOINTS[[WRIST, *KNUCKLES]].mean(axis=0, keepdims=True)
_MARKS = np.vstack([_CENTRE, _JOINTS[list(TIPS)] - _CENTRE])


def spelling_features(points: Floats, hands: int, depth: bool) -> Floats:
    """(moments - 1, features) from (moments, 2, 21, 3), with the signing hand first and NaN where absent.

    The same for either hand. All lie within ±2, and a moment with no hand is all zeros.
    """
    lead = points[:, 0] * np.array([1, 1, depth], np.float32)
    size = palm_size(lead)[:, None, None]
    unit = np.stack([np.copysign(np.float32(1), thumb_side(lead)), lead[:, 0, 0] * 0 + 1], 1)[:, None] / size
    own, other = _MARKS @ points[:, 0, :, :2], _CENTRE @ points[:, 1, :, :2]
    moves = (own[1:] - own[:-1]) * unit[1:]
    other_move = (other[1:] - other[:-1]) * unit[1:]
    speeds = np.hypot(*np.concatenate([moves, other_move], axis=1).T).T
    to_other = ((other - own[:, :1]) * unit)[1:, 0]
    motion = [
        moves.reshape(len(moves), -1) * 3,
        moves[:, 0],
        speeds * 4,
        np.log(size[1:, 0] / size[:-1, 0]) * 8,
        to_other / 3,
        2 / (1 + (to_other * to_other).sum(axis=1, keepdims=True) / 4),
        size[1:, 0] * 0 + 1,
    ]
    pose = pose_features(points[1:, :hands], depth)
    features = np.concatenate([pose, 2 * np.tanh(np.concatenate(motion, axis=1))], axis=1)
    features[np.isnan(features)] = 0
    return features

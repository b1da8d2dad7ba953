"""The pose net and MobileNetV2, voting together."""

from ishara_train.architectures import mobilenetv2, pose
from ishara_train.architectures.fused import Fused

ARCHITECTURE = Fused(((pose.ARCHITECTURE, 1.0), (mobilenetv2.ARCHITECTURE, 0.5)))

"""The pose net and MobileNetV2, voting together."""

from ishara_train.architectures import load
from ishara_train.architectures.fused import Fused

ARCHITECTURE = Fused(((load("pose"), 1.0), (load("mobilenetv2"), 0.5)))

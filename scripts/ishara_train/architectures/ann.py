"""BdSL47's four hidden Leaky ReLU layers, on Ishara's pose features and with its training."""

from ishara_train.architectures.pose import PoseArchitecture

ARCHITECTURE = PoseArchitecture("ann")

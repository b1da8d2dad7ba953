"""BdSL47's four hidden Leaky ReLU layers, on Ishara's pose features and with its training."""

from ishara_train.architectures.bdsl47 import hidden_layers
from ishara_train.architectures.pose import PoseArchitecture

ARCHITECTURE = PoseArchitecture(name="ann", hidden_layers=hidden_layers)

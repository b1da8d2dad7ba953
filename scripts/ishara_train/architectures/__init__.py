"""The architectures by name. Each is imported only when asked for, since it brings TensorFlow."""

import importlib

from ishara.errors import IsharaError
from ishara_train.architectures.base import Architecture

STILL_DEFAULT, MOVING_DEFAULT = "pose", "sequence"
# A name's module holds its `ARCHITECTURE`.
MODULES = {
    "pose": "pose",
    "bdsl47": "bdsl47",
    "sequence": "sequence",
    "lstm": "lstm",
    "mobilenetv2": "mobilenetv2",
    "cnn": "cnn",
    "binary-cnn": "binary_cnn",
}


def split_names(names: str) -> list[str]:
    """`pose+cnn` names two nets that one pack fuses."""
    parts = list(dict.fromkeys(names.lower().split("+")))
    for name in parts:
        if name not in MODULES:
            raise IsharaError(f"There is no architecture '{name}': choose from {', '.join(MODULES)}.")
    return parts


def load(name: str) -> Architecture:
    return importlib.import_module(f"{__name__}.{MODULES[name]}").ARCHITECTURE

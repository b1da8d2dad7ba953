"""The BdSL47 paper's six classic classifiers and its MANOVA test, on landmarks as the tracker gives them."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from statsmodels.multivariate.manova import MANOVA

from ishara.core.observation import Floats
from ishara.hands.attention import choose_hands
from ishara.packs.manifest import NetSpec
from ishara.readers.features import raw
from ishara_train.sample import Sample

# Where the paper gives no setting, the library's own stands.
BASELINES: dict[str, Callable[[int], Any]] = {
    "3-nn": lambda seed: KNeighborsClassifier(3),
    "rbf-svm": lambda seed: SVC(kernel="rbf"),
    "logistic-regression": lambda seed: LogisticRegression(max_iter=1000),
    "random-forest": lambda seed: RandomForestClassifier(47, random_state=seed),
    "histogram-boosting": lambda seed: HistGradientBoostingClassifier(random_state=seed),
    "lightgbm": lambda seed: LGBMClassifier(random_state=seed, n_jobs=1, verbose=-1),
}


def make_baseline(name: str, seed: int) -> Any:
    return make_pipeline(StandardScaler(), BASELINES[name](seed))


def raw_rows(samples: Sequence[Sample], depth: bool) -> Floats:
    spec = NetSpec(file="", input=raw.KIND, labels=(), depth=depth)
    frames = [sample.middle_frame for sample in samples]
    return np.array([raw.raw_input(frame, choose_hands(frame, 1), spec) for frame in frames])


class Statistic(msgspec.Struct, frozen=True):
    manova: str
    depth: bool
    value: float
    f: float
    p: float


def manova(samples: Sequence[Sample], depth: bool) -> list[Statistic]:
    """Whether the signs' mean landmarks differ. Empty where the samples are too few or too alike to tell."""
    rows = raw_rows(samples, depth).astype(np.float64)
    rows = StandardScaler().fit_transform(rows[:, rows.std(axis=0) > 1e-9])
    labels, numbers = np.unique([sample.label for sample in samples], return_inverse=True)
    if len(rows) <= rows.shape[1] + len(labels) + 2:
        return []
    design = np.eye(len(labels))[numbers]
    design[:, 0] = 1
    try:
        table = MANOVA(rows, design).mv_test([("sign", np.eye(len(labels))[1:])]).results["sign"]["stat"]
    except (np.linalg.LinAlgError, ValueError):
        return []
    return [
        Statistic(name, depth, float(row["Value"]), float(row["F Value"]), float(row["Pr > F"]))
        for name, row in table.iterrows()
    ]

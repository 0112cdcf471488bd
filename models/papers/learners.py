"""The classifiers of the papers, from scikit-learn, made safe for tiny training sets."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from models.arrays import Floats, Integers
from models.labelled import LabelledAnswer
from models.papers.method import class_of


def targets_of(train: Sequence[LabelledAnswer]) -> tuple[list[str], Integers]:
    """The classes that people gave, and each answer's by its number."""
    classes, targets = np.unique([class_of(answer) for answer in train], return_inverse=True)
    return classes.tolist(), targets


def fitted(model: Any, features: Floats, targets: Integers) -> Any:
    """The model after fitting or, where there is only one class, one that always gives it."""
    return (model if np.ptp(targets) else DummyClassifier()).fit(features, targets)


def chances_from(model: Any, features: Floats, classes: int) -> Floats:
    """A column for every class, including any that the model never met."""
    chances = np.zeros((len(features), classes))
    if len(features):
        chances[:, model.classes_] = model.predict_proba(features)
    return chances


def folds_of(targets: Integers, count: int) -> list[tuple[Integers, Integers]]:
    """Stratified training and held-out rows. A class may have fewer rows than there are folds."""
    shuffled = np.random.default_rng(0).permutation(len(targets))
    dealt = np.empty(len(targets), int)
    dealt[shuffled[np.argsort(targets[shuffled], kind="stable")]] = np.arange(len(targets)) % count
    return [
        (np.flatnonzero(dealt != fold), np.flatnonzero(dealt == fold))
        for fold in range(min(count, len(targets)) if len(targets) > 1 else 0)
    ]


def decision_tree() -> Any:
    """Near to the default tree of the task's baseline, C4.5: entropy, two to a leaf, pruned."""
    return DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=2, ccp_alpha=0.001, random_state=0
    )

"""Agreement on labels, from a confusion matrix whose rows are people's and columns the model's."""

from collections.abc import Collection

import numpy as np

from models.arrays import Floats, Integers


def confusion_matrix(human: Integers, model: Integers, labels: int) -> Integers:
    """Counts of each pair of label numbers."""
    return np.bincount(human * labels + model, minlength=labels**2).reshape(labels, labels)


def accuracy(confusion: Integers) -> float:
    return float(confusion.trace() / confusion.sum())


def f1_scores(confusion: Integers) -> Floats:
    """2 TP / (2 TP + FP + FN) for each label; NaN for one that neither side gave."""
    given = confusion.sum(axis=0) + confusion.sum(axis=1)
    return np.where(given > 0, 2 * confusion.diagonal() / np.maximum(1, given), np.nan)


def macro_f1(confusion: Integers, left_out: Collection[int] = ()) -> float:
    """The mean F1 of the labels that either side gave. Confusion with `left_out` still counts."""
    scores = np.delete(f1_scores(confusion), list(left_out))
    scores = scores[~np.isnan(scores)]
    return float(scores.mean()) if len(scores) else np.nan


def weighted_f1(confusion: Integers) -> float:
    """The mean F1, each label weighted by how often people gave it."""
    return float(np.nansum(f1_scores(confusion) * confusion.sum(axis=1)) / confusion.sum())


def cohens_kappa(confusion: Integers) -> float:
    """(observed - chance agreement) / (1 - chance agreement)."""
    chance = confusion.sum(axis=0) @ confusion.sum(axis=1) / confusion.sum() ** 2
    return float((accuracy(confusion) - chance) / (1 - chance)) if chance < 1 else np.nan

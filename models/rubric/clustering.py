"""Affinity propagation over distinct answers, and a cheap way to place those it has no time for."""

import warnings
from collections.abc import Collection, Sequence

import numpy as np

from models.arrays import Floats, Integers

DAMPINGS = (0.6, 0.9)
MAX_ITERATIONS = 200
PLACED_AT_ONCE = 5000

# `cluster` deals with both of its warnings, and `catch_warnings` is not safe among threads.
warnings.filterwarnings("ignore", module=r"sklearn\.cluster\._affinity_propagation")


def cluster(similarity: Floats, copies: Sequence[int]) -> Integers:
    """A cluster number for each distinct answer, of which students gave `copies`.

    Identical points make the algorithm oscillate, so they come merged and weighted. If it still
    does not converge, no answer is claimed to stand for another.
    """
    from sklearn.cluster import affinity_propagation

    alone = np.arange(len(copies))
    if len(copies) == 1:
        return alone
    cost = np.round(similarity, 6) - 1
    np.fill_diagonal(cost, 0)
    weighted = cost * np.array(copies)[:, None]
    for damping in DAMPINGS:
        labels: Integers
        _, labels, iterations = affinity_propagation(
            weighted, preference=np.median(cost), damping=damping, max_iter=MAX_ITERATIONS,
            random_state=0, return_n_iter=True,
        )  # fmt: skip
        if iterations < MAX_ITERATIONS and labels.min() >= 0:
            return labels
    return alone


def nearest(bags: Sequence[Collection[str]], among: Sequence[Collection[str]]) -> Integers:
    """For each bag, the one `among` with the best Dice coefficient, or -1 if none shares a stem."""
    from sklearn.feature_extraction.text import CountVectorizer

    found = np.full(len(bags), -1)
    if not any(among):
        return found
    vectorizer = CountVectorizer(analyzer=list)
    targets = vectorizer.fit_transform(among).T.tocsr()
    target_sizes = np.array([len(bag) for bag in among])
    for start in range(0, len(bags), PLACED_AT_ONCE):
        part = bags[start : start + PLACED_AT_ONCE]
        shared = (vectorizer.transform(part) @ targets).toarray()
        dice = shared / np.maximum(1, np.array([len(bag) for bag in part])[:, None] + target_sizes)
        found[start : start + len(part)] = np.where(shared.any(axis=1), dice.argmax(axis=1), -1)
    return found

"""Galhardi et al. 2018, "Exploring Distinct Features for Automatic Short Answer Grading"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from models.arrays import Floats, Integers
from models.labelled import LabelledAnswer
from models.papers.learners import chances_from, fitted, folds_of, targets_of
from models.papers.method import Item, Verdict, rows_by_question, verdicts
from models.papers.stacked_features import StackedFeatures
from models.text.words import words_of

Selection = Literal["median", "mean", "none"]

TOP_NGRAMS = 250
"""Of words, and again of characters."""
GENERAL_FOLDS = 10
NGRAM_FOLDS = 5
SEEN_BOOST, UNSEEN_BOOST = 0.35, 0.6
"""Chances are divided by the class's share to such a power, which trades accuracy for macro-F1."""


def ngram_features(known: Sequence[str], unknown: Sequence[str]) -> tuple[Floats, Floats]:
    """Section 4.4: which of the known answers' commonest n-grams each answer holds."""
    vectorizers = (
        CountVectorizer(tokenizer=words_of, token_pattern=None, ngram_range=(1, 3)),
        CountVectorizer(analyzer="char", ngram_range=(5, 7)),
    )
    texts = [*known, *unknown]
    blocks = [np.zeros((len(texts), 0))]
    for vectorizer in vectorizers:
        if any(map(vectorizer.build_analyzer(), known)):
            vectorizer.set_params(max_features=TOP_NGRAMS).fit(known)
            blocks.append(vectorizer.transform(texts).toarray() > 0)
    features = np.hstack(blocks) if len(blocks) > 1 else np.zeros((len(texts), 1))
    return features[: len(known)], features[len(known) :]


def important_columns(importances: Floats, selection: Selection) -> Integers:
    """The features whose importance reaches the threshold."""
    thresholds = {"median": np.median(importances), "mean": importances.mean(), "none": 0.0}
    return np.flatnonzero(importances >= thresholds[selection] - 1e-12)


def _forest(trees: int = 100, out_of_bag: bool = False) -> Any:
    return RandomForestClassifier(trees, min_samples_leaf=3, oob_score=out_of_bag, random_state=0)


def _boosting() -> Any:
    return HistGradientBoostingClassifier(
        learning_rate=0.15, max_iter=40, max_leaf_nodes=12, max_bins=32, l2_regularization=5,
        early_stopping=False, random_state=0,
    )  # fmt: skip


def _held_out(model: Any, features: Floats, targets: Integers, classes: int, folds: int) -> Floats:
    """Each row's chances, from a model that did not see it."""
    chances = np.full((len(targets), classes), 1 / classes)
    for kept, held in folds_of(targets, folds):
        trained = fitted(model, features[kept], targets[kept])
        chances[held] = chances_from(trained, features[held], classes)
    return chances


@dataclass(frozen=True)
class Stacked:
    """A forest and boosted trees across questions, stacked with each question's own n-grams."""

    features: StackedFeatures
    selection: Selection = "median"

    def __call__(self, train: Sequence[LabelledAnswer], test: Sequence[Item]) -> list[Verdict]:
        classes, targets = targets_of(train)
        graded = rows_by_question(train)
        seen = np.array([item.question.question_id in graded for item in test])
        own, test_own = self.features.own(train), self.features.own(test)
        chances = np.zeros((len(test), len(classes)))
        if not seen.all():
            chances[~seen] = self.general(own, targets, test_own[~seen])
        if seen.any():
            items = [item for item, is_seen in zip(test, seen, strict=True) if is_seen]
            known = np.hstack([own, self.features.against_peers(train, train)])
            unknown = np.hstack([test_own[seen], self.features.against_peers(items, train)])
            chances[seen] = self._stack(train, known, targets, items, unknown)
        boosts = np.where(seen, SEEN_BOOST, UNSEEN_BOOST)[:, None]
        return verdicts(test, classes, chances / np.bincount(targets) ** boosts)

    def general(self, known: Floats, targets: Integers, unknown: Floats) -> Floats:
        """The mean chances of a forest and of boosted trees, on the important features."""
        known, unknown = self._select(known, targets, unknown)
        models = [fitted(model, known, targets) for model in (_forest(), _boosting())]
        chances: Floats = np.mean([chances_from(m, unknown, targets.max() + 1) for m in models], 0)
        return chances

    def _select(self, known: Floats, targets: Integers, unknown: Floats) -> tuple[Floats, Floats]:
        importances = _forest(trees=40).fit(known, targets).feature_importances_
        columns = important_columns(importances, self.selection)
        return known[:, columns], unknown[:, columns]

    def _stack(
        self, train: Sequence[LabelledAnswer], known: Floats, targets: Integers,
        test: Sequence[Item], unknown: Floats,
    ) -> Floats:  # fmt: skip
        classes = targets.max() + 1
        known, unknown = self._select(known, targets, unknown)
        # A forest's out-of-bag votes are held-out chances at the price of one fit.
        forest = _forest(out_of_bag=len(train) > 1).fit(known, targets)
        ngrams, test_ngrams = self._by_ngrams(train, targets, test)
        held_out = [
            getattr(forest, "oob_decision_function_", np.ones((1, 1))),
            _held_out(_boosting(), known, targets, classes, GENERAL_FOLDS),
            ngrams,
        ]
        predicted = [
            chances_from(forest, unknown, classes),
            chances_from(fitted(_boosting(), known, targets), unknown, classes),
            test_ngrams,
        ]
        meta = fitted(LogisticRegression(max_iter=1000), _logs(held_out), targets)
        return chances_from(meta, _logs(predicted), classes)

    def _by_ngrams(
        self, train: Sequence[LabelledAnswer], targets: Integers, test: Sequence[Item]
    ) -> tuple[Floats, Floats]:
        """Held-out chances of the training answers, and chances of the test answers."""
        classes = targets.max() + 1
        held_out, predicted = np.zeros((len(train), classes)), np.zeros((len(test), classes))
        asked = rows_by_question(test)
        model = LogisticRegression(tol=0.01, max_iter=200)
        for key, rows in self.features.progress(list(rows_by_question(train).items()), "N-grams"):
            wanted = asked.get(key, [])
            known, unknown = ngram_features(
                [train[row].text for row in rows], [test[row].text for row in wanted]
            )
            held_out[rows] = _held_out(model, known, targets[rows], classes, NGRAM_FOLDS)
            predicted[wanted] = chances_from(fitted(model, known, targets[rows]), unknown, classes)
        return held_out, predicted


def _logs(chances: list[Floats]) -> Floats:
    logs: Floats = np.log(np.hstack(chances) + 0.02)
    return logs

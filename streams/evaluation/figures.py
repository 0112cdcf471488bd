"""Every figure of a set of predictions, on any choice of its rows, so that it can be resampled."""

from collections.abc import Collection, Sequence

import numpy as np

from gradestream.events import Question
from gradestream.scales import LabelScale, Mark
from models.arrays import Floats, Integers
from models.metrics import doubt, labels, points
from streams.evaluation.trials import Predicted, Unit

TITLES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "weighted_f1": "Weighted F1",
    "kappa": "Cohen's kappa",
    "agreement": "Agreement",
    "qwk": "QWK",
    "mean_question_qwk": "Mean QWK of a question",
    "pearson": "Pearson r",
    "rmse": "RMSE",
    "smd": "SMD",
    "spread_ratio": "Ratio of standard deviations",
    "expected_pearson": "Pearson r, unrounded",
    "expected_rmse": "RMSE, unrounded",
    "expected_spread_ratio": "Ratio of deviations, unrounded",
    "calibration_error": "Calibration error",
    "gradable_alone": "Gradable alone at 95%",
    "review_share": "Sent to review",
    "unreviewed_agreement": "Agreement of the rest",
}


class Agreement:
    """Two graders' marks for the same answers, all on labels or all on points."""

    def __init__(
        self,
        questions: Sequence[Question],
        first: Sequence[Mark],
        second: Sequence[Mark],
        outside_macro_f1: Collection[str] = (),
    ) -> None:
        self._scales = scales = [question.grading_scale for question in questions]
        self.on_labels = isinstance(scales[0], LabelScale)
        ranges = {(min(each.scores), each.max_score) for each in scales}
        self.in_shares = not self.on_labels and len(ranges) > 1
        """Points out of different totals are pooled as shares of the full marks."""
        self.questions = np.unique([each.question_id for each in questions], return_inverse=True)[1]
        self.agreed = np.array(
            [scale.agrees(one, two) for scale, one, two in zip(scales, first, second, strict=True)]
        )
        self.first, self.second = (self.pooled([s for _, s in each]) for each in (first, second))
        grades = [list(zip(scales, marks, strict=True)) for marks in (first, second)]
        self._steps = [self.pooled([s.scores[grade] for s, (grade, _) in each]) for each in grades]
        if self.on_labels:
            names = [[scale.names[grade] for scale, (grade, _) in each] for each in grades]
            self.names = list(dict.fromkeys(name for scale in scales for name in scale.names))
        else:
            names = [[f"{step:g}" for step in each.round(4)] for each in self._steps]
            self.names = sorted({*names[0], *names[1]}, key=float)
        number = {name: position for position, name in enumerate(self.names)}
        self._numbers = [np.array([number[name] for name in each]) for each in names]
        self._left_out = [number[name] for name in outside_macro_f1 if name in number]

    def pooled(self, scores: Sequence[float]) -> Floats:
        """A score for each answer, in the unit that the figures use."""
        if not self.in_shares:
            return np.array(scores, float)
        low, high = np.array([(min(each.scores), each.max_score) for each in self._scales]).T
        shares: Floats = (np.array(scores) - low) / (high - low)
        return shares

    def units(self, unit: Unit) -> Integers:
        return self.questions if unit == "question" else np.arange(len(self.questions))

    def confusion(self, rows: Integers | slice = slice(None)) -> Integers:
        first, second = self._numbers
        return labels.confusion_matrix(first[rows], second[rows], len(self.names))

    def __call__(self, rows: Integers) -> dict[str, float]:
        confusion = self.confusion(rows)
        figures = {
            "accuracy": labels.accuracy(confusion),
            "macro_f1": labels.macro_f1(confusion, self._left_out),
            "weighted_f1": labels.weighted_f1(confusion),
        }
        if self.on_labels:
            return figures | {"kappa": labels.cohens_kappa(confusion)}
        first, second = self.first[rows], self.second[rows]
        first_step, second_step = (steps[rows] for steps in self._steps)
        return figures | {
            "agreement": float(self.agreed[rows].mean()),
            "qwk": points.qwk(first_step, second_step),
            "mean_question_qwk": points.mean_question_qwk(
                first_step, second_step, self.questions[rows]
            ),
            "pearson": points.pearson(first, second),
            "rmse": points.rmse(first, second),
            "smd": points.standardised_mean_difference(first, second),
            "spread_ratio": points.spread_ratio(first, second),
        }


class Performance:
    """A method against people: their agreement, and what its confidence is worth."""

    def __init__(
        self, predictions: Sequence[Predicted], outside_macro_f1: Collection[str] = ()
    ) -> None:
        self.agreement = Agreement(
            [each.answer.question for each in predictions],
            [each.answer.mark for each in predictions],
            [(each.verdict.grade, each.score) for each in predictions],
            outside_macro_f1,
        )
        verdicts = [each.verdict for each in predictions]
        self.confidence = np.array([verdict.confidence for verdict in verdicts])
        self._expected = self.agreement.pooled([verdict.expected_score for verdict in verdicts])
        self._reviews = verdicts[0].needs_review is not None
        self._alone = np.array([not verdict.needs_review for verdict in verdicts])

    def __call__(self, rows: Integers) -> dict[str, float]:
        figures = self.agreement(rows)
        if not self.agreement.on_labels:
            human, expected = self.agreement.first[rows], self._expected[rows]
            figures["expected_pearson"] = points.pearson(human, expected)
            figures["expected_rmse"] = points.rmse(human, expected)
            figures["expected_spread_ratio"] = points.spread_ratio(human, expected)
        return figures | self.doubt(rows)

    def doubt(self, rows: Integers) -> dict[str, float]:
        confidence, agreed = self.confidence[rows], self.agreement.agreed[rows]
        figures = {
            "calibration_error": doubt.calibration_error(confidence, agreed),
            "gradable_alone": doubt.share_gradable_alone(confidence, agreed),
        }
        if self._reviews:
            alone = self._alone[rows]
            figures["review_share"] = float(1 - alone.mean())
            figures["unreviewed_agreement"] = float(agreed[alone].mean()) if alone.any() else np.nan
        return figures

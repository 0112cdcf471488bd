"""Each metric against a value worked out on paper, or against scikit-learn and SciPy."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.stats import pearsonr
from sklearn import metrics

from models.metrics import doubt, labels, points
from models.metrics.bootstrap import Estimate, bootstrap

CONFUSION = np.array([[3, 1, 0, 0], [1, 1, 0, 0], [2, 0, 2, 0], [0, 0, 0, 0]])
HUMAN, MODEL = np.array([0.0, 1, 2, 3]), np.array([1.0, 1, 3, 3])


def test_label_metrics():
    assert labels.accuracy(CONFUSION) == 0.6
    assert labels.macro_f1(CONFUSION) == approx((0.6 + 0.5 + 2 / 3) / 3)
    assert labels.macro_f1(CONFUSION, left_out=[2]) == approx(0.55)
    assert labels.weighted_f1(CONFUSION) == approx((4 * 0.6 + 2 * 0.5 + 4 * 2 / 3) / 10)
    assert labels.cohens_kappa(CONFUSION) == approx((0.6 - 0.36) / 0.64)


def test_point_metrics():
    assert points.rmse(HUMAN, MODEL) == approx(math.sqrt(0.5))
    assert points.pearson(HUMAN, MODEL) == approx(1 / math.sqrt(1.25))
    assert points.qwk(HUMAN, MODEL) == approx(1 - 0.5 / 2.5)
    assert points.standardised_mean_difference(HUMAN, MODEL) == approx(0.5 / math.sqrt(1.5))
    assert points.spread_ratio(HUMAN, MODEL) == approx(1 / math.sqrt(1.25))


@pytest.mark.parametrize("seed", range(3))
def test_they_equal_the_libraries(seed):
    human, model = np.random.default_rng(seed).choice([0, 1, 2, 5], (2, 40))
    confusion = labels.confusion_matrix(human, model, 6)
    assert (confusion == metrics.confusion_matrix(human, model, labels=range(6))).all()
    assert labels.macro_f1(confusion) == approx(metrics.f1_score(human, model, average="macro"))
    assert points.pearson(human, model) == approx(pearsonr(human, model)[0])
    assert points.qwk(human, model) == approx(
        metrics.cohen_kappa_score(human, model, labels=range(6), weights="quadratic")
    )


def test_mean_qwk_passes_over_a_question_with_one_score():
    human, model = np.array([*HUMAN, 0, 1, 2, 2]), np.array([*MODEL, 0, 1, 2, 2])
    questions = np.array([0, 0, 0, 0, 1, 1, 3, 3])
    assert points.mean_question_qwk(human, model, questions) == approx((0.8 + 1) / 2)


@pytest.mark.parametrize(
    "metric", [points.qwk, points.pearson, points.standardised_mean_difference, points.spread_ratio]
)
def test_constant_scores_leave_a_figure_undefined(metric):
    assert math.isnan(metric(np.full(3, 0.1), np.full(3, 0.1)))


def test_calibration_error():
    confidence, agreed = np.array([1.0, 0.9, 0.65, 0.61]), np.array([True, False, True, True])
    assert doubt.calibration_error(confidence, agreed) == approx((0.45 + 0.37) / 2)


def test_share_gradable_alone():
    agreed = np.array([False] + [True] * 19 + [False] * 5)
    assert doubt.share_gradable_alone(np.linspace(1, 0.5, 25), agreed) == 20 / 25
    assert doubt.share_gradable_alone(np.full(25, 0.9), agreed) == 0


def test_the_interval_of_a_share_matches_the_binomials():
    hits = np.arange(400) < 200
    draws = bootstrap(lambda rows: {"share": hits[rows].mean()}, np.arange(400))
    estimate = Estimate.of(draws["share"])
    assert (estimate.value, estimate.low, estimate.high) == approx((0.5, 0.451, 0.549), abs=0.006)


def test_a_units_rows_are_drawn_together():
    drawn = set()
    bootstrap(lambda rows: drawn.add(tuple(sorted(rows))) or {}, np.array([7, 3, 7]), 50)
    assert drawn == {(0, 1, 2), (1, 1), (0, 0, 2, 2)}


def test_one_unit_gives_no_interval():
    draws = bootstrap(lambda rows: {"rows": len(rows), "none": math.nan}, np.zeros(4, int))
    assert Estimate.of(draws["rows"]) == Estimate(4, None, None)
    assert Estimate.of(draws["none"]) == Estimate(None, None, None)

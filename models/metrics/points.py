"""Agreement on points. A figure that the scores leave undefined is NaN."""

import numpy as np

from models.arrays import Floats, Integers

NO_SPREAD = 1e-12


def _ratio(above: float, below: float) -> float:
    return float(above / below) if below > NO_SPREAD else np.nan


def _kappas(human: Floats, model: Floats, groups: Integers) -> Floats:
    """1 - observed / chance squared distance, for each group in which that is defined."""
    counts = np.maximum(1, np.bincount(groups))

    def mean(values: Floats) -> Floats:
        return np.bincount(groups, values) / counts

    chance = mean(human**2) + mean(model**2) - 2 * mean(human) * mean(model)
    defined = chance > 1e-9
    kappas: Floats = 1 - mean((human - model) ** 2)[defined] / chance[defined]
    return kappas


def mean_question_qwk(human: Floats, model: Floats, questions: Integers) -> float:
    """The plain mean of each question's quadratic weighted kappa."""
    kappas = _kappas(human, model, questions)
    return float(kappas.mean()) if len(kappas) else np.nan


def qwk(human: Floats, model: Floats) -> float:
    """Quadratic weighted kappa. Distances are in points, so a step that nobody gave counts."""
    return mean_question_qwk(human, model, np.zeros(len(human), int))


def pearson(human: Floats, model: Floats) -> float:
    covariance = np.mean((human - human.mean()) * (model - model.mean()))
    return _ratio(covariance, human.std() * model.std())


def rmse(human: Floats, model: Floats) -> float:
    return float(np.sqrt(np.mean((human - model) ** 2)))


def standardised_mean_difference(human: Floats, model: Floats) -> float:
    """Model less people, in pooled sample standard deviations: above 0, the model is generous."""
    if len(human) < 2:
        return np.nan
    pooled = np.sqrt((human.var(ddof=1) + model.var(ddof=1)) / 2)
    return _ratio(model.mean() - human.mean(), pooled)


def spread_ratio(human: Floats, model: Floats) -> float:
    """The model's standard deviation over people's: under 1, it squeezes scores together."""
    return _ratio(model.std(), human.std())

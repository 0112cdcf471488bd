"""Fits a kernel's weights by maximum marginal likelihood over many questions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from models.arrays import Floats
from models.live.learner import Kernel

MOST_EXAMPLES = 300
PULL_TO_START = 2e-4

Task = tuple[Floats, Floats]
"""One question: its answers' similarities to each other, and the prior's errors on them."""


def fit_kernel(tasks: Sequence[Task], views: int) -> Kernel:
    """Each question counts by the root of its size, and has a noise level of its own."""
    start = np.log([[0.1] * views, [0.4] * views, [3.0] * views, [0.3] + [0.5] * (views - 1)])
    tasks = [
        (np.ascontiguousarray(alike[:MOST_EXAMPLES, :MOST_EXAMPLES]), errors[:MOST_EXAMPLES])
        for alike, errors in tasks
        if len(errors) > 1
    ]
    total = sum(len(errors) ** 0.5 for _, errors in tasks)

    def objective(flat: Floats) -> tuple[float, Floats]:
        logs = flat.reshape(start.shape)
        kernel = Kernel(np.exp(logs))
        loss = PULL_TO_START * float(((logs - start) ** 2).sum())
        slope = 2 * PULL_TO_START * (logs - start)
        for similarities, errors in tasks:
            value, gradient = negative_log_likelihood(kernel, similarities, errors)
            weight = len(errors) ** -0.5 / total
            loss += weight * value
            slope += weight * gradient * kernel.parameters
        return loss, slope.ravel()

    found = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 30})
    return Kernel(np.exp(found.x.reshape(start.shape)))


def negative_log_likelihood(
    kernel: Kernel, similarities: Floats, errors: Floats
) -> tuple[float, Floats]:
    """For one column of errors, up to a constant, and its gradient in the kernel's parameters."""
    count = len(errors)
    gram = kernel(similarities) + np.eye(count)
    inverse = np.linalg.inv(gram)
    solved = inverse @ errors
    misfit = float((errors * solved).sum()) + 0.05
    value = (count * np.log(misfit) + np.linalg.slogdet(gram)[1]) / 2
    by_entry = ((inverse - count * solved @ solved.T / misfit) / 2).ravel()

    flat = similarities.reshape(count * count, -1)
    bells = kernel.parts(flat)[1].T * by_entry
    gradient = np.zeros_like(kernel.parameters)
    gradient[0] = by_entry @ flat
    gradient[1:3] = kernel.parameters[3, 1:3, None] * (bells @ flat - bells.sum(1, keepdims=True))
    gradient[3, :3] = by_entry.sum(), *bells.sum(axis=1)
    return float(value), gradient

"""Parts a data set into training and test answers, and has a method grade the test ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gradestream.errors import GradestreamError
from models.labelled import LabelledAnswer
from models.papers.learners import folds_of
from models.papers.method import Item, Method, Verdict
from streams.evaluation.datasets import Dataset

Unit = Literal["answer", "question"]

TEST_SPLITS: dict[str, Unit] = {"ua": "answer", "uq": "question", "ud": "question"}
"""What is new to the method in each: that is also what the bootstrap resamples."""


class Predicted(NamedTuple):
    """An answer, with people's grade and the method's."""

    answer: LabelledAnswer
    verdict: Verdict

    @property
    def name(self) -> str:
        """The method's label or step."""
        return self.answer.question.grading_scale.names[self.verdict.grade]

    @property
    def score(self) -> float:
        return self.answer.question.grading_scale.scores[self.verdict.grade]

    @property
    def agrees(self) -> bool:
        scale = self.answer.question.grading_scale
        return scale.agrees(self.answer.mark, (self.verdict.grade, self.score))


@dataclass(frozen=True)
class Trial:
    """A method's grades for one test set."""

    dataset: Dataset
    split: str
    unit: Unit
    predictions: list[Predicted]


def run_trials(
    datasets: Sequence[Dataset],
    method: Method,
    split: str | None = None,
    by: Unit | None = None,
    folds: int = 5,
) -> list[Trial]:
    """Each test split, or only `split`. Data with no test split are cross-validated.

    `by` cross-validates even data that have test splits, and then only their training answers.
    """
    if split and by:
        raise GradestreamError("Give --split to score a test split, or --by to cross-validate")
    trials = []
    for dataset in datasets:
        present = [name for name in TEST_SPLITS if any(a.split == name for a in dataset.answers)]
        wanted = [name for name in present if split in (None, name)]
        if by or (not present and split != "ud"):
            trials.append(_cross_validate(dataset, method, by or TEST_SPLITS[split or "ua"], folds))
        elif wanted:
            test = [answer for answer in dataset.answers if answer.split in wanted]
            predictions = _predict(method, _training(dataset), test)
            for name in wanted:
                own = [each for each in predictions if each.answer.split == name]
                trials.append(Trial(dataset, name, TEST_SPLITS[name], own))
    if not trials:
        names = sorted({answer.split for each in datasets for answer in each.answers})
        raise GradestreamError(f"No answer is in the split {split}; there are: {', '.join(names)}")
    return trials


def _training(dataset: Dataset) -> list[LabelledAnswer]:
    for answer in dataset.answers:
        if answer.split != "train" and answer.split not in TEST_SPLITS:
            raise GradestreamError(
                f"{dataset.name}: the split {answer.split!r} is not one of train, "
                f"{', '.join(TEST_SPLITS)}"
            )
    train = [answer for answer in dataset.answers if answer.split == "train"]
    if not train:
        raise GradestreamError(f"{dataset.name} has no graded answer in the split train")
    return train


def _predict(
    method: Method, train: list[LabelledAnswer], test: list[LabelledAnswer]
) -> list[Predicted]:
    items = [Item(answer.question, answer.answer_id, answer.text) for answer in test]
    return [Predicted(*pair) for pair in zip(test, method(train, items), strict=True)]


def _cross_validate(dataset: Dataset, method: Method, unit: Unit, folds: int) -> Trial:
    """The folds depend on no label. By answer, each question is spread evenly over them."""
    answers = _training(dataset)
    ids, questions = np.unique([a.question.question_id for a in answers], return_inverse=True)
    if unit == "answer":
        held_out = [held for _, held in folds_of(questions, folds)]
    else:
        parts = folds_of(np.zeros(len(ids), int), folds)
        held_out = [np.flatnonzero(np.isin(questions, held)) for _, held in parts]
    if not held_out:
        raise GradestreamError(
            f"Cross-validation by {unit} needs two graded {unit}s, and {dataset.name} has one"
        )
    by_row: dict[int, Predicted] = {}
    for held in held_out:
        train = [answers[row] for row in np.setdiff1d(np.arange(len(answers)), held)]
        predictions = _predict(method, train, [answers[row] for row in held])
        by_row.update(zip(held.tolist(), predictions, strict=True))
    name = f"{len(held_out)} folds by {unit}"
    return Trial(dataset, name, unit, [by_row[row] for row in range(len(answers))])

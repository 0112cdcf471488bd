"""What every method of grading looks like to an evaluation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradestream.events import Question
from gradestream.scales import LabelScale, Scale
from models.arrays import Floats
from models.labelled import LabelledAnswer


@dataclass(frozen=True)
class Item:
    """An answer to be graded. It has no place for a label, so none can reach a method."""

    question: Question
    answer_id: str
    text: str


@dataclass(frozen=True)
class Verdict:
    """A method's grade for one answer."""

    grade: int
    """The index on the question's scale."""
    expected_score: float
    confidence: float
    needs_review: bool | None = None
    """Only the live grader decides this."""


Method = Callable[[Sequence[LabelledAnswer], Sequence[Item]], list[Verdict]]
"""Learns from the first answers, and grades the second."""

AnyAnswer = LabelledAnswer | Item
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
"""Goes through a long job's steps, and may show a bar with the job's name."""


def no_progress(steps: Sequence[Any], name: str) -> Iterable[Any]:
    return steps


def class_name(scale: Scale, grade: int) -> str:
    """What a grade is called across questions: its label, or its share of the full marks."""
    return scale.names[grade] if isinstance(scale, LabelScale) else f"{scale.credits[grade]:.3f}"


def class_of(answer: LabelledAnswer) -> str:
    return class_name(answer.question.grading_scale, answer.mark[0])


def is_correct(answer: LabelledAnswer) -> bool:
    """Whether it has the most credit that its scale gives."""
    credits = answer.question.grading_scale.credits
    return credits[answer.mark[0]] == max(credits)


def references_of(question: Question) -> tuple[str, ...]:
    """The papers need a reference, so the question stands in where there is none."""
    return question.references or (question.text,)


def rows_by_question(answers: Sequence[AnyAnswer]) -> dict[str, list[int]]:
    """The positions of each question's answers."""
    rows = defaultdict(list)
    for row, answer in enumerate(answers):
        rows[answer.question.question_id].append(row)
    return dict(rows)


def verdicts(items: Sequence[Item], classes: Sequence[str], chances: Floats) -> list[Verdict]:
    """The likeliest grade of each item, from its row of chances of the classes."""
    return [
        _verdict(item.question.grading_scale, classes, row)
        for item, row in zip(items, chances, strict=True)
    ]


def _verdict(scale: Scale, classes: Sequence[str], chances: Floats) -> Verdict:
    by_grade = np.full(len(scale.scores), 1e-9)
    for name, chance in zip(classes, chances, strict=True):
        if not isinstance(scale, LabelScale):
            by_grade[np.abs(np.array(scale.credits) - float(name)).argmin()] += chance
        elif name in scale.names:
            by_grade[scale.names.index(name)] += chance
    by_grade /= by_grade.sum()
    grade = int(by_grade.argmax())
    marks = list(enumerate(scale.scores))
    agreeing = [scale.agrees(marks[grade], mark) for mark in marks]
    return Verdict(
        grade, round(float(by_grade @ scale.scores), 4), round(float(by_grade[agreeing].sum()), 4)
    )

"""A question's rubric: ranked example answers at each grade."""

from typing import Literal

from gradestream.events import Message


class Exemplar(Message):
    """The answer that stands for one way of answering."""

    answer_id: str
    text: str
    cluster_size: int
    """How many graded answers it stands for."""
    rank_score: float
    """Higher for a larger cluster, and for a shorter, better formed answer."""


class RubricGrade(Message):
    """The exemplars of one grade, best first."""

    label: str | None
    """On a scale of labels; otherwise null."""
    score: float
    exemplars: tuple[Exemplar, ...]


class Rubric(Message):
    """One version of a question's rubric."""

    type: Literal["rubric"] = "rubric"
    question_id: str
    version: int
    """0 before the first rubric is built."""
    grades: tuple[RubricGrade, ...] = ()
    """The grades that have exemplars, in the scale's order."""

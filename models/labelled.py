"""Answers with the grades that people gave them: what training and evaluation work on."""

from dataclasses import dataclass

from gradestream.events import Question
from gradestream.scales import Mark


@dataclass(frozen=True)
class LabelledAnswer:
    """One answer of a data set."""

    question: Question
    answer_id: str
    text: str
    label: str | None = None
    score: float | None = None
    split: str = "train"
    """`train`, or a test split: `ua` (unseen answers), `uq` (questions) or `ud` (domains)."""
    grader_scores: tuple[float, ...] = ()
    """Each grader's own score, where `score` combines several."""

    @property
    def mark(self) -> Mark:
        """The grade's index on the question's scale, and the exact score."""
        return self.question.grading_scale.place(self.label, self.score)


def collapse(label: str, ways: int) -> str:
    """A SemEval 5-way label on the task's 2-way or 3-way scale."""
    kept = {2: ("correct",), 3: ("correct", "contradictory")}.get(ways)
    return label if kept is None or label in kept else "incorrect"

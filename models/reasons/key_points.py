"""Which of a question's key points an answer covers, misses or contradicts."""

from models.live.context import Passage, QuestionContext

Points = tuple[str, ...]


class KeyPoints:
    """A question's key points, or else the parts of its references."""

    def __init__(self, context: QuestionContext) -> None:
        self._context = context

    def judge(
        self, answer: Passage, correct: float, contradictory: float
    ) -> tuple[Points, Points, Points]:
        """The points covered, missing and contradicted, given the grader's probabilities."""
        points = self._context.question.key_points
        if not points and self._context.references:
            points = (self._context.closest_reference(answer).typed,)
        if correct > 0.5:
            return points, (), ()
        return ((), (), points) if contradictory > 0.5 else ((), points, ())

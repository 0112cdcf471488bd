"""Flags answers that are unlike an honest answer to their question."""

from collections.abc import Sequence

from models.live.context import Passage, QuestionContext


class Guard:
    """The checks for gaming, made ready for one question."""

    def __init__(self, context: QuestionContext) -> None:
        self._context = context

    def flags(self, answer: Passage, accepted: Sequence[Passage]) -> tuple[str, ...]:
        """Reasons for a person to look. `accepted` are answers with full credit, nearest first."""
        prompt = self._context.prompt
        if len(answer.bigrams) > 3 and answer.bigrams <= prompt.bigrams:
            return ("copied_question",)
        return ()

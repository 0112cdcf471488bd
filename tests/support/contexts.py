"""Questions made ready for grading, on the real embedding network."""

from gradestream.events import Question
from models.encoders.encodings import Encodings
from models.live.context import QuestionContext

ENCODINGS = Encodings()


def context_of(text, *references, **fields):
    question = Question(question_id="q", text=text, references=references, **fields)
    return QuestionContext(question, ENCODINGS)

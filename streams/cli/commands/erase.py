"""`gradestream erase`."""

from typing import Annotated

import typer

from streams.cli.options import BrokerOption, UrlOption
from streams.cli.remote import operate

_TARGETS = ((True, False, False), (False, True, True))


def erase(
    student: Annotated[str | None, typer.Option(help="All answers of this student id.")] = None,
    question: Annotated[str | None, typer.Option(help="The question of one answer.")] = None,
    answer: Annotated[str | None, typer.Option(help="That answer's id.")] = None,
    url: UrlOption = None,
    broker: BrokerOption = None,
) -> None:
    """Remove a student's answers, or one answer, and all that was learned from them, for good."""
    if (bool(student), bool(question), bool(answer)) not in _TARGETS:
        raise typer.BadParameter("give --student, or else --question with --answer")
    event = {"type": "erase", "student_id": student, "question_id": question, "answer_id": answer}
    operate(url, broker, [event], "Answers erased: {erased}.")

"""`gradestream regrade`."""

from typing import Annotated

import typer

from streams.cli.options import BrokerOption, UrlOption
from streams.cli.remote import operate, read


def regrade(
    questions: Annotated[list[str] | None, typer.Argument(help="The questions' ids.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every question; needs --url.")] = False,
    answer: Annotated[str | None, typer.Option(help="Only the answer with this id.")] = None,
    url: UrlOption = None,
    broker: BrokerOption = None,
) -> None:
    """Grade past answers again with what has been learned since. A person's grade stays."""
    if bool(questions) == every:
        raise typer.BadParameter("name some questions, or else give --all")
    if every:
        questions = [each["question"]["question_id"] for each in read(url, "/v1/questions")]
    operate(
        url,
        broker,
        ({"type": "regrade", "question_id": each, "answer_id": answer} for each in questions or ()),
        "Questions being regraded: {count}. Results that change get a new revision.",
    )

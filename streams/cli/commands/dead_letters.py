"""`gradestream dead-letters`."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any

import typer

from streams.cli.options import UrlOption
from streams.cli.remote import operate, printable, read

dead_letters = typer.Typer(
    help="List, send again or drop the events that were refused.", no_args_is_help=True
)

_MOST = 1000
LetterIds = Annotated[list[str] | None, typer.Argument(help="Ids from `dead-letters list`.")]
All = Annotated[bool, typer.Option("--all", help=f"Every letter, up to {_MOST:,} a run.")]
Question = Annotated[str | None, typer.Option(help="Only this question's letters.")]


@dead_letters.command("list")
def list_(
    question: Question = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Whole letters as JSON Lines, with the original events.")
    ] = False,
    url: UrlOption = None,
) -> None:
    """Print each letter's id, time, question and reason."""
    letters = _letters(url, question)
    for letter in letters:
        when = f"{datetime.fromtimestamp(letter['at'], UTC):%Y-%m-%dT%H:%M:%SZ}"
        cells = (letter["letter_id"], when, letter["question_id"] or "-", letter["reason"])
        typer.echo(json.dumps(letter) if as_json else "\t".join(map(printable, cells)))
    if not letters:
        typer.echo("No dead letters.", err=True)


@dead_letters.command()
def resend(
    letters: LetterIds = None, every: All = False, question: Question = None, url: UrlOption = None
) -> None:
    """Apply letters' events again, once the cause is mended. One that is refused again stays."""
    operations = _chosen("resend_dead_letter", letters, every, question, url)
    operate(url, None, operations, "Letters sent again: {count}.")


@dead_letters.command()
def drop(
    letters: LetterIds = None, every: All = False, question: Question = None, url: UrlOption = None
) -> None:
    """Remove letters from the list, for good."""
    operations = _chosen("drop_dead_letter", letters, every, question, url)
    operate(url, None, operations, "Letters dropped: {count}.")


def _letters(url: str | None, question: str | None) -> list[dict[str, Any]]:
    letters = list(read(url, "/v1/dead-letters", question_id=question, limit=_MOST))
    if len(letters) == _MOST:
        typer.echo(f"Only the first {_MOST:,} letters were read; --question narrows.", err=True)
    return letters


def _chosen(
    kind: str, ids: list[str] | None, every: bool, question: str | None, url: str | None
) -> list[dict[str, str]]:
    if bool(ids) == every:
        raise typer.BadParameter("name some letters, or else give --all")
    question_of = {each["letter_id"]: each["question_id"] for each in _letters(url, question)}
    if unknown := [each for each in ids or () if each not in question_of]:
        raise typer.BadParameter(f"no dead letter has the id {', '.join(unknown)}")
    return [
        {"type": kind, "question_id": question_of[each], "letter_id": each}
        for each in dict.fromkeys(ids or question_of)
    ]

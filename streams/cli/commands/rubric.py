"""`gradestream rubric`."""

from typing import Annotated

import typer

from streams.cli.options import BrokerOption, UrlOption
from streams.cli.remote import operate, printable, read

rubric = typer.Typer(help="See and steer a question's rubric.", no_args_is_help=True)

QuestionId = Annotated[str, typer.Argument(help="The question's id.")]
AnswerId = Annotated[str, typer.Argument(help="The exemplar's answer id, from `rubric show`.")]
Version = Annotated[int, typer.Argument(min=1, help="A version, from `rubric show`.")]


@rubric.command()
def show(
    question: QuestionId,
    version: Annotated[int | None, typer.Option(help="Left out: the one in use.")] = None,
    url: UrlOption = None,
) -> None:
    """Print the exemplars of each grade, and the versions that are kept."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from gradestream.http_transport import question_path

    shown = read(url, question_path(question, "/rubric"), version=version)
    history = read(url, question_path(question, "/rubrics"))
    if not history["versions"]:
        typer.echo("No rubric yet: one is built from people's grades.")
        return
    table = Table("Grade", "Answer id", "Stands for", "Exemplar", box=box.SIMPLE_HEAD)
    table.columns[1].overflow = "fold"
    for grade in shown["grades"]:
        name = grade["label"] or f"{grade['score']:g}"
        for each in grade["exemplars"]:
            cells = (name, each["answer_id"], str(each["cluster_size"]), each["text"])
            table.add_row(*map(printable, cells))
    if table.row_count:
        Console(markup=False, emoji=False).print(table)
    else:
        typer.echo("No exemplars are left: they were excluded, erased or graded anew.")
    pin = " (pinned)" if history["pinned"] else ""
    kept = ", ".join(str(each["version"]) for each in history["versions"])
    typer.echo(f"Version {shown['version']}. In use: {history['current']}{pin}. Kept: {kept}.")
    if excluded := ", ".join(each["answer_id"] for each in history["excluded"]):
        typer.echo(f"Excluded: {printable(excluded)}")


@rubric.command()
def rebuild(question: QuestionId, url: UrlOption = None, broker: BrokerOption = None) -> None:
    """Build the rubric again now."""
    event = {"type": "rebuild_rubric", "question_id": question}
    operate(url, broker, [event], "The rubric is being rebuilt.")


@rubric.command()
def pin(
    question: QuestionId, version: Version, url: UrlOption = None, broker: BrokerOption = None
) -> None:
    """Grade against one version until it is unpinned."""
    event = {"type": "pin_rubric", "question_id": question, "version": version}
    operate(url, broker, [event], f"Pinned version {version}.")


@rubric.command()
def unpin(question: QuestionId, url: UrlOption = None, broker: BrokerOption = None) -> None:
    """Go back to the newest version."""
    event = {"type": "unpin_rubric", "question_id": question}
    operate(url, broker, [event], "Unpinned.")


@rubric.command()
def rollback(
    question: QuestionId, version: Version, url: UrlOption = None, broker: BrokerOption = None
) -> None:
    """Grade against an earlier version until the next rebuild."""
    event = {"type": "roll_back_rubric", "question_id": question, "version": version}
    operate(url, broker, [event], f"Rolled back to version {version}.")


@rubric.command()
def exclude(
    question: QuestionId,
    answer: AnswerId,
    undo: Annotated[bool, typer.Option("--undo", help="Let it back in.")] = False,
    url: UrlOption = None,
    broker: BrokerOption = None,
) -> None:
    """Keep an answer out of the rubric. Its grade still counts."""
    ids = {"question_id": question, "answer_id": answer}
    event = {"type": "exclude_exemplar", **ids, "excluded": not undo}
    operate(url, broker, [event], "It may be an exemplar again." if undo else "Excluded.")

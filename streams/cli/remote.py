"""What the commands that act on a running service share."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from gradestream.http_transport import HttpTransport
    from gradestream.kafka_transport import KafkaTransport

_TIMEOUT_SECONDS = 300
SENT_TO_KAFKA = (
    "Sent to Kafka. Whatever the workers refuse shows in `gradestream dead-letters list`."
)


@contextmanager
def connected(url: str | None, broker: str | None) -> Iterator["HttpTransport | KafkaTransport"]:
    """The service that the options name, or else the settings."""
    from gradestream.connection import connect

    with closing(connect(url, broker, None, _TIMEOUT_SECONDS)) as transport:
        yield transport


def read(url: str | None, path: str, **parameters: str | int | None) -> Any:
    """The JSON at a route of the service."""
    from gradestream.connection import ClientSettings
    from gradestream.errors import GradestreamError
    from gradestream.http_transport import HttpTransport

    settings = ClientSettings()
    if not (url := url or settings.url):
        raise GradestreamError(
            "this reads from the service, so name `serve` or any worker with --url or "
            "GRADESTREAM_URL, such as http://127.0.0.1:8000"
        )
    with closing(HttpTransport(url, settings.token, _TIMEOUT_SECONDS)) as service:
        return service.get(path, **parameters)


def operate(
    url: str | None, broker: str | None, operations: Iterable[Mapping[str, Any]], done: str
) -> None:
    """Send operations and say what came of them. `done` may hold `{count}` and `{erased}`.

    Exits with 1 if any is refused; the others still apply.
    """
    from gradestream.errors import InvalidEventError
    from gradestream.http_transport import HttpTransport
    from gradestream.parsing import parse_event

    events = [parse_event(fields) for fields in operations]
    receipts = []
    with connected(url, broker) as service:
        if not isinstance(service, HttpTransport):
            service.publish(events)
            typer.echo(SENT_TO_KAFKA)
            return
        for event in events:
            try:
                receipts.append(service.send(event))
            except InvalidEventError as error:
                letter = f"Letter {event.letter_id}: " if hasattr(event, "letter_id") else ""
                typer.echo(f"{letter or 'Error: '}{error}", err=True)
    if receipts or not events:
        erased = sum(receipt["erased"] for receipt in receipts)
        typer.echo(done.format(count=len(receipts), erased=erased))
        if not erased and any(event.type == "erase" for event in events):
            typer.echo("No answer matched: the id is mistyped, or erased already.", err=True)
    if len(receipts) < len(events):
        raise typer.Exit(1)


def printable(text: str) -> str:
    """A user's text on one line, without the characters that would command a terminal."""
    return "".join(each if each.isprintable() else " " for each in text)

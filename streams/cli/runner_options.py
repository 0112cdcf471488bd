"""Options of the runners: where to listen, and which stretch of a Kafka journal to read."""

from datetime import datetime
from typing import Annotated

import typer


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(
            f"{text!r} is not a time such as 2026-03-01, 2026-03-01T09:00 or 2026-03-01T09:00Z"
        ) from None


HostOption = Annotated[
    str | None,
    typer.Option(
        help="The address to listen on. Any but loopback needs tokens.", show_default="127.0.0.1"
    ),
]
SinceOption = Annotated[
    datetime | None,
    typer.Option(parser=_moment, metavar="TIME", help="Start of the Kafka range, in ISO 8601."),
]
UntilOption = Annotated[
    datetime | None,
    typer.Option(parser=_moment, metavar="TIME", help="End of the Kafka range, in ISO 8601."),
]

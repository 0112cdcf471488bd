"""Options that several commands share. One left out falls back on its `GRADESTREAM_*` setting."""

from pathlib import Path
from typing import Annotated, Literal

import typer

ProfileOption = Annotated[
    Literal["fast", "balanced", "accurate"] | None,
    typer.Option(help="Speed against accuracy.", show_default="balanced"),
]
DataOption = Annotated[
    Path | None, typer.Option(help="The folder of the state.", show_default="gradestream-data")
]
PortOption = Annotated[
    int | None, typer.Option(min=0, max=65535, help="The HTTP port.", show_default="8000")
]
BrokerOption = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="A Kafka broker.")]
UrlOption = Annotated[str | None, typer.Option(help="The address of a running service.")]

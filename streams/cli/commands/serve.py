"""`gradestream serve`."""

from typing import Annotated

import typer

from streams.cli.options import DataOption, PortOption, ProfileOption
from streams.cli.runner_options import HostOption


def serve(
    data: DataOption = None,
    port: PortOption = None,
    host: HostOption = None,
    profile: ProfileOption = None,
    keep_journal: Annotated[
        bool, typer.Option("--keep-journal", help="Also store each event, for `export --journal`.")
    ] = False,
) -> None:
    """Run the service on one machine, with no broker."""
    import asyncio
    import logging

    from streams.embedded.process import SHELF, serve_until_signalled
    from streams.graders import make_grader
    from streams.http.settings import HttpSettings
    from streams.settings import Settings

    def announce(url: str) -> None:
        typer.echo(f"Serving {settings.data} at {url} (profile {settings.profile})")

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    settings = Settings.load(data=data, profile=profile, keep_journal=keep_journal or None)
    http = HttpSettings.load(host=host, port=port)
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    grader = make_grader(settings, settings.data / SHELF)
    asyncio.run(serve_until_signalled(settings, http, grader, announce))

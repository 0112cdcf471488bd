"""`serve` as a process: the embedded service behind HTTP, until a signal."""

import asyncio
import signal
from collections.abc import Callable

from models.grading import Grader
from streams.embedded.service import EmbeddedService
from streams.http.app import create_app
from streams.http.server import serving
from streams.http.settings import HttpSettings
from streams.metrics.instruments import Metrics
from streams.observing import MetricsObserver
from streams.settings import Settings

SHELF = "encodings.sqlite"
"""The cache of encodings is in the data folder, where an erase reaches it."""


async def serve_until_signalled(
    settings: Settings, http: HttpSettings, grader: Grader, announce: Callable[[str], None]
) -> None:
    """On SIGTERM or SIGINT, stop listening, finish what was accepted, and close the store."""
    metrics = Metrics()
    async with (
        EmbeddedService(settings, grader, MetricsObserver(metrics)) as service,
        serving(create_app(service, metrics, http), http) as url,
    ):
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        announce(url)
        await stop.wait()

"""`demo` as a process: the embedded service in a folder that is thrown away."""

import asyncio
import signal
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from models.grading import Grader
from streams.demo.show import show_course
from streams.embedded.service import EmbeddedService
from streams.http.app import create_app
from streams.http.server import serving
from streams.http.settings import HttpSettings
from streams.metrics.instruments import Metrics
from streams.observing import MetricsObserver
from streams.settings import Settings

_NEXT = """\
[bold]Try next[/]
  gradestream demo --serve                     this course in the review pages
  gradestream grade answers.csv --out out.csv  your own spreadsheet
  gradestream serve                            the service, for your own tutor"""


async def run_demo(settings: Settings, grader: Grader, http: HttpSettings | None) -> None:
    """Show the course. Given `http`, go on serving it until SIGINT or SIGTERM."""
    console = Console(highlight=False)
    metrics = Metrics()
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="gradestream-demo-"))
        settings = settings.model_copy(update={"data": Path(folder)})
        service = await stack.enter_async_context(
            EmbeddedService(settings, grader, MetricsObserver(metrics))
        )
        if http is None:
            await show_course(service, console)
            console.print(_NEXT)
            return
        # Listening first tells of a taken port before the course, and not after it.
        url = await stack.enter_async_context(serving(create_app(service, metrics, http), http))
        await show_course(service, console)
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        console.print(
            f"The review pages are at {url}\nCtrl+C stops. Nothing is kept.", markup=False
        )
        await stop.wait()

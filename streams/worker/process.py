"""`worker` as a process: a worker behind HTTP, until a signal."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable

from gradestream.kafka_settings import KafkaSettings
from streams import graders
from streams.embedded.folder import DataFolder, lock_folder
from streams.embedded.process import SHELF
from streams.http.app import create_app
from streams.http.server import serving
from streams.http.settings import HttpSettings
from streams.metrics.instruments import Metrics
from streams.observing import MetricsObserver
from streams.settings import Settings
from streams.worker.layout import prepare_topics
from streams.worker.settings import WorkerSettings
from streams.worker.worker import Worker

log = logging.getLogger(__name__)

_THREAD_TURN_SECONDS = 0.001
"""An event passes between threads several times, and Python's default makes each wait 5 ms."""


def work_until_signalled(
    settings: Settings,
    worker_settings: WorkerSettings,
    kafka: KafkaSettings,
    http: HttpSettings,
    announce: Callable[[str], None],
) -> None:
    """On SIGTERM or SIGINT, finish the requests under way, save, and leave the group."""

    async def work() -> None:
        metrics = Metrics()
        observer = MetricsObserver(metrics)
        worker = Worker(grader, settings, worker_settings, kafka, layout, changelog_id, observer)
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, worker.stop)
        async with (
            worker.running(),
            serving(create_app(worker.service, metrics, http), http) as url,
        ):
            announce(url)
            await worker.stopping.wait()

    with lock_folder(settings.data, "Give each worker its own with --data."):
        if DataFolder.exists(settings.data):
            log.warning("A worker does not read the state of `serve`: export and publish it")
        layout, changelog_id = prepare_topics(kafka, worker_settings)
        grader = graders.make_grader(settings, settings.data / SHELF)
        graders.warm_up(grader)  # before joining, so that no partition waits for a download
        sys.setswitchinterval(_THREAD_TURN_SECONDS)
        asyncio.run(work())

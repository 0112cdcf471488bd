"""Puts a worker together, and runs it until it is stopped or meets a fault that it cannot mend."""

import asyncio
import logging
import os
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from aiokafka.errors import KafkaError

from gradestream.errors import GradestreamError
from gradestream.kafka_settings import KafkaSettings
from gradestream.operations import Event
from models.grading import Grader
from streams.engine.engine import Engine
from streams.engine.journal import Receipt
from streams.engine.rubrics import RubricJob
from streams.failures import describe_failure
from streams.service import Observer, UnavailableError
from streams.settings import Settings
from streams.upkeep import Upkeep
from streams.worker.calls import Calls
from streams.worker.engine_thread import EngineThread
from streams.worker.layout import Layout
from streams.worker.member import Member
from streams.worker.outputs import Outputs
from streams.worker.partition import Shared
from streams.worker.sending import Sender
from streams.worker.service import WorkerService
from streams.worker.settings import WorkerSettings
from streams.worker.submitting import Submitter

log = logging.getLogger(__name__)

_UPKEEP_PATIENCE_SECONDS = 600
"""A rubric queues behind the backlog like any event, and building it again would not help."""
_LEAVE_SECONDS = 20
_FAIL_SECONDS = 5
_LINGER_SECONDS = 2


class Worker:
    """Make it on the running event loop."""

    def __init__(
        self,
        grader: Grader,
        settings: Settings,
        worker_settings: WorkerSettings,
        kafka: KafkaSettings,
        layout: Layout,
        changelog_id: str,
        observer: Observer,
    ) -> None:
        self._layout = layout
        self._sender, self._calls = Sender(kafka), Calls(kafka, layout)
        self._submitter = Submitter(layout, self._sender, self._calls)
        self._upkeep = Upkeep(
            grader, settings, observer, submit=self._submit_chores, rubric_job=self._rubric_job
        )
        outputs = Outputs(layout, self._sender, self._calls, self._upkeep, observer)
        shared = Shared(kafka, layout, EngineThread(Engine(grader, settings)), outputs)
        folder = settings.data / "table"
        self._member = Member(
            shared, worker_settings, self._sender, folder, changelog_id, self.stop
        )
        self.service = WorkerService(
            shared, self._member, self._sender, self._calls, self._upkeep, settings.max_queue
        )
        self.stopping = asyncio.Event()
        self._problem: str | None = None

    def stop(self, fault: BaseException | None = None) -> None:
        if self.stopping.is_set():
            return
        self.stopping.set()
        if isinstance(fault, KafkaError | GradestreamError):
            self._problem = str(fault)
        elif isinstance(fault, Exception):
            self._problem = f"the worker failed with {describe_failure(fault, 'The worker')}"
        if self._problem:
            _exit_after(_FAIL_SECONDS, self._problem)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """On leaving the block it hands its partitions over, and raises any fault."""
        await self._calls.start()
        member = self._member
        jobs = [member.run(), member.watch(), member.look_after_files()]
        jobs += [self.service.answer_other_workers(), self._upkeep.run()]
        tasks = [asyncio.create_task(job) for job in jobs]
        for task in tasks:
            task.add_done_callback(self._stop_if_failed)
        try:
            yield
        finally:
            self.stop()
            too_long = _exit_after(
                _LEAVE_SECONDS, "the hand-over took too long; the next owner repeats the rest"
            )
            await member.leave()
            for task in tasks:
                task.cancel()
            await self._calls.stop()
            await self._sender.close()
        if self._problem:
            raise GradestreamError(self._problem)
        # Python would wait for a batch or a rubric that the next owner has already taken up.
        too_long.cancel()
        _exit_after(_LINGER_SECONDS)

    def _stop_if_failed(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            self.stop(task.exception())

    async def _submit_chores(self, events: Sequence[Event]) -> list[Receipt]:
        return await self._submitter.submit(events, _UPKEEP_PATIENCE_SECONDS)

    async def _rubric_job(self, question_id: str) -> RubricJob:
        partition = self._member.readable(self._layout.partitions_of(question_id)[0])
        if partition is None:
            raise UnavailableError("the question's partition is changing hands")
        return await partition.read(lambda engine, rows: engine.rubric_job(rows, question_id))


def _exit_after(seconds: float, problem: str | None = None) -> threading.Timer:
    """A stuck thread or a silent broker must not keep the process alive. Kafka has the state."""

    def leave() -> None:
        if problem:
            log.error("Exiting: %s", problem)
        os._exit(1 if problem else 0)

    timer = threading.Timer(seconds, leave)
    timer.daemon = True
    timer.start()
    return timer

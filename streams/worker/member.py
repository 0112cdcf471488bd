"""A worker as a member of its group: it follows the rebalances, and knows its own health."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gradestream.errors import GradestreamError
from streams.service import Health
from streams.worker.agents import Handler, make_app
from streams.worker.faust_patch import Fetch
from streams.worker.partition import Partition, Shared
from streams.worker.replica import Replicas
from streams.worker.sending import Sender
from streams.worker.settings import WorkerSettings
from streams.worker.term import Term

log = logging.getLogger(__name__)

_WATCH_SECONDS = 2.0
_FETCH_PAUSE_SECONDS = 0.03
"""A fetch costs about half a grade, so while the engine is busy, records gather for fewer."""


class Member:
    """Holds the Faust app and the current term. `fail` is told of what it cannot mend."""

    def __init__(
        self,
        shared: Shared,
        settings: WorkerSettings,
        sender: Sender,
        folder: Path,
        changelog_id: str,
        fail: Callable[[BaseException], None],
    ) -> None:
        self._shared, self._settings, self._sender, self._fail = shared, settings, sender, fail
        folder.mkdir(parents=True, exist_ok=True)
        self._app, table = make_app(shared.kafka, settings, shared.layout, folder, self._deliver)
        self._app.before_fetch = partial(shared.engine.lull, _FETCH_PAUSE_SECONDS)
        self._replicas = Replicas(table, changelog_id)
        self._app.on_partitions_revoked.connect(self._on_revoked)
        self._app.on_partitions_assigned.connect(self._on_assigned)
        self._term: Term | None = None
        self._owned: set[int] = set()
        self._changing = asyncio.Lock()
        self._leaving = False
        self._last_fetch = time.monotonic()
        self._store_bytes = 0

    async def run(self) -> None:
        """Returns or raises only if Faust has crashed."""
        await self._app.start()
        await self._app.wait_until_stopped()
        raise self._app.crash_reason or RuntimeError("Faust has stopped")

    async def look_after_files(self) -> None:
        while True:
            await self._replicas.purge()
            self._store_bytes = await asyncio.to_thread(self._replicas.size_bytes)
            await asyncio.sleep(_WATCH_SECONDS)

    async def watch(self) -> None:
        """Logs the loss of Kafka, and gives up on an engine that will not return."""
        in_contact = True
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if self._term and self._term.lease.in_contact != in_contact:
                in_contact = not in_contact
                log.warning("Kafka is back" if in_contact else "Kafka does not answer; retrying")
            # The heartbeats would go on, and keep the partitions from a worker that could use them.
            if _age(self._shared.engine.busy_since) > 3 * self._settings.stuck_seconds:
                raise GradestreamError("the engine is stuck")

    async def leave(self) -> None:
        """Save, and leave the group, so that the others take over at once."""
        self._leaving = True
        await self._on_revoked()
        await self._app.stop()

    def readable(self, number: int) -> Partition | None:
        """The partition, if this worker owns it and has caught up."""
        partition = self._term.partitions.get(number) if self._term else None
        return partition if partition and partition.readable else None

    def health(self, stale_rubric_seconds: float) -> Health:
        term = self._term
        partitions = list(term.partitions.values()) if term else []
        moved = {
            "the engine": self._shared.engine.busy_since,
            "reading from Kafka": self._last_fetch,
            "the router": term.router.busy_since if term else None,
            **{f"partition {each.journal.partition}": each.busy_since for each in partitions},
        }
        stuck = [name for name, at in moved.items() if _age(at) > self._settings.stuck_seconds]
        detail = "ok"
        if stuck:
            detail = f"stuck: {', '.join(stuck)}"
        elif term is None:
            detail = "waiting for partitions"
        elif not term.lease.in_contact:
            detail = "Kafka does not answer"
        elif not all(each.readable for each in partitions):
            detail = "restoring state"
        lag = term.lag if term else 0
        return Health(
            not stuck, detail == "ok", detail, lag, self._store_bytes, stale_rubric_seconds
        )

    def _deliver(self, handler: Handler, fetch: Fetch) -> None:
        self._last_fetch = time.monotonic()
        if self._term and self._term.lease is fetch.lease and not self._leaving:
            try:
                handler(self._term, fetch)
            except Exception as error:  # Faust would restart the agent, without this fetch
                self._leaving = True
                self._fail(error)

    async def _on_revoked(self, *signal: Any, **details: Any) -> None:
        async with self._changing:
            term, self._term = self._term, None
            if term:
                await term.end()

    async def _on_assigned(self, *signal: Any, **details: Any) -> None:
        layout, lease = self._shared.layout, self._app.lease
        async with self._changing:
            if self._leaving:
                return
            try:
                for topic in (layout.journal, layout.changelog):
                    if count := lease.partition_count(topic):
                        layout.check_count(topic, count)
                kept = [
                    each.partition for each in lease.partitions if each.topic == layout.changelog
                ]
                await self._let_go(
                    {e.partition for e in lease.partitions if e.topic == layout.journal}
                )
                replicas = await self._replicas.keep_only(kept, layout.partitions)
                self._term = Term(lease, replicas, self._shared, self._sender, self._fail)
            except Exception as error:
                self._fail(error)

    async def _let_go(self, owned: set[int]) -> None:
        """Wait out the jobs on the old rows. Models hold texts that no erase would now reach."""
        lost, self._owned = self._owned - owned, owned
        await self._shared.engine.run(lambda engine: engine.drop_models() if lost else None)


def _age(since: float | None) -> float:
    return 0.0 if since is None else time.monotonic() - since

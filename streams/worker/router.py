"""Moves events from the input topics into the journal, keyed by question."""

import asyncio
import time

from aiokafka import TopicPartition

from streams.worker import journal
from streams.worker.faust_patch import Fetch, Lease
from streams.worker.inflow import Inflow
from streams.worker.layout import Layout
from streams.worker.merging import TimeMerge
from streams.worker.sending import Sender

_ROUND = 500
_PATIENCE_SECONDS = 5.0
"""How long a partition that the broker does not serve may hold up the others."""


class Router:
    """Routes the input partitions of one assignment."""

    def __init__(self, lease: Lease, layout: Layout, sender: Sender) -> None:
        self._layout, self._sender = layout, sender
        inputs = [each for each in lease.partitions if each.topic in layout.inputs]
        self._merge = TimeMerge(inputs, list(layout.inputs))
        self._inflows = {each: Inflow(lease, each, self._merge.held[each]) for each in inputs}
        self._behind: set[TopicPartition] = set(inputs)
        self._last_served = dict.fromkeys(inputs, time.monotonic())
        self._fetched = asyncio.Event()
        self.routed: dict[TopicPartition, int] = {}
        """The offsets to commit: all before them is in the journal."""
        self.positions: dict[TopicPartition, tuple[int, int]] = {}
        self.busy_since: float | None = None
        for each in inputs:
            lease.resume(each)

    def accept(self, fetch: Fetch) -> None:
        now = time.monotonic()
        self.positions = fetch.positions
        self._behind = set()
        for partition, inflow in self._inflows.items():
            inflow.add(fetch.records.get(partition, ()))
            position, end = fetch.positions.get(partition, (0, 1))
            if inflow.records or position >= end:
                self._last_served[partition] = now
            if position < end and now - self._last_served[partition] < _PATIENCE_SECONDS:
                self._behind.add(partition)
        self._fetched.set()

    async def run(self) -> None:
        while True:
            await self._fetched.wait()
            self._fetched.clear()
            while records := self._merge.take(_ROUND, self._behind):
                self.busy_since = time.monotonic()
                for inflow in self._inflows.values():
                    inflow.adjust()
                await self._sender.send(
                    [each for record in records for each in journal.route(self._layout, record)]
                )
                for record in records:
                    self.routed[TopicPartition(record.topic, record.partition)] = record.offset + 1
            self.busy_since = None
            for partition, inflow in self._inflows.items():
                if not inflow.records and partition in self.positions:
                    # Also past a transaction's marker, which a lag monitor would count for ever.
                    self.routed[partition] = self.positions[partition][0]

    @property
    def lag(self) -> int:
        return sum(inflow.lag(self.positions) for inflow in self._inflows.values())

"""Where the engine's outcomes go: topics, waiting callers, metrics and the upkeep."""

import time
from collections.abc import Iterable, Mapping, Sequence

from gradestream.events import Message
from gradestream.rubrics import Rubric
from streams.engine.journal import Chores, Outcome
from streams.service import Observer
from streams.upkeep import Upkeep
from streams.worker.calls import Calls
from streams.worker.journal import Journaled
from streams.worker.layout import Layout
from streams.worker.sending import Record, Sender

Applied = tuple[Journaled, Outcome]


class Outputs:
    def __init__(
        self, layout: Layout, sender: Sender, calls: Calls, upkeep: Upkeep, observer: Observer
    ) -> None:
        self._layout, self._sender, self._calls = layout, sender, calls
        self._upkeep, self._observer = upkeep, observer
        self._noticed: set[str] = set()

    async def send(self, partition: int, applied: Sequence[Applied]) -> None:
        """Returns once Kafka has acknowledged all of it."""
        layout = self._layout
        records = []
        for source, outcome in applied:
            records += [_record(layout.results, e.question_id, e) for e in outcome.results]
            records += [_record(layout.reviews, e.question_id, e) for e in outcome.reviews]
            for letter in outcome.dead_letters:
                echo = source.echo if letter.origin == source.entry.origin else ()
                record = _record(layout.dead_letters, letter.question_id, letter)
                records.append(record._replace(headers=echo))
            if source.reply_to:
                receipt = outcome.receipt.model_dump_json().encode()
                records += self._calls.reply(source.reply_to, receipt)
        await self._sender.send(records)
        now = time.time()
        for source, outcome in applied:
            self.gained(outcome.chores)
            # An event for every partition counts once.
            if partition == 0 or source.entry.event.question_id is not None:
                self._observer.applied(outcome, max(0.0, now - source.received_at))

    def rubric_records(self, rubrics: Iterable[Rubric]) -> list[Record]:
        return [_record(self._layout.rubrics, each.question_id, each) for each in rubrics]

    def gained(self, chores: Mapping[str, Chores]) -> None:
        self._noticed.update(chores)
        self._upkeep.notice(chores)

    def keep_only(self, partitions: Iterable[int]) -> None:
        """Leave the upkeep of other partitions' questions to their new owners."""
        kept = set(partitions)
        lost = {each for each in self._noticed if self._layout.partitions_of(each)[0] not in kept}
        self._noticed -= lost
        self._upkeep.forget(lost)


def _record(topic: str, question_id: str, message: Message) -> Record:
    return Record(topic, question_id.encode(), message.model_dump_json().encode())

"""A whole service as an event file."""

from collections.abc import AsyncIterator
from typing import Protocol

from streams.engine.queries import Export, ListQuestions, ListWaiting, Query, Reply
from streams.files.events import format_event


class Askable(Protocol):
    """The reading half of a `Service`."""

    async def ask(self, query: Query[Reply]) -> Reply: ...


async def export_lines(service: Askable, journal: bool = False) -> AsyncIterator[bytes]:
    """JSON Lines, a page at a time, that `publish` or `replay` turns back into the same state."""
    question_ids = {each.question.question_id for each in await service.ask(ListQuestions())}
    question_ids |= {each.question_id for each in await service.ask(ListWaiting())}
    for question_id in sorted(question_ids):
        cursor: str | None = ""
        while cursor is not None:
            page = await service.ask(
                Export(question_id=question_id, journal=journal, cursor=cursor)
            )
            yield b"".join(format_event(line.event, line.journal_time) for line in page.lines)
            cursor = page.next

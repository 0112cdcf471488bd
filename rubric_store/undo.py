"""All-or-nothing writes on a back that promises only their order, as a Faust changelog does.

A question's old values are written first, as undo rows, and deleting the first of those commits.
If a crash leaves it in place, the question reads as it was before the write began.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, takewhile

from rubric_store.keyvalues import Change, Readable

UNDO_ROW_BYTES = 950_000


class Undoable:
    """Reads a back's last whole state, and says what to write to it."""

    def __init__(self, back: Readable) -> None:
        self._back = back

    def get(self, key: str) -> bytes | None:
        torn = self._old_values(key.partition("/")[0])
        return torn[key] if key in torn else self._back.get(key)

    def question_ids(self) -> Iterable[str]:
        return self._back.question_ids()

    def ordered_writes(self, changes: Sequence[Change]) -> list[Change]:
        """Writes that make the changes. After any prefix of them, each question is whole."""
        by_question = defaultdict(list)
        for change in changes:
            by_question[change[0].partition("/")[0]].append(change)
        writes: list[Change] = []
        for question, rows in by_question.items():
            writes += self._repairs(question)
            undo = list(_pack((key, self.get(key)) for key, _ in rows)) if len(rows) > 1 else []
            writes += [(_undo_key(question, part), row) for part, row in enumerate(undo)]
            writes += rows
            writes += _deletions(question, range(len(undo)))
        return writes

    def _undo_rows(self, question: str, first: int) -> list[bytes]:
        rows = (self._back.get(_undo_key(question, part)) or b"" for part in count(first))
        return list(takewhile(bool, rows))

    def _old_values(self, question: str) -> dict[str, bytes | None]:
        lines = (
            line.partition(b" ") for r in self._undo_rows(question, 0) for line in r.split(b"\n")
        )
        return {json.loads(key): value or None for key, _, value in lines}

    def _repairs(self, question: str) -> list[Change]:
        """Finishes the undoing or the tidying that a crash cut short."""
        first = 0 if self._back.get(_undo_key(question, 0)) else 1
        parts = range(first, first + len(self._undo_rows(question, first)))
        return [*self._old_values(question).items(), *_deletions(question, parts)]


def _undo_key(question: str, part: int) -> str:
    return f"{question}/undo/{part}"


def _deletions(question: str, parts: range) -> list[Change]:
    """Part 0 goes first, as the commit; the rest go from the end, so that leftovers are found."""
    order = sorted(parts, key=lambda part: (part != 0, -part))
    return [(_undo_key(question, part), None) for part in order]


def _pack(old_values: Iterable[Change]) -> Iterator[bytes]:
    """Lines of a key and a row. Keys have no spaces, and rows are one line of JSON."""
    lines: list[bytes] = []
    size = 0
    for key, value in old_values:
        line = json.dumps(key).encode() + b" " + (value or b"")
        if lines and size + len(line) > UNDO_ROW_BYTES:
            yield b"\n".join(lines)
            lines, size = [], 0
        lines.append(line)
        size += len(line) + 1
    yield b"\n".join(lines)

"""Orders a question's waiting answers so that each key press teaches the model most."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from models.live.context import Passage


@dataclass(frozen=True, slots=True)
class Candidate:
    """An answer that no person has graded, with the model's latest verdict."""

    answer_id: str
    text: str
    grade: int
    confidence: float
    needs_review: bool
    flags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Group:
    """Answers of the same meaning, the most typical first."""

    answer_ids: tuple[str, ...]
    spot_check: bool = False


def plan_review(
    candidates: Iterable[Candidate],
    graded: Sequence[str],
    read: Callable[[str], Passage],
    limit: int = 20,
) -> list[Group]:
    """The next groups to show, most useful first."""
    waiting = sorted((c for c in candidates if c.needs_review), key=lambda c: c.confidence)
    return [Group((each.answer_id,)) for each in waiting[:limit]]

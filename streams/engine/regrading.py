"""New revisions of the model's results, a few at a time so that grading is not held up."""

from itertools import islice

from gradestream.operations import Refresh, Regrade
from gradestream.results import Result
from rubric_store.rows import AnswerRow, Head
from streams.engine import judging
from streams.engine.step import Step

FIRST_STEP = 20
SKIPPED_PER_GRADED = 10
"""Passing over an answer is this much cheaper than grading it."""
CONFIDENCE_WORTH_TELLING = 0.1


def regrade(step: Step, event: Regrade) -> None:
    if event.answer_id is None:
        start(step)
    elif not (answer := step.known_answer(event.answer_id)).verdicts:
        _regrade(step, answer)


def start(step: Step) -> None:
    """Begin grading again all the answers that no person has graded."""
    head = step.rows.head
    head.regrade_slots = (0, head.ungraded.next_slot)
    _go_on_regrading(step, FIRST_STEP)


def refresh(step: Step, event: Refresh) -> None:
    head = step.rows.head
    if head.regrade_slots:
        _go_on_regrading(step, event.limit)
        return
    budget = event.limit * SKIPPED_PER_GRADED
    while budget > 0 and is_refresh_due(head):
        if head.refresh_from is None:
            head.refresh_from, head.refreshed_lessons = 0, head.lessons
        answer = next(step.rows.answers("in_review", head.refresh_from), None)
        head.refresh_from = answer.slots["in_review"] + 1 if answer else None
        if answer is None or answer.verdicts or answer.lessons == head.lessons:
            budget -= 1
            continue
        budget -= SKIPPED_PER_GRADED
        result = _predict(step, answer)
        if _is_news(result, answer.result):
            judging.issue(step, answer, result)


def is_refresh_due(head: Head) -> bool:
    """Whether answers that await review may have been graded before the latest lesson."""
    behind = head.refresh_from is not None or head.refreshed_lessons < head.lessons
    return behind and head.in_review.count > 0


def _go_on_regrading(step: Step, limit: int) -> None:
    rows, head = step.rows, step.rows.head
    first, end = head.regrade_slots or (0, 0)
    listed = islice(rows.roster("ungraded").items(first), limit + 1)
    ahead = [(slot, answer_id) for slot, answer_id in listed if slot < end]
    for _, answer_id in ahead[:limit]:
        _regrade(step, rows.need(AnswerRow, answer_id))
    head.regrade_slots = (ahead[limit][0], end) if len(ahead) > limit else None


def _regrade(step: Step, answer: AnswerRow) -> None:
    result = _predict(step, answer)
    if not judging.is_same(result, answer):
        judging.issue(step, answer, result)


def _predict(step: Step, answer: AnswerRow) -> Result:
    whose = judging.next_revision(answer.result)
    return judging.model_result(step.tools, step.rows, answer.text, whose)


def _is_news(result: Result, latest: Result) -> bool:
    return (
        (result.label, result.score) != (latest.label, latest.score)
        or result.needs_review != latest.needs_review
        or abs(result.confidence - latest.confidence) >= CONFIDENCE_WORTH_TELLING
    )

"""New revisions of the model's results, a few at a time so that grading is not held up."""

from itertools import islice

from gradestream.operations import Refresh, Regrade
from gradestream.results import Result
from rubric_store.question_rows import QuestionRows
from rubric_store.rows import AnswerRow, Head
from streams.engine import judging
from streams.engine.step import Step

FIRST_STEP = 20
SKIPPED_PER_GRADED = 25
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


def recheck_since(head: Head, lesson: int) -> None:
    """A grade has been taken back, so check the results that may have followed from it."""
    if head.ungraded.count:
        head.recheck = (0, min(lesson, head.recheck[1]) if head.recheck else lesson)


def refresh(step: Step, event: Refresh) -> None:
    rows, head = step.rows, step.rows.head
    if head.regrade_slots:
        _go_on_regrading(step, event.limit)
        return
    budget = event.limit * SKIPPED_PER_GRADED
    while budget > 0 and is_refresh_due(head):
        answer = _next_to_recheck(rows, *head.recheck) if head.recheck else _next_in_review(rows)
        if answer is None or answer.verdicts or answer.lessons == head.lessons:
            budget -= 1
            continue
        budget -= SKIPPED_PER_GRADED
        result = _predict(step, answer)
        if _is_news(result, answer.result):
            judging.issue(step, answer, result)


def is_refresh_due(head: Head) -> bool:
    """Whether a recheck is owed, or answers that await review predate the latest lesson."""
    behind = head.refresh_from is not None or head.refreshed_lessons < head.lessons
    return head.recheck is not None or (behind and head.in_review.count > 0)


def _next_in_review(rows: QuestionRows) -> AnswerRow | None:
    head = rows.head
    if head.refresh_from is None:
        head.refresh_from, head.refreshed_lessons = 0, head.lessons
    answer = next(rows.answers("in_review", head.refresh_from), None)
    head.refresh_from = answer.slots["in_review"] + 1 if answer else None
    return answer


def _next_to_recheck(rows: QuestionRows, slot: int, lesson: int) -> AnswerRow | None:
    """The next answer, if since the lesson it has been revised or has copied a person's grade."""
    answer = next(rows.answers("ungraded", slot), None)
    rows.head.recheck = (answer.slots["ungraded"] + 1, lesson) if answer else None
    if answer is None or answer.lessons < lesson:
        return None
    return answer if answer.result.source == "match" or answer.result.revision > 1 else None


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
        judging.mark_differs(result, latest)
        or result.needs_review != latest.needs_review
        or abs(result.confidence - latest.confidence) >= CONFIDENCE_WORTH_TELLING
    )

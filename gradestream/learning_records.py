"""A result as a gradebook or a learning record store takes it.

A grade that awaits review is left out of both, so that a doubt never lands on a student.
"""

import json
from datetime import UTC, datetime
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from gradestream.errors import GradestreamError
from gradestream.results import Result


def lti_score(result: Result, *, user_id: str | None = None) -> dict[str, Any]:
    """The body to POST to a line item's `scores` (LTI Assignment and Grade Services 2.0).

    `user_id` is the `sub` of the LTI launch; left out, it is the result's `student_id`.
    """
    score: dict[str, Any] = {
        "userId": user_id or _student_of(result),
        "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "activityProgress": "Completed",
        "gradingProgress": "PendingManual" if result.needs_review else "FullyGraded",
    }
    if result.needs_review:
        return score
    if result.final_score < 0 or result.max_score <= 0:
        raise GradestreamError(
            f"LTI takes no score of {result.final_score:g} in {result.max_score:g}"
        )
    score |= {"scoreGiven": result.final_score, "scoreMaximum": result.max_score}
    if result.explanation.feedback:
        score["comment"] = result.explanation.feedback
    return score


def xapi_statement(result: Result, *, activity_id: str, home_page: str) -> dict[str, Any]:
    """An xAPI 1.0.3 statement that the student answered the question.

    `activity_id` is the question's IRI, and `home_page` the URL of the system that gave the
    `student_id`. The same revision makes the same statement, so a store drops a repeat.
    """
    outcome: dict[str, Any] = {"completion": True}
    if not result.needs_review:
        outcome["success"] = result.final_score == result.max_score
        outcome["score"] = {"raw": result.final_score, "max": result.max_score}
        if abs(result.final_score) <= result.max_score != 0:
            outcome["score"]["scaled"] = result.final_score / result.max_score
    key = json.dumps([activity_id, result.question_id, result.answer_id, result.revision])
    return {
        "id": str(uuid5(NAMESPACE_URL, key)),
        "actor": {"account": {"homePage": home_page, "name": _student_of(result)}},
        "verb": {"id": "http://adlnet.gov/expapi/verbs/answered", "display": {"en": "answered"}},
        "object": {"id": activity_id},
        "result": outcome,
    }


def _student_of(result: Result) -> str:
    if result.student_id is None:
        raise GradestreamError(f"answer {result.answer_id!r} was sent without a `student_id`")
    return result.student_id

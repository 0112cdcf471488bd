"""Import and export: a teacher's table in, and the grades out."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel

from gradestream.errors import GradestreamError
from gradestream.events import Answer, Grade, Question
from streams.engine.queries import GetQuestion, ListAnswers, ListQuestions
from streams.engine.views import AnswerView
from streams.files.options import TableOptions
from streams.files.sources import Source, TableError
from streams.files.tables import read_tables
from streams.files.writers import table_bytes
from streams.pages.rendering import page
from streams.pages.sending import grader_of
from streams.service import Service

MAX_UPLOAD_BYTES = 20_000_000
MAX_UPLOAD_ANSWERS = 20_000
"""The browser waits while they are graded."""
EVENTS_A_BATCH = 25
"""Few, so that students who are answering now need not wait behind an upload."""

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
COLUMNS = [
    "question_id",
    "question",
    "reference",
    "answer_id",
    "student_id",
    "answer",
    "label",
    "score",
    "max_score",
    "predicted_label",
    "predicted_score",
    "confidence",
    "needs_review",
    "final_score",
    "graded_by",
]


class UploadOptions(BaseModel):
    """The fields of `TableOptions` that the page offers."""

    question_column: str = ""
    answer_column: str = ""
    grade_column: str = ""
    reference_column: str = ""
    student_column: str = ""
    sheet: str = ""
    question: str = ""
    reference: str = ""
    scale: str = ""
    language: str = ""
    zeros_are_grades: bool = False


class Upload(UploadOptions):
    file: UploadFile


@dataclass
class Report:
    """What an upload did."""

    name: str
    notes: list[str]
    questions: list[Question]
    answers: int = 0
    grades: int = 0
    unchanged: int = 0
    refusals: list[str] = field(default_factory=list)


def add_table_pages(router: APIRouter, service: Service) -> None:
    async def tables_page(
        options: UploadOptions, error: GradestreamError | None = None, report: Report | None = None
    ) -> Response:
        every = await service.ask(ListQuestions())
        limits = {"most_bytes": MAX_UPLOAD_BYTES, "most_answers": MAX_UPLOAD_ANSWERS}
        return page("tables", error, every=every, options=options, report=report, **limits)

    @router.get("/tables")
    async def tables() -> Response:
        return await tables_page(UploadOptions())

    @router.post("/tables")
    async def upload(request: Request, form: Annotated[Upload, Form()]) -> Response:
        try:
            report = await _import(service, form, grader_of(request))
        except GradestreamError as error:
            return await tables_page(form, error)
        return await tables_page(UploadOptions(), report=report)

    @router.get("/tables/download")
    async def download(kind: Literal["csv", "xlsx"] = "csv", q: str = "") -> Response:
        if q:
            summaries = [await service.ask(GetQuestion(question_id=q))]
        else:
            summaries = await service.ask(ListQuestions())
        rows = [
            _row(summary.question, answer)
            for summary in summaries
            async for answer in _answers(service, summary.question.question_id)
        ]
        content = await asyncio.to_thread(table_bytes, COLUMNS, rows, kind)
        headers = {"Content-Disposition": f'attachment; filename="grades.{kind}"'}
        return Response(content, 200, headers, MEDIA_TYPES[kind])


async def _import(service: Service, form: Upload, grader_id: str | None) -> Report:
    source = Source(form.file.filename or "the table", await form.file.read())
    given = {name: value for name, value in form.model_dump(exclude={"file"}).items() if value}
    known = {s.question.question_id: s.question for s in await service.ask(ListQuestions())}
    book = await asyncio.to_thread(read_tables, [source], TableOptions(**given), known)
    if len(book.entries) > MAX_UPLOAD_ANSWERS:
        raise TableError(
            f"{source.name} has {len(book.entries):,} answers, and this page takes "
            f"{MAX_UPLOAD_ANSWERS:,} at a time. Split it, or send it with `gradestream publish`."
        )
    rows = {(e.answer.question_id, e.answer.answer_id): e.where for e in book.entries}
    events = [_signed(each, grader_id) for each in book.events()]
    report = Report(source.name, book.notes, list(book.questions.values()))
    for start in range(0, len(events), EVENTS_A_BATCH):
        batch = events[start : start + EVENTS_A_BATCH]
        for sent, receipt in zip(batch, await service.submit(batch), strict=True):
            if receipt.status in ("refused", "failed"):
                row = rows.get((sent.question_id, getattr(sent, "answer_id", "")))
                report.refusals.append(f"{row or f'Question {sent.question_id}'}: {receipt.reason}")
            elif not isinstance(sent, Question):
                is_new = receipt.status != "duplicate"
                report.unchanged += not is_new
                report.grades += is_new and isinstance(sent, Grade)
                report.answers += is_new and isinstance(sent, Answer)
    return report


def _signed(event: Question | Answer | Grade, grader_id: str | None) -> Question | Answer | Grade:
    if isinstance(event, Grade) and event.grader_id is None:
        return event.model_copy(update={"grader_id": grader_id})
    return event


async def _answers(service: Service, question_id: str) -> AsyncIterator[AnswerView]:
    start: int | None = 0
    while start is not None:
        found = await service.ask(ListAnswers(question_id=question_id, start=start))
        for answer in found.answers:
            yield answer
        start = found.next


def _row(question: Question, answer: AnswerView) -> list[str | float | bool | None]:
    """People's grades and the model's stay apart, so that the table can be uploaded again."""
    result = answer.result
    by_person = result.source == "human"
    grade, blank = [result.label, result.score], [None, None]
    return [
        question.question_id,
        question.text,
        next(iter(question.references), None),
        answer.answer_id,
        result.student_id,
        answer.text,
        *(grade if by_person else blank),
        result.max_score,
        *(blank if by_person else grade),
        None if by_person else result.confidence,
        result.needs_review,
        result.score,
        result.source,
    ]

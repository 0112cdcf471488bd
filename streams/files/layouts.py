"""Where a row's answers are: one a row in a plain table, one a question in a quiz export."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from streams.files.cells import unescaped
from streams.files.columns import Header, full_marks, name_key, wording_key
from streams.files.markup import without_html
from streams.files.options import TableOptions
from streams.files.sources import TableError

Kind = Literal["plain", "Moodle", "Canvas", "Google Forms"]

_PERSON = ("student", "first_name", "last_name")
_NAMED = ("question_id", "question", "answer_id", "answer", "student", "max_score", "split")
_SINGLE = (*_NAMED, "label", "score", "first_grader", "second_grader")
_OPTIONAL = ("first_name", "last_name", "grader_id", "feedback", "language")
_CANVAS_QUESTION = re.compile(r"\s*(\d+):\s*(.*)", re.DOTALL)
_CANVAS_POINTS = re.compile(r"\s*\d[\d.,eE+\s]*$")


@dataclass
class Slot:
    """The place of one answer in each row."""

    columns: dict[str, int]
    """By role."""
    references: list[int] = field(default_factory=list)
    stated: dict[str, str] = field(default_factory=dict)
    """By role, what the header itself says."""
    name: str = ""
    """Tells a row's answers apart."""


def kind_of(header: Header, options: TableOptions) -> Kind | None:
    """The kind of table that has this header, if it is one."""
    if options.answer_column is not None:
        return "plain" if header.matching(options.answer_column) else None
    if _forms_questions(header):
        return "Google Forms"
    if _canvas_questions(header):
        return "Canvas"
    if header.has("answer"):
        return "plain"
    return "Moodle" if header.numbered("answer") else None


def slots_of(header: Header, kind: Kind, options: TableOptions) -> list[Slot]:
    """The places of a row's answers."""
    if kind == "plain":
        return [_plain_slot(header, options)]
    if kind == "Moodle":
        slots = _moodle_slots(header, options)
    else:
        _refuse_flags(header, options)
        slots = _canvas_slots(header) if kind == "Canvas" else _forms_slots(header)
    person = {role: found[0] for role in _PERSON if (found := header.usual(role))}
    if kind == "Canvas" and header.matching("id"):
        person["student"] = header.matching("id")[0]  # `sis_id` is blank for some students.
    if options.student_column is not None:
        person["student"] = header.flagged(options.student_column, "--student-column")
    for slot in slots:
        slot.columns.update(person)
    return slots


def _refuse_flags(header: Header, options: TableOptions) -> None:
    for name, value in vars(options).items():
        if value is not None and "_column" in name and name != "student_column":
            raise TableError(
                f"{header.where}: --{name.replace('_', '-')} does not fit a table with a column "
                "for each question. Leave it out, or pick one question with --answer-column"
            )


def _flagged_columns(header: Header, options: TableOptions) -> dict[str, int]:
    columns = {
        role: header.flagged(name, f"--{role.replace('_', '-')}-column")
        for role in (*_NAMED, "reference", "grade")
        if (name := getattr(options, f"{role}_column")) is not None
    }
    if options.grader_columns is not None:
        names = options.grader_columns.split(",")
        if len(names) != 2:
            raise TableError(f"--grader-columns {options.grader_columns!r}: give FIRST,SECOND")
        for role, name in zip(("first_grader", "second_grader"), names, strict=True):
            columns[role] = header.flagged(name, "--grader-columns")
    return columns


def _plain_slot(header: Header, options: TableOptions) -> Slot:
    columns = _flagged_columns(header, options)
    if "reference" in columns:
        references = [columns.pop("reference")]
    else:
        references = sorted([*header.usual("reference"), *header.numbered("reference").values()])
    if "grade" in columns:
        columns["label"] = columns.pop("grade")
    usual = {role: header.usual(role) for role in (*_SINGLE, *_OPTIONAL) if role not in columns}
    if "label" in columns:
        del usual["score"]
    elif usual["score"] and "label" not in header.keys:
        usual["score"] += usual.pop("label")  # Beside a score, `grade` may be the school year.
    if usual.get("question") and {"question", "questiontext"} <= set(header.keys):
        usual["question"] = [header.keys.index("questiontext")]
        if usual.get("question_id") == []:
            usual["question_id"] = [header.keys.index("question")]
    for role, found in usual.items():
        if len(found) > 1 and role in _SINGLE:
            named = "grade" if role in ("label", "score") else role.replace("_", "-")
            flag = "--grader-columns" if role.endswith("grader") else f"--{named}-column"
            raise TableError(
                f"{header.where}: any of {header.listed(found)} could be the "
                f"{named.replace('-', ' ')}. Name one with {flag}, or rename the others"
            )
        if found:
            columns[role] = found[0]
    return _with_full_marks(Slot(columns, references), header)


def _with_full_marks(slot: Slot, header: Header) -> Slot:
    for role in ("label", "score"):
        if role in slot.columns and (most := full_marks(header.names[slot.columns[role]])[1]):
            slot.stated["max_score"] = most
    return slot


def _moodle_slots(header: Header, options: TableOptions) -> list[Slot]:
    answers = header.numbered("answer")
    if len(answers) > 1:
        _refuse_flags(header, options)
    roles = ("answer", "question", "label", "score", "max_score", "feedback")
    numbered = {role: header.numbered(role) for role in roles}
    references = header.numbered("reference")
    # The Grades report heads each question's marks `Q. 1 /2.00`; teachers paste those in.
    for at, key in enumerate(header.keys):
        if re.fullmatch(r"q\d{1,4}", key) and full_marks(header.names[at])[1]:
            numbered["score"].setdefault(int(key[1:]), at)
    slots = []
    for number, at in sorted(answers.items()):
        own = {role: found[number] for role, found in numbered.items() if number in found}
        if len(answers) == 1 and not {"label", "score"} & own.keys():
            slot = _plain_slot(header, options)  # With one question, the total is its grade.
            slot.columns.update(own)
        else:
            slot = _with_full_marks(Slot(own), header)
        if number in references:
            slot.references = [references[number]]
        slot.name = header.names[at].strip()
        slots.append(slot)
    return slots


def _canvas_questions(header: Header) -> list[tuple[int, re.Match[str]]]:
    """`123: Question`, each followed by a column that is headed by its full marks."""
    matches = enumerate(map(_CANVAS_QUESTION.fullmatch, header.names[:-1]))
    questions = [(at, question) for at, question in matches if question]
    has_points = any(_CANVAS_POINTS.match(header.names[at + 1]) for at, _ in questions)
    return questions if has_points and header.familiarity else []


def _canvas_slots(header: Header) -> list[Slot]:
    return [
        Slot(
            {"answer": at, "score": at + 1},
            stated={
                "question_id": question[1],
                # Canvas writes a question's line breaks as a backslash and an n.
                "question": re.sub(r"\s+\\n\s*|\\n\s+", "\n", without_html(question[2])),
                "max_score": header.names[at + 1].strip(),
            },
            name=question[1],
        )
        for at, question in _canvas_questions(header)
    ]


def _forms_questions(header: Header) -> list[dict[str, int]]:
    """The columns `Q`, `Q [Score]` and `Q [Feedback]` of each question."""
    tagged: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, name in enumerate(header.names):
        stem, _, tag = name.strip().rpartition("[")
        if tag.endswith("]"):
            tagged[wording_key(stem)][name_key(tag)].append(at)
    questions = []
    for at, name in enumerate(header.names):
        tags = tagged.get(wording_key(name), {}) if name.strip() else {}
        score, feedback = "score", "feedback"
        if "score" not in tags:  # In another language, the two follow their question.
            following = [tag for tag, places in tags.items() if places[:1] in ([at + 1], [at + 2])]
            if len(following) == 2 and "predictedlabel" not in following:
                score, feedback = following
        if tags.get(score):
            found = {"score": tags[score], "feedback": tags.get(feedback)}
            questions.append({"answer": at, **{k: v.pop(0) for k, v in found.items() if v}})
    return questions


def _forms_slots(header: Header) -> list[Slot]:
    slots = []
    earlier: Counter[str] = Counter()
    for columns in _forms_questions(header):
        name = unescaped(header.names[columns["answer"]]).strip()
        slot = Slot(columns, stated={"question": without_html(name)}, name=name)
        if repeat := earlier[wording_key(name)]:  # Two questions may both be "Why?".
            slot.name += f" ({repeat + 1})"
            slot.stated["repeat"] = str(repeat)
        earlier[wording_key(name)] += 1
        slots.append(slot)
    return slots

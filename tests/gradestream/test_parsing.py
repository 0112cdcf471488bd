import json

import pytest

from gradestream.errors import InvalidEventError
from gradestream.parsing import OversizedEventError, dead_letter, encode_event, parse_event

ANSWER = {"question_id": "q", "answer_id": "a", "text": "secret"}


def test_the_type_may_come_from_the_topic_and_ids_may_be_integers():
    event = parse_event(b'{"question_id": 1, "answer_id": 2, "text": "", "new": 0}', "answer")
    assert (event.type, event.question_id, event.answer_id) == ("answer", "1", "2")


def test_null_is_a_field_left_out_but_stays_in_metadata():
    question = parse_event({"question_id": "q", "text": "?", "references": None}, "question")
    answer = parse_event(ANSWER | {"metadata": {"hint": None}}, "answer")
    assert (question.references, answer.metadata) == ((), {"hint": None})
    assert parse_event(encode_event(answer)) == answer


@pytest.mark.parametrize(
    ("sent", "expected", "cause"),
    [
        (b'{"text": "secret', "answer", "not valid UTF-8 JSON"),
        (b'{"text": "secret \xff"}', "answer", "not valid UTF-8 JSON"),
        (b'{"text": "secret \\ud800"}', "answer", "not valid UTF-8 JSON"),
        (b"[" * 5000, "answer", "not valid UTF-8 JSON"),
        (b'["secret"]', "answer", "must be a JSON object"),
        (ANSWER, None, "`type` is missing; give one of: question, answer, grade, erase"),
        (ANSWER | {"type": "grade"}, "answer", "cannot be 'grade' here; give one of: answer"),
        (ANSWER | {"type": ["answer"]}, None, "cannot be ['answer']"),
        ({"text": "secret"}, "answer", "`question_id` is missing; `answer_id` is missing"),
        (ANSWER | {"text": ["secret"]}, "answer", "`text`: Input should be a valid string"),
        (ANSWER | {"text": "secret" * 4000}, "answer", "24,000 characters; the limit is 20,000"),
        (ANSWER | {"text": "secret \ud800"}, "answer", "valid Unicode"),
        (b'{"metadata": {"a": %b}}' % (b"[" * 63 + b"]" * 63), "answer", "more than 64 levels"),
        (ANSWER, "grade", "needs `label` or `score`"),
        (ANSWER | {"score": "4"}, "grade", "`score`: Input should be a valid number, not '4'"),
        (ANSWER | {"references": "one"}, "question", "`references`: Input should be a list"),
        (ANSWER | {"scale": "3way"}, "question", "'semeval-5way', not '3way'"),
        ({"answer_id": "a"}, "erase", "needs `student_id`"),
    ],
)
def test_a_bad_event_gets_its_cause_without_the_students_words(sent, expected, cause):
    with pytest.raises(InvalidEventError) as refusal:
        parse_event(sent, expected)
    assert cause in str(refusal.value) and "secret" not in str(refusal.value)


@pytest.mark.parametrize("expected", ["answer", None])
def test_the_size_limit_is_exact(expected):
    sent = json.dumps(ANSWER | {"type": "answer"}).encode().ljust(256_000)
    assert parse_event(sent, expected).text == "secret"
    with pytest.raises(OversizedEventError, match="256,000 bytes"):
        parse_event(sent + b" ", expected)


@pytest.mark.parametrize("original", [b"", "é".encode(), b"\xff\xfe", b"\x00" * 500_000], ids=len)
def test_a_dead_letter_keeps_the_original_bytes_in_one_message(original):
    letter = dead_letter(original, "bad")
    assert (letter.original_bytes, letter.truncated) == (original, False)
    assert len(letter.model_dump_json()) < 900_000


def test_a_dead_letter_finds_the_ids_in_broken_json():
    letter = dead_letter(b'{"question_id": "q\\u00e9", "student_id": 7, "text": "cut', "bad")
    assert (letter.question_id, letter.student_id, letter.answer_id) == ("qé", "7", None)


@pytest.mark.parametrize(
    ("scale", "field"), [("5way", "`scale`"), ({"max": 5, "step": 0}, "`scale.step`")]
)
def test_a_bad_scale_is_named_by_the_fields_that_were_sent(scale, field):
    with pytest.raises(InvalidEventError, match=field):
        parse_event({"question_id": "q", "text": "Why?", "scale": scale}, "question")

import logging
from dataclasses import replace

import pytest

from gradestream.parsing import encode_event, parse_event
from streams.engine import queries
from tests.support.bench import REFERENCE, Bench, answer, grade, question
from tests.support.fake_grader import POISON, FakeModel


def test_an_answer_gets_a_result_with_its_ids_and_metadata():
    result = Bench(question()).result(answer("a", REFERENCE, student_id="s", metadata={"n": None}))
    assert (result.label, result.score, result.revision, result.source) == (
        "correct",
        1,
        1,
        "model",
    )
    assert (result.student_id, result.metadata, result.needs_review) == ("s", {"n": None}, False)


def test_an_answer_sent_again_gets_the_same_result_although_the_model_has_learned():
    bench = Bench(question(), grade("g", "partial", text="a gap somewhere", feedback="Where?"))
    bench.rebuild()
    first = bench.result(answer("a", "somewhere a gap"))
    assert first.explanation.feedback == "Where?" and first.explanation.exemplars
    bench.send(grade("g", "incorrect", feedback="No."))
    again = bench.send(answer("a", "somewhere a gap"))
    assert (again.receipt.status, again.results) == ("duplicate", [first])


@pytest.mark.parametrize("event", [answer("a", "secret"), grade("a", "correct", text="secret")])
def test_the_same_id_with_another_text_is_refused(event):
    reason = Bench(question(), answer("a", "one")).refusal(event)
    assert "another text" in reason and "secret" not in reason


def test_an_empty_answer_gets_the_lowest_grade_and_no_review():
    result = Bench(question()).result(answer("a", " "))
    assert (result.label, result.flags, result.needs_review) == ("incorrect", ("empty",), False)


def test_a_human_grade_wins_and_counts_for_the_next_answer():
    bench = Bench(question(), answer("a", "there is a gap"))
    human = bench.result(grade("a", " Correct "))
    assert (human.label, human.source, human.revision, human.confidence) == (
        "correct",
        "human",
        2,
        1,
    )
    assert bench.result(answer("b", "there is a big gap")).label == "correct"
    assert bench.result(answer("c", "there is a gap")).source == "match"


def test_a_label_off_the_scale_is_refused_with_the_choices():
    reason = Bench(question(), answer("a", "x")).refusal(grade("a", "great"))
    assert "'great'" in reason and "correct, partial, incorrect" in reason


def test_a_score_between_steps_is_kept_in_expected_score():
    bench = Bench(question(scale={"max": 5, "step": 0.5}))
    result = bench.result(grade("a", score=3.6, text="x"))
    assert (result.score, result.expected_score, result.max_score) == (3.5, 3.6, 5)
    assert (result.label, result.probabilities) == (None, None)


def test_a_retraction_gives_the_answer_back_to_the_model_and_to_the_queue():
    bench = Bench(question(), answer("a", "a gap"), grade("a", "correct"))
    outcome = bench.send(grade("a", retract=True))
    (result,) = outcome.results
    assert (result.source, result.label, result.revision) == ("model", "incorrect", 3)
    assert [review.needs_review for review in outcome.reviews] == [True]
    assert bench.result(answer("b", "a gap")).source == "model"
    assert bench.send(grade("a", retract=True)).receipt.status == "duplicate"


def test_an_answer_that_follows_its_grade_adds_its_student_and_metadata():
    bench = Bench(question(), grade("a", "correct", text="x"))
    result = bench.result(answer("a", "x", student_id="s", metadata={"turn": 1}))
    assert (result.source, result.revision, result.student_id) == ("human", 2, "s")
    assert result.metadata == {"turn": 1}


@pytest.mark.parametrize(
    ("labels", "settled", "confidence", "needs_review"),
    [
        (["incorrect", "correct"], "correct", 0.5, True),
        (["correct", "incorrect"], "correct", 0.5, True),
        (["incorrect", "correct", "incorrect"], "incorrect", 0.6667, False),
    ],
)
def test_graders_who_disagree_are_all_kept_and_settled(labels, settled, confidence, needs_review):
    grades = [grade("a", label, grader_id=f"t{n}") for n, label in enumerate(labels)]
    bench = Bench(question(), answer("a", "x"), *grades)
    view = bench.ask(queries.GetAnswer, answer_id="a")
    assert [verdict.label for verdict in view.verdicts] == labels
    assert (view.result.label, view.result.confidence) == (settled, confidence)
    assert (view.result.flags, view.result.needs_review) == (("graders_disagree",), needs_review)


def test_a_graders_later_grade_replaces_only_their_own():
    bench = Bench(question(), grade("a", "correct", text="x", grader_id="t1"))
    bench.send(grade("a", "incorrect", grader_id="t2"))
    assert [each.answer.answer_id for each in bench.ask(queries.ListSuspects)] == ["a"]
    result = bench.result(grade("a", "incorrect", grader_id="t1"))
    assert (result.label, result.flags, bench.summary.backlog) == ("incorrect", (), 0)


@pytest.mark.parametrize(
    ("scores", "settled", "flags"),
    [([4, 4.5], 4.25, ()), ([0, 5, 4.5], 4.5, ("graders_disagree",))],
)
def test_points_are_settled_by_the_median(scores, settled, flags):
    grades = [grade("a", score=s, text="x", grader_id=f"t{s}") for s in scores]
    result = Bench(question(scale={"max": 5, "step": 0.5}), *grades).latest("a")
    assert (result.expected_score, result.flags) == (settled, flags)


def test_a_grader_that_raises_fails_one_event_and_logs_no_student_text(caplog):
    bench = Bench(question(), grade("a", "correct", text=POISON))
    before = dict(bench.store.rows)
    with caplog.at_level(logging.ERROR):
        receipt = bench.send(grade("a", retract=True)).receipt
    assert (receipt.status, bench.store.rows) == ("failed", before)
    assert "RuntimeError" in caplog.text and POISON not in caplog.text + receipt.reason
    assert bench.result(answer("b", POISON + " now")).label == "correct"


def test_an_event_too_large_for_a_row_is_refused_and_teaches_nothing():
    bench = Bench(question(), answer("a", "a gap"))
    long = "\x01" * 20_000
    for n in range(7):
        bench.send(grade("a", "correct", grader_id=f"t{n}", feedback=long))
    assert "limit is 900,000" in bench.refusal(grade("a", "partial", grader_id="u", feedback=long))


@pytest.mark.parametrize(
    "value", [b"[" * 62 + b"]" * 62, b"9" * 400, b"1e300", b"-0.0", b'"\\u0000"'], ids=len
)
def test_any_metadata_that_is_accepted_comes_back_from_the_store_and_an_export(value):
    sent = b'{"question_id": "q", "answer_id": "a", "text": "", "metadata": {"x": %b}}' % value
    event = parse_event(sent, "answer")
    lines = Bench(event, question()).export()
    copy = Bench(*(parse_event(encode_event(line.event)) for line in lines))
    assert copy.latest("a").metadata == event.metadata


def test_trying_an_answer_stores_nothing():
    bench = Bench(question())
    assert bench.ask(queries.TryAnswer, text=REFERENCE).label == "correct"
    assert bench.summary.answers == 0


def test_a_copy_of_a_disputed_answer_reaches_the_review_queue(monkeypatch):
    predict = FakeModel.predict
    monkeypatch.setattr(
        FakeModel, "predict", lambda *given: replace(predict(*given), flags=("graders_disagree",))
    )
    bench = Bench(question(), grade("tied", "correct", text="x", grader_id="t1"))
    bench.send(grade("tied", "incorrect", grader_id="t2"))
    bench.send(answer("copy", "x"))
    (group,) = bench.ask(queries.PlanReview)
    assert [each.answer_id for each in group.answers] == ["copy"]

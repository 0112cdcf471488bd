import random

import pytest

from gradestream.operations import ExcludeExemplar, PinRubric
from gradestream.parsing import encode_event, parse_event
from streams.engine import queries
from tests.support.bench import Bench, answer, grade, question


@pytest.fixture
def source():
    bench = Bench(question(), answer("a", "a gap", student_id="s", metadata={"turn": None}))
    bench.send(grade("a", "correct", grader_id="t1", feedback="Yes"))
    bench.send(grade("a", "partial", grader_id="t2"))
    bench.rebuild()
    bench.send(grade("b", "incorrect", text="too old"))
    bench.send(grade("c", "partial", text="broken"))
    bench.rebuild()
    bench.send(PinRubric(question_id="q", version=1))
    bench.send(ExcludeExemplar(question_id="q", answer_id="b"))
    bench.send(answer("d", "gap a"))
    bench.send(grade("early", "correct"))
    return bench


def events_of(bench):
    return [parse_event(encode_event(line.event)) for line in bench.export()]


def test_an_export_makes_the_same_state_and_a_second_import_changes_nothing(source):
    copy = Bench(*events_of(source))
    assert copy.export() == source.export()
    for query in (queries.GetQuestion, queries.GetRubricHistory, queries.ListReviews):
        assert copy.ask(query) == source.ask(query)
    rows = dict(copy.store.rows)
    assert Bench(*events_of(source), store=copy.store).store.rows == rows
    assert copy.result(grade("d", "correct")) == source.result(grade("d", "correct"))


@pytest.mark.parametrize("seed", range(10))
def test_no_grade_is_lost_and_no_revision_falls_if_an_export_arrives_shuffled(source, seed):
    events = events_of(source)
    random.Random(seed).shuffle(events)
    copy = Bench(*events)
    for view in source.ask(queries.ListAnswers).answers:
        copied = copy.ask(queries.GetAnswer, answer_id=view.answer_id)
        assert (set(copied.verdicts), copied.excluded) == (set(view.verdicts), view.excluded)
        assert copied.result.revision >= view.result.revision
        assert copied.result.metadata == view.result.metadata


def test_an_answer_graded_between_two_pages_is_not_missed():
    bench = Bench(question(), *(answer(n, "x") for n in range(300)))
    first = bench.ask(queries.Export)
    bench.send(grade("299", "correct"))
    second = bench.ask(queries.Export, cursor=first.next)
    copy = Bench(*(line.event for line in first.lines + second.lines))
    assert (second.next, copy.summary.answers, copy.latest("299").source) == (None, 300, "human")

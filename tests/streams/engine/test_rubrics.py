import pytest

from gradestream import operations
from gradestream.events import Erase
from streams.engine import queries
from streams.engine.rubrics import KEPT_VERSIONS
from tests.support.bench import Bench, answer, grade, question


@pytest.fixture
def bench():
    """Version 1 has `a`, and version 2 has `a` and `b`."""
    bench = Bench(question(), grade("a", "correct", text="a gap"))
    bench.rebuild()
    bench.send(grade("b", "incorrect", text="too old"))
    bench.rebuild()
    return bench


def graded_against(bench):
    return bench.ask(queries.TryAnswer, text="x").rubric_version


def test_a_rubric_is_versioned_published_and_used(bench):
    bench.send(grade("c", "partial", text="broken"))
    (published,) = bench.rebuild().rubrics
    assert published == bench.ask(queries.GetRubric)
    assert [each.label for each in published.grades] == ["correct", "partial", "incorrect"]
    assert bench.result(answer("x", "broken wire")).rubric_version == 3


def test_a_rebuild_that_changes_nothing_makes_no_version(bench):
    assert bench.send(operations.RebuildRubric(question_id="q")).chores["q"].rebuild
    assert not bench.rebuild().chores["q"].rebuild
    assert graded_against(bench) == 2


def test_a_stale_or_repeated_rubric_is_ignored(bench):
    stale = bench.build()
    bench.send(grade("c", "partial", text="broken"))
    fresh = bench.build()
    statuses = [bench.send(built).receipt.status for built in (fresh, stale, fresh)]
    assert statuses == ["applied", "duplicate", "duplicate"]


@pytest.mark.parametrize(
    "change",
    [grade("c", retract=True), grade("c", "correct"), Erase(question_id="q", answer_id="c")],
)
def test_a_grade_that_changes_during_a_build_is_left_out(bench, change):
    bench.send(grade("c", "partial", text="broken"))
    built = bench.build()
    bench.send(change)
    assert bench.send(built).chores["q"].new_lessons == 1
    assert bench.exemplar_ids() == ["a", "b"]


def test_a_retracted_exemplar_leaves_the_rubric_at_once(bench):
    (published,) = bench.send(grade("a", retract=True)).rubrics
    assert [each.label for each in published.grades] == ["incorrect"]
    assert bench.exemplar_ids(version=1) == []


def test_an_answer_on_which_graders_are_tied_is_no_exemplar(bench):
    bench.send(grade("c", "correct", text="a gap here"))
    bench.send(grade("a", "incorrect", grader_id="other"))
    assert bench.exemplar_ids() == ["b"]
    bench.rebuild()
    assert bench.exemplar_ids() == ["c", "b"]


def test_a_pin_outlasts_rebuilds_and_the_trimming_of_old_versions(bench):
    bench.send(operations.PinRubric(question_id="q", version=1))
    for n in range(KEPT_VERSIONS + 3):
        bench.send(grade(f"n{n}", "correct", text="a gap"))
        bench.rebuild()
    history = bench.ask(queries.GetRubricHistory)
    assert (graded_against(bench), len(history.versions)) == (1, KEPT_VERSIONS + 1)
    bench.send(operations.UnpinRubric(question_id="q"))
    assert graded_against(bench) == KEPT_VERSIONS + 5


def test_a_roll_back_lasts_until_the_next_rebuild(bench):
    bench.send(operations.RollBackRubric(question_id="q", version=1))
    assert graded_against(bench) == 1
    bench.send(grade("c", "partial", text="broken"))
    bench.rebuild()
    assert graded_against(bench) == 3


def test_an_unknown_version_is_refused_with_those_kept(bench):
    assert "keeps: 1, 2" in bench.refusal(operations.PinRubric(question_id="q", version=9))


def test_an_excluded_exemplar_gives_way_to_another_and_its_grade_still_counts(bench):
    bench.send(grade("c", "correct", text="a gap here"))
    bench.send(operations.ExcludeExemplar(question_id="q", answer_id="a"))
    assert bench.exemplar_ids() == ["b"]
    bench.rebuild()
    assert bench.exemplar_ids() == ["c", "b"]
    assert bench.result(answer("x", "a gap")).source == "match"
    bench.send(operations.ExcludeExemplar(question_id="q", answer_id="a", excluded=False))
    bench.rebuild()
    assert bench.exemplar_ids() == ["a", "b"]


def test_rebuilds_come_quickly_at_first_and_then_less_often():
    bench, rebuilt_at = Bench(question()), []
    for count in range(1, 130):
        if bench.send(grade(count, "correct", text="a gap")).chores["q"].rebuild:
            bench.rebuild()
            rebuilt_at.append(count)
    assert rebuilt_at[:8] == [1, 2, 3, 4, 5, 6, 7, 9]
    assert rebuilt_at[-4:] == [89, 99, 109, 121]


def test_a_rubric_of_long_answers_fits_in_one_message():
    grades = [grade(n, score=n, text=f"w{n} " + "語" * 19_000) for n in range(30)]
    (published,) = Bench(question(scale={"max": 30}), *grades).rebuild().rubrics
    assert 700_000 < len(published.model_dump_json().encode()) < 900_000

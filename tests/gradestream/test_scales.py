import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from gradestream import InvalidEventError, LabelScale, PointScale, Question


def scale_of(spec):
    return Question(question_id="q", text="Why?", scale=spec).grading_scale


@pytest.mark.parametrize(
    ("spec", "names", "lowest"),
    [
        (None, "correct partial incorrect", "incorrect"),
        ("semeval-2way", "correct incorrect", "incorrect"),
        ("semeval-3way", "correct contradictory incorrect", "incorrect"),
        (
            "semeval-5way",
            "correct partially_correct_incomplete contradictory irrelevant non_domain",
            "non_domain",
        ),
        ({"labels": {"none": 0, "some": 0.5, "full": 1}}, "none some full", "none"),
        ({"max": 2}, "0 1 2", "0"),
        ({"max": 0.3, "step": 0.1}, "0 0.1 0.2 0.3", "0"),
        ({"min": -1, "max": 2.5}, "-1 0 1 2 2.5", "-1"),
        ({"max": 0.5}, "0 0.5", "0"),
    ],
)
def test_the_contracts_scales(spec, names, lowest):
    scale = scale_of(spec)
    assert (scale.names, scale.names[scale.lowest]) == (tuple(names.split()), lowest)


@pytest.mark.parametrize(
    "spec",
    [
        "stars",
        5,
        {},
        {"labels": {"only": 1}},
        {"labels": {"A": 1, " a": 0}},
        {"labels": {"full": 2, "none": 0}},
        {"max": 0},
        {"max": 5, "step": 0},
        {"max": float("inf")},
        {"max": 1e308, "min": -1e308},
        {"max": 5, "step": 1e-9},
    ],
)
def test_a_bad_scale_is_refused(spec):
    with pytest.raises(ValidationError):
        scale_of(spec)


def test_a_label_is_found_in_any_case_or_by_its_credit():
    scale = scale_of("semeval-3way")
    assert scale.place(" Contradictory", None) == (1, 0)
    assert scale.place(None, 1) == (0, 1)
    for label, score in (("partial", None), (None, 0), (None, 0.5)):
        with pytest.raises(InvalidEventError, match="correct, contradictory, incorrect"):
            scale.place(label, score)


def test_a_score_may_lie_between_steps_but_not_outside():
    scale = PointScale(max=5, step=0.5)
    assert scale.place(None, 3.25) == (7, 3.25)
    for label, score in ((None, 5.1), (None, -1), ("correct", None)):
        with pytest.raises(InvalidEventError, match="from 0 to 5"):
            scale.place(label, score)


@pytest.mark.parametrize(("top", "agrees"), [(5, False), (6, True)])
def test_one_step_away_agrees_only_over_five_steps(top, agrees):
    scale = PointScale(max=top)
    two, three, four = (scale.place(None, score) for score in (2, 3, 4))
    assert (scale.agrees(two, three), scale.agrees(two, four)) == (agrees, False)


@given(st.integers(-20, 20), st.integers(1, 400), st.sampled_from([0.1, 0.25, 1 / 3, 1, 7]))
def test_steps_rise_from_min_to_max_and_each_is_its_own_grade(low, tenths, step):
    scale = PointScale(min=low, max=low + tenths / 10, step=step)
    assert (scale.scores[0], scale.scores[-1]) == (scale.min, scale.max)
    assert list(scale.scores) == sorted(set(scale.scores))
    assert scale.place(None, scale.scores[-2])[0] == len(scale.scores) - 2


def test_a_scale_that_has_been_used_is_still_equal_to_a_new_one():
    used = LabelScale(labels={"yes": 1, "no": 0})
    used.place("yes", None)
    assert used == LabelScale.model_validate_json(used.model_dump_json())

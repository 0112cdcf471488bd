from dataclasses import replace
from functools import cache

import pytest

from models.review.queue import (
    MOST_ANSWERS_IN_GROUP,
    MOST_GRADED_TEXTS,
    MOST_TEXTS,
    SPOT_CHECK_EVERY,
    Candidate,
    plan_review,
)
from tests.support.contexts import context_of

GAP = ["There is a gap in the circuit.", "the circuit has a gap", "theres a gap in the curcuit"]
BATTERY = "The battery is too old."


@pytest.fixture(scope="module")
def read():
    return cache(context_of("Why does the bulb go out?", "The switch opens the circuit.").read)


def waiting(text, answer_id=None, confidence=0.6, grade=0, flags=("low_confidence",)):
    return Candidate(answer_id or text, text, grade, confidence, True, flags)


def sure(text, confidence=0.97):
    return Candidate(text, text, 0, confidence, False)


def groups_of(candidates, read, graded=(), limit=20):
    return [set(group.answer_ids) for group in plan_review(candidates, graded, read, limit)]


def test_answers_of_one_meaning_form_a_group_and_the_larger_comes_first(read):
    assert groups_of(map(waiting, [BATTERY, *GAP]), read) == [set(GAP), {BATTERY}]


@pytest.mark.parametrize(
    "texts",
    [
        ("The circuit is closed.", "The circuit is not closed."),
        ("The bulb is connected to the battery", "The bulb isnt connected to the battery"),
        ("There is a gap in the path.", "It is false that there is a gap in the path."),
        ("A is lit but B is not lit", "B is lit but A is not lit"),
        ("The circuit is open.", "The circuit is closed."),
        ("The voltage increases.", "The voltage decreases."),
        ("The voltage is 1.5 volts.", "The voltage is 15 volts."),
        ("It needs two batteries.", "It needs three batteries."),
        ("The current is 5 mA.", "The current is 5 A."),
        ("The penny scratches the quartz.", "The quartz scratches the penny."),
        ("Rock A is harder than rock B.", "Rock B is harder than rock A."),
        ("Heat moves from the water to the ice.", "Heat moves from the ice to the water."),
        ("The fox eats the rabbit.", "The fox is eaten by the rabbit."),
        ("Bulb A will go out.", "Bulb C will go out."),
        ("The sun orbits the earth.", "The earth orbits the sun."),
        ("Plants need animals to live", "Animals need plants to live"),
        ("The solute dissolves in the solvent", "The solvent dissolves in the solute"),
        ("The ice turns into water", "The water turns into ice"),
        ("Evaporation happens before condensation", "Condensation happens before evaporation"),
        ("I = V / R", "I = R / V"),
    ],
)
def test_like_words_with_another_meaning_stay_apart(read, texts):
    assert sorted(map(len, groups_of(map(waiting, texts), read))) == [1, 1]


def test_a_go_between_does_not_join_two_opposites(read):
    opposites = {"The wire gets hotter with the current", "The wire gets colder with the current"}
    texts = [*sorted(opposites), "The wire changes with the current"]
    assert not any(opposites <= group for group in groups_of(map(waiting, texts), read))


def test_in_another_language_only_the_same_words_are_grouped(read):
    def read_foreign(text):
        return replace(read(text), english=False)

    same = ["O circuito está aberto", "o circuito, está aberto!"]
    denied = "O circuito não está aberto"
    assert groups_of(map(waiting, [*same, denied]), read_foreign) == [set(same), {denied}]


@pytest.mark.parametrize("difference", [{"grade": 1}, {"flags": ("keyword_list",)}])
def test_what_the_model_tells_apart_stays_apart(read, difference):
    assert len(groups_of([waiting(GAP[0]), waiting(GAP[1], **difference)], read)) == 2


@pytest.mark.parametrize("texts", [(GAP[0], BATTERY), (BATTERY, GAP[0])])
def test_doubt_and_novelty_come_first(read, texts):
    other, first = texts
    assert groups_of([waiting(other), waiting(first, confidence=0.4)], read)[0] == {first}
    assert groups_of(map(waiting, texts), read, graded=[f"I think {other}"])[0] == {first}


def test_a_long_backlog_costs_a_bounded_number_of_readings(read):
    asked = []

    def counting(text):
        asked.append(text)
        return read(GAP[len(text) % 3])

    backlog = [waiting(f"answer {i}", confidence=0.8) for i in range(5000)]
    backlog.append(waiting("the most doubtful", confidence=0.1))
    plan = groups_of(backlog, counting, graded=[f"graded {i}" for i in range(5000)], limit=5)
    assert len(asked) == MOST_TEXTS + MOST_GRADED_TEXTS
    assert "the most doubtful" in plan[0]
    assert sum(map(len, plan)) == len(set().union(*plan))


def test_many_copies_leave_room_for_every_text_of_the_group(read):
    copies = [waiting(GAP[0], f"copy {i}") for i in range(500)]
    (group,) = groups_of([*copies, waiting(GAP[1])], read)
    assert len(group) == MOST_ANSWERS_IN_GROUP
    assert GAP[1] in group


def test_spot_checks_come_now_and_then_as_single_confident_answers(read):
    candidates = [waiting(BATTERY), *map(sure, GAP), sure(" ")]
    firsts = [plan_review(candidates, [BATTERY] * n, read)[0] for n in range(240)]
    checks = [group for group in firsts if group.spot_check]
    assert 0.5 < len(checks) / (240 / SPOT_CHECK_EVERY) < 1.5
    assert all(len(group.answer_ids) == 1 and group.answer_ids[0] in GAP for group in checks)


def test_the_draw_for_a_spot_check_ignores_confidence_and_order(read):
    rising = [sure(f"answer {i}", 0.9 + i / 1000) for i in range(50)]
    falling = [sure(f"answer {i}", 0.99 - i / 1000) for i in reversed(range(50))]
    plan = plan_review(rising, [], read)
    assert plan[0].spot_check
    assert plan == plan_review(falling, [], read)


def test_no_answers_give_no_plan(read):
    assert plan_review([], [], read) == []

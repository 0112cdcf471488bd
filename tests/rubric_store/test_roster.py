import random

from rubric_store.keyvalues import MemoryStore
from rubric_store.question_rows import QuestionRows


def test_a_roster_acts_as_an_ordered_dictionary_and_leaves_no_rows_when_emptied():
    chance, store, expected = random.Random(0), MemoryStore(), {}
    for turn in range(600):
        rows = QuestionRows(store, "q")
        roster = rows.roster("waiting")
        if turn < 300 and chance.random() < 0.7:
            expected[roster.add(str(turn))] = str(turn)
        elif expected:
            roster.remove(slot := chance.choice(list(expected)))
            del expected[slot]
        assert list(roster.items(40)) == [item for item in expected.items() if item[0] >= 40]
        assert list(roster.newest_first())[::-1] == list(roster) == list(expected.values())
        store.write(rows.changes())
    assert store.rows == {}

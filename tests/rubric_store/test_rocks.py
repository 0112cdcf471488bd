from contextlib import closing

from rubric_store.keyvalues import prefix_of
from rubric_store.rocks import RocksStore


def test_questions_whose_ids_begin_alike_are_each_listed_once(tmp_path):
    names = ["", "q", "q/", "q-1", "q.", "q0", "q%2F", "é", "\x00", "~"]
    with closing(RocksStore(tmp_path)) as store:
        store.write([(prefix_of(name) + row, b"1") for name in names for row in "az"])
        assert sorted(store.question_ids()) == sorted(names)

import json

import pytest

from gradestream.parsing import dead_letter
from tests.support.served import QUESTION, answer, api_fixture, grade, run  # noqa: F401


def test_regrade_revises_the_model_and_not_a_person(api):
    wrong = "the switch opens the circuit now"
    api.apply(answer(), grade("b", "incorrect", text=wrong), answer("c", wrong + " too"))
    api.apply(grade("b", "partial"))
    assert api.run("regrade", "q", "--answer", "c").exit_code == 0
    assert "regraded: 1" in api.run("regrade", "--all").stdout
    results = [api.get(f"/v1/questions/q/answers/{name}").json() for name in "bc"]
    assert [(each["label"], each["source"]) for each in results] == [
        ("partial", "human"),
        ("partial", "model"),
    ]
    done = api.run("regrade", "none", "q")
    assert (done.exit_code, "none" in done.stderr, "regraded: 1" in done.stdout) == (1, True, True)


def test_a_rubric_is_shown_pinned_rolled_back_and_pruned(api):
    def state():
        summary = api.get("/v1/questions/q").json()
        return summary["rubric_version"], summary["pinned"]

    assert "No rubric yet" in api.run("rubric", "show", "q").stdout
    api.apply(grade("first", text="[red]a gap\x1b[2J"))
    api.rebuild()
    api.apply(grade("second", "incorrect", text="old battery"))
    assert api.run("rubric", "rebuild", "q").exit_code == 0
    newest = api.rebuild()["version"]
    shown = api.run("rubric", "show", "q").stdout
    assert ("[red]a gap [2J" in shown, "old battery" in shown) == (True, True)

    for command, expected in (
        (["pin", "q", 1], (1, True)),
        (["unpin", "q"], (newest, False)),
        (["rollback", "q", 1], (1, False)),
    ):
        assert api.run("rubric", *command).exit_code == 0
        assert state() == expected
    assert api.run("rubric", "pin", "q", 99).exit_code == 1

    api.run("rubric", "exclude", "q", "first")
    shown = api.run("rubric", "show", "q").stdout
    assert ("a gap" in shown, "Excluded: first" in shown) == (False, True)
    api.run("rubric", "exclude", "q", "first", "--undo")
    assert "Excluded" not in api.run("rubric", "show", "q").stdout


def test_an_emptied_rubric_says_why(api):
    api.apply(grade("only", text="a gap"))
    api.rebuild()
    api.run("rubric", "exclude", "q", "only")
    assert "No exemplars are left" in api.run("rubric", "show", "q", "--version", 1).stdout


def test_publish_marks_what_it_assumed_of_a_table(api, tmp_path):
    table = tmp_path / "quiz.csv"
    table.write_text("question,answer,label\nWhy?,a gap,correct\n,old battery,\n")
    assert api.run("publish", table).stderr.startswith("Note: ")


def test_dead_letters_are_listed_sent_again_and_dropped(api):
    original = json.dumps(grade(label="superb", text="a gap")).encode()
    mendable = dead_letter(original, "not on the scale", expected="grade")
    broken = dead_letter(b"{oops", "not JSON", expected="answer")
    api.portal.call(api.service.submit, [mendable, broken])
    listed = api.run("dead-letters", "list").stdout
    assert (mendable.letter_id in listed, "not JSON" in listed) == (True, True)
    assert "a gap" not in listed
    whole = api.run("dead-letters", "list", "--json", "--question", "q").stdout
    assert json.loads(whole)["original"] == original.decode()

    assert api.run("dead-letters", "resend", mendable.letter_id).exit_code == 1
    api.apply(QUESTION | {"scale": {"labels": {"superb": 1, "poor": 0}}})
    done = api.run("dead-letters", "resend", "--all")
    assert ("sent again: 1" in done.stdout, broken.letter_id in done.stderr) == (True, True)
    assert api.get("/v1/questions/q/answers/a").json()["label"] == "superb"

    assert api.run("dead-letters", "drop", "unknown").exit_code == 2
    assert api.run("dead-letters", "drop", broken.letter_id).exit_code == 0
    assert "No dead letters" in api.run("dead-letters", "list").stderr


def test_erase_says_how_many_answers_went(api):
    api.apply(answer("a", student_id="s"), answer("b", student_id="s"), answer("c"), answer("d"))
    assert "erased: 2" in api.run("erase", "--student", "s").stdout
    assert "erased: 1" in api.run("erase", "--question", "q", "--answer", "c").stdout
    assert "No answer matched" in api.run("erase", "--student", "typo").stderr
    assert api.run("erase", "--question", "q").exit_code == 2
    assert api.get("/v1/questions/q").json()["answers"] == 1


@pytest.mark.parametrize("command", [["dead-letters", "list"], ["erase", "--student", "s"]])
def test_a_command_with_no_service_says_how_to_name_one(command, monkeypatch):
    monkeypatch.delenv("GRADESTREAM_URL", raising=False)
    monkeypatch.delenv("GRADESTREAM_BROKER", raising=False)
    done = run(*command)
    assert (done.exit_code, "--url" in done.stderr) == (1, True)

"""A dialog tutor that picks each hint from the key point that the student has yet to make.

python examples/tutor.py --url http://127.0.0.1:8000    (or --broker HOST:PORT)
"""

import argparse
import sys

from gradestream import Client, GradestreamError, Question, Result

HINTS = {
    "The water comes from vapour in the air": "The can is sealed. Where else is there water?",
    "The cold can cools it": "Would a warm can get wet? What does a cold one do to the air?",
    "It condenses into liquid": "What do we call it when a gas turns into drops?",
}
NOT_THEIR_OWN = {"copied_question", "gibberish", "keyword_list", "shuffled_words"}
QUESTION = Question(
    question_id="tutor-cold-can",
    text="Why does a cold can of lemonade get wet on the outside?",
    references=("Water vapour in the air is cooled by the can and condenses into liquid.",),
    key_points=tuple(HINTS),
)


def next_hint(result: Result, made: set[str]) -> str | None:
    """None once the student has it. `made` gathers the key points of all their turns."""
    reasons = result.explanation
    if NOT_THEIR_OWN.intersection(result.flags):
        return "Try to say it in a sentence of your own."
    if "possible_contradiction" in result.flags:
        return "Read that once more. Is it the right way round?"
    made |= set(reasons.covered)
    made -= set(reasons.contradicted)
    owed = [point for point in (*reasons.contradicted, *HINTS) if point not in made]
    if not owed or (result.label == "correct" and not result.needs_review):
        return None
    return reasons.feedback or HINTS.get(owed[0], "Can you say more?")


def teach(client: Client) -> None:
    client.send(QUESTION)
    print(QUESTION.text)
    made: set[str] = set()
    while hint := next_hint(client.ask(QUESTION.question_id, input("> ")), made):
        print(hint)
    print("Yes: vapour in the air cools on the can, and condenses.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url")
    parser.add_argument("--broker")
    try:
        with Client(**vars(parser.parse_args())) as client:
            teach(client)
    except (EOFError, KeyboardInterrupt):
        print()
    except (GradestreamError, TimeoutError) as error:
        sys.exit(f"Error: {error}")

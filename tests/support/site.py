"""The pages of an embedded service on a loopback port, and a tutor's view of it."""

import html
import re
from contextlib import contextmanager

from gradestream.parsing import parse_event
from streams.engine.queries import GetAnswer, GetQuestion
from tests.support.served import QUESTION, served

GAPS = {
    "gap1": "there is a gap in one wire",
    "gap2": "there is a gap in some wire",
    "gap3": "there is a gap in my wire",
}
OTHERS = {"old": "old battery", "sure": "The switch opens the circuit"}


class Site:
    def __init__(self, http):
        self._portal = http.portal
        self.service = http.service
        self.http = http
        self.url = http.url

    def send(self, *events):
        receipts = self._portal.call(self.service.submit, [parse_event(each) for each in events])
        assert {receipt.status for receipt in receipts} == {"applied"}, receipts

    def ask(self, query):
        return self._portal.call(self.service.ask, query)

    def add(self, answers, question_id="q", **fields):
        self.send(
            {**QUESTION, "question_id": question_id, **fields},
            *(
                {"type": "answer", "question_id": question_id, "answer_id": name, "text": text}
                for name, text in answers.items()
            ),
        )

    def grade(self, answer_id, **fields):
        self.send({"type": "grade", "question_id": "q", "answer_id": answer_id, **fields})

    def summary(self, question_id="q"):
        return self.ask(GetQuestion(question_id=question_id))

    def answer(self, answer_id, question_id="q"):
        return self.ask(GetAnswer(question_id=question_id, answer_id=answer_id))

    def grades(self, answer_id, question_id="q"):
        """The labels or scores that people now give an answer."""
        return [each.label or each.score for each in self.answer(answer_id, question_id).verdicts]

    def submit(self, page, path, **fields):
        return submit_form(self.http, page, path, **fields)


def submit_form(http, page, path, **fields):
    """Send the page's first form whose address starts with `path`."""
    action = re.search(rf'action="({re.escape(path)}[^"]*)"', page.text)[1]
    return http.post(html.unescape(action), data=fields, follow_redirects=True)


def words_on(page):
    """A page's text without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.text)).split())


@contextmanager
def running_site(folder, **http_settings):
    with served(folder, **http_settings) as http:
        http.follow_redirects = True
        yield Site(http)

"""The pages of an embedded service on a loopback port, and a tutor's view of it."""

import html
import re
from contextlib import asynccontextmanager, contextmanager

import httpx
from anyio.from_thread import start_blocking_portal

from gradestream.parsing import parse_event
from streams.embedded.service import EmbeddedService
from streams.engine.queries import GetAnswer, GetQuestion
from streams.http.app import create_app
from streams.http.server import serving
from streams.http.settings import HttpSettings
from streams.metrics.instruments import Metrics
from streams.settings import Settings
from tests.support.fake_grader import FakeGrader

QUESTION = {"text": "Why does the bulb go out?", "references": ["The switch opens the circuit."]}
GAPS = {
    "gap1": "there is a gap in one wire",
    "gap2": "there is a gap in some wire",
    "gap3": "there is a gap in my wire",
}
OTHERS = {"old": "old battery", "sure": "The switch opens the circuit"}


class Site:
    def __init__(self, portal, service, http):
        self._portal = portal
        self.service = service
        self.http = http
        self.url = str(http.base_url).rstrip("/")

    def send(self, *events):
        receipts = self._portal.call(self.service.submit, [parse_event(each) for each in events])
        assert {receipt.status for receipt in receipts} == {"applied"}, receipts

    def ask(self, query):
        return self._portal.call(self.service.ask, query)

    def add(self, answers, question_id="q", **fields):
        self.send(
            {"type": "question", "question_id": question_id, **QUESTION, **fields},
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
        """Send the page's first form whose address starts with `path`."""
        action = re.search(rf'action="({re.escape(path)}[^"]*)"', page.text)[1]
        return self.http.post(html.unescape(action), data=fields)


def words_on(page):
    """A page's text without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.text)).split())


@contextmanager
def running_site(folder, **http_settings):
    settings = HttpSettings(port=0, **http_settings)

    @asynccontextmanager
    async def running():
        async with (
            EmbeddedService(Settings(data=folder), FakeGrader()) as service,
            serving(create_app(service, Metrics(), settings), settings) as url,
        ):
            yield service, url

    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(running()) as (service, url),
        httpx.Client(base_url=url, follow_redirects=True, timeout=60, trust_env=False) as http,
    ):
        yield Site(portal, service, http)

"""`gradestream worker` with the fake grader, which these variables can slow down or hang."""

import os
import sys
import threading
import time
from pathlib import Path

import streams.graders
from streams.cli.main import app
from tests.support.fake_grader import FakeGrader, FakeModel

HANG = "hang the grader"
PREDICT_SECONDS = float(os.environ.get("FAKE_PREDICT_SECONDS", 0))
BUILD_SECONDS = float(os.environ.get("FAKE_BUILD_SECONDS", 0))


class SlowModel(FakeModel):
    def predict(self, text):
        if text == HANG:
            threading.Event().wait()
        if PREDICT_SECONDS:
            time.sleep(PREDICT_SECONDS)
        return super().predict(text)


class SlowGrader(FakeGrader):
    """The file `building` is in the data folder while a rubric is being built."""

    def __init__(self, settings, shelf_path=None):
        super().__init__()
        self.marker = Path(settings.data, "building")

    def open(self, question):
        return SlowModel(question)

    def build_rubric(self, question, examples, version):
        self.marker.touch()
        time.sleep(BUILD_SECONDS)
        rubric = super().build_rubric(question, examples, version)
        self.marker.unlink()
        return rubric


if __name__ == "__main__":
    streams.graders.make_grader = SlowGrader
    app(["worker", *sys.argv[1:]])

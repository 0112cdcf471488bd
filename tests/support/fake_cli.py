"""The `gradestream` command with the fake grader: `python -m tests.support.fake_cli serve`."""

import streams.graders
from streams.cli.main import app
from tests.support.fake_grader import FakeGrader

if __name__ == "__main__":
    streams.graders.make_grader = lambda settings, shelf_path=None: FakeGrader()
    app()

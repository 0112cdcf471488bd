"""The grader that the settings describe."""

from pathlib import Path

from gradestream.events import Question
from models.grading import Grader
from streams.settings import Settings


def make_grader(settings: Settings, shelf_path: Path | None = None) -> Grader:
    """The live grader. With no `shelf_path`, no encoding of a text outlives the process."""
    from models.encoders.encodings import Encodings
    from models.live.grader import LiveGrader
    from streams.shelf import SqliteShelf

    shelf = SqliteShelf(shelf_path) if shelf_path else None
    folders = {name: str(folder) for name, folder in settings.model_folders.items()}
    return LiveGrader(
        settings.profile, Encodings(shelf, settings.threads, folders), settings.weights
    )


def warm_up(grader: Grader) -> None:
    """Load the networks now, so that a failed download stops the start and no student waits."""
    question = Question(question_id="warm-up", text="Why?", references=("The path has a gap.",))
    grader.open(question).predict("The path is not closed.")

"""The names of the topics and headers."""

from dataclasses import dataclass

REQUEST_HEADER = "request-id"
"""Set on an event, it comes back on the event's dead letter."""

INPUTS = {"question": "questions", "grade": "grades", "answer": "answers", "erase": "erasures"}
"""By the type of event, the name of its topic and of its HTTP route."""


@dataclass(frozen=True)
class Topics:
    """The topics of one deployment."""

    prefix: str = ""

    @property
    def inputs(self) -> dict[str, str | None]:
        """Each input topic, with the type of event that it takes. `operations` takes any."""
        typed: dict[str, str | None] = {self.prefix + name: kind for kind, name in INPUTS.items()}
        return {**typed, self.operations: None}

    def input_for(self, event_type: str) -> str:
        return self.prefix + INPUTS[event_type] if event_type in INPUTS else self.operations

    @property
    def operations(self) -> str:
        return f"{self.prefix}operations"

    @property
    def results(self) -> str:
        return f"{self.prefix}results"

    @property
    def rubrics(self) -> str:
        return f"{self.prefix}rubrics"

    @property
    def reviews(self) -> str:
        return f"{self.prefix}reviews"

    @property
    def dead_letters(self) -> str:
        return f"{self.prefix}dead-letters"

"""The names of the topics and headers."""

from dataclasses import dataclass

REQUEST_HEADER = "request-id"
"""Set on an event, it comes back on the event's dead letter."""

_INPUTS = {"question": "questions", "grade": "grades", "answer": "answers", "erase": "erasures"}


@dataclass(frozen=True)
class Topics:
    """The topics of one deployment."""

    prefix: str = ""

    @property
    def inputs(self) -> dict[str, str | None]:
        """Each input topic, with the type of event that it takes. `operations` takes any."""
        typed: dict[str, str | None] = {self.prefix + name: kind for kind, name in _INPUTS.items()}
        return {**typed, self.operations: None}

    def input_for(self, event_type: str) -> str:
        return self.prefix + _INPUTS[event_type] if event_type in _INPUTS else self.operations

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

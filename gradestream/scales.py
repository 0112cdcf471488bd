"""Grading scales: labels that each carry a credit, or points on steps.

Either kind is a short list of *grades*, which the rest of the product knows by index.
"""

import math
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from gradestream.errors import InvalidEventError

MAX_LABELS = 50
MAX_STEPS = 1000

Number = Annotated[float, Field(allow_inf_nan=False)]


def _spelling(label: str) -> str:
    return label.strip().casefold()


class LabelScale(BaseModel):
    """Labels, each with its credit out of 1."""

    model_config = ConfigDict(frozen=True)

    labels: dict[
        Annotated[str, Field(min_length=1, max_length=100)], Annotated[Number, Field(ge=0, le=1)]
    ] = Field(min_length=2, max_length=MAX_LABELS)

    @model_validator(mode="after")
    def _labels_differ(self) -> Self:
        if len({_spelling(label) for label in self.labels}) < len(self.labels):
            raise ValueError(f"labels must differ by more than case or spaces: {self.names}")
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The grades' names."""
        return tuple(self.labels)

    @cached_property
    def scores(self) -> tuple[float, ...]:
        """What each grade is worth."""
        return tuple(self.labels.values())

    @property
    def credits(self) -> tuple[float, ...]:
        """What each grade is worth, from 0 to 1."""
        return self.scores

    @property
    def max_score(self) -> float:
        return 1.0

    @cached_property
    def lowest(self) -> int:
        """The grade of an empty answer: the last of those with the least credit."""
        return min(reversed(range(len(self.scores))), key=self.scores.__getitem__)

    def place(self, label: str | None, score: float | None) -> tuple[int, float]:
        """The grade and score of a person's verdict. A score must be one label's credit."""
        if label is None:
            found = [grade for grade, credit in enumerate(self.scores) if credit == score]
            problem = f"score {score} does not name one label"
        else:
            found = [g for g, name in enumerate(self.names) if _spelling(name) == _spelling(label)]
            problem = f"label {label!r} is not on the scale"
        if len(found) != 1:
            raise InvalidEventError(f"{problem}; give a label from: {', '.join(self.names)}")
        return found[0], self.scores[found[0]]

    def agrees(self, mark: "Mark", other: "Mark") -> bool:
        """Whether two marks count as the same grade."""
        return mark[0] == other[0]


class PointScale(BaseModel):
    """Points from `min` to `max`. The model gives a step; a person may score between steps."""

    model_config = ConfigDict(frozen=True)

    max: Number
    min: Number = 0.0
    step: Annotated[Number, Field(gt=0)] = 1.0

    @model_validator(mode="after")
    def _has_steps(self) -> Self:
        if self.max <= self.min:
            raise ValueError(f"max {self.max:g} must be above min {self.min:g}")
        if (self.max - self.min) / self.step > MAX_STEPS:
            raise ValueError(f"step {self.step:g} gives more than {MAX_STEPS} steps")
        return self

    @cached_property
    def scores(self) -> tuple[float, ...]:
        """The steps, rising. `max` is always one, even where `step` does not divide the range."""
        below_max = max(1, math.ceil(round((self.max - self.min) / self.step, 6)))
        return (*(round(self.min + i * self.step, 9) for i in range(below_max)), self.max)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The grades' names."""
        return tuple(f"{score:.10g}" for score in self.scores)

    @cached_property
    def credits(self) -> tuple[float, ...]:
        """What each grade is worth, from 0 to 1."""
        return tuple((score - self.min) / (self.max - self.min) for score in self.scores)

    @property
    def max_score(self) -> float:
        return self.max

    @property
    def lowest(self) -> int:
        """The grade of an empty answer."""
        return 0

    @property
    def is_fine(self) -> bool:
        """Over five steps from `min` to `max`, a score one step away still agrees."""
        return len(self.scores) - 1 > 5

    def place(self, label: str | None, score: float | None) -> tuple[int, float]:
        """The nearest step (the higher on a tie) and the score of a person's verdict."""
        valid = f"give a score from {self.min:g} to {self.max:g}"
        if score is None:
            raise InvalidEventError(f"label {label!r} is not on a scale of points; {valid}")
        if not self.min <= score <= self.max:
            raise InvalidEventError(f"score {score:g} is not on the scale; {valid}")
        distances = [round(abs(step - score), 9) for step in self.scores]
        return min(reversed(range(len(distances))), key=distances.__getitem__), score

    def agrees(self, mark: "Mark", other: "Mark") -> bool:
        """Whether two marks count as the same grade."""
        if self.is_fine:
            return abs(mark[1] - other[1]) <= self.step + 1e-9
        return mark[0] == other[0]


Scale = LabelScale | PointScale
Mark = tuple[int, float]
"""A grade's index and the exact score, as `place` gives them."""

ScaleName = Literal["semeval-2way", "semeval-3way", "semeval-5way"]

DEFAULT_SCALE = LabelScale(labels={"correct": 1, "partial": 0.5, "incorrect": 0})
NAMED_SCALES: dict[str, LabelScale] = {
    "semeval-2way": LabelScale(labels={"correct": 1, "incorrect": 0}),
    "semeval-3way": LabelScale(labels={"correct": 1, "contradictory": 0, "incorrect": 0}),
    "semeval-5way": LabelScale(
        labels={
            "correct": 1,
            "partially_correct_incomplete": 0.5,
            "contradictory": 0,
            "irrelevant": 0,
            "non_domain": 0,
        }
    ),
}


def _kind_of_scale(value: Any) -> str | None:
    if isinstance(value, str):
        return "name"
    if isinstance(value, dict):
        return "labels" if "labels" in value else "points"
    if isinstance(value, Scale):
        return "labels" if isinstance(value, LabelScale) else "points"
    return None


ScaleSpec = Annotated[
    Annotated[ScaleName, Tag("name")]
    | Annotated[LabelScale, Tag("labels")]
    | Annotated[PointScale, Tag("points")],
    Discriminator(
        _kind_of_scale,
        custom_error_type="scale",
        custom_error_message=f'Give one of {", ".join(NAMED_SCALES)}, {{"labels": ...}} '
        'or {"max": ...}',
    ),
]
"""A scale as a question event spells it."""


def resolve_scale(spec: ScaleName | Scale | None) -> Scale:
    """The scale that a question event names."""
    if spec is None:
        return DEFAULT_SCALE
    return NAMED_SCALES[spec] if isinstance(spec, str) else spec

"""Ways in which an answer can share a target's words and yet say something else."""

from typing import NamedTuple

from models.live.context import Passage
from models.text.words import NEGATIONS


class Clashes(NamedTuple):
    """Each from 0, for no sign of that clash, to 1."""

    negation: float = 0.0
    antonym: float = 0.0
    number: float = 0.0
    roles: float = 0.0
    formula: float = 0.0


def clashes(answer: Passage, target: Passage) -> Clashes:
    """How the answer clashes with a reference, a key point or another answer."""
    negated = [not NEGATIONS.isdisjoint(each.words) for each in (answer, target)]
    return Clashes(negation=float(negated[0] != negated[1]))

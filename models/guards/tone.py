"""Finds the stretch of a text that sounds most like talk to the grader, or like small talk.

A sentence's embedding hides one such line in a long answer. Scores of single words, learned from
their embeddings, show it wherever it stands, at no cost in network calls.
"""

from dataclasses import dataclass

from models.arrays import Floats

WINDOWS = (5, 10)


@dataclass(frozen=True)
class Tone:
    """For each dictionary word, how much it sounds like pleading, and like filler."""

    rows: dict[str, int]
    scores: Floats
    """Its last row, of zeros, is for other words."""

    def measure(self, words: list[str], own_words: frozenset[str]) -> list[float]:
        """The highest mean scores over short runs of words. The question's own words score 0."""
        rows = [-1 if word in own_words else self.rows.get(word, -1) for word in words]
        sums = self.scores[[-1] * (max(WINDOWS) + 1) + rows].cumsum(axis=0)
        peaks = [(sums[size:] - sums[:-size]).max(axis=0) / size for size in WINDOWS]
        return [*peaks[0].tolist(), *peaks[1].tolist()]

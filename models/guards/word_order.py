"""How much like English the order of a text's words is, by a bigram model of word classes."""

import re
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Integers

BOUNDARY, PAUSE, NUMBER, LETTER, OTHER = range(5)
ENDINGS = ("ing", "ed", "ly", "ss", "s", "er", "al", "ion")
FIRST_LEARNED_CLASS = OTHER + 1 + len(ENDINGS)
WINDOW = 8

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[.!?;:]+|[,(]")


def tokens_of(text: str) -> list[str]:
    """Lower-case words, numbers and punctuation."""
    return _TOKEN.findall(text.lower())


def class_by_shape(token: str) -> int:
    """The class of a token that the model does not list."""
    if token[0].isdigit():
        return NUMBER
    if not token[0].isalpha():
        return PAUSE if token in ",(" else BOUNDARY
    if len(token) == 1:
        return LETTER
    return OTHER + next((n for n, ending in enumerate(ENDINGS, 1) if token.endswith(ending)), 0)


def classes_of(text: str, classes: dict[str, int]) -> Integers:
    """The class of each token, between two boundaries."""
    found = [classes.get(token) or class_by_shape(token) for token in tokens_of(text.rstrip(".!?"))]
    return np.array([BOUNDARY, *found, BOUNDARY])


@dataclass(frozen=True)
class WordOrder:
    """Words' classes, and the pointwise mutual information of one class following another."""

    classes: dict[str, int]
    affinity: Floats

    def measure(self, text: str) -> list[float]:
        """The evidence for the order as written, against shuffled and against backwards."""
        row = classes_of(text, self.classes)
        written = self.affinity[row[:-1], row[1:]]
        pairs, total = len(written), float(written.sum())
        backwards = float(self.affinity[row[1:], row[:-1]].sum())
        # Words two apart are paired much as a shuffle would pair them.
        apart = float(self.affinity[row[:-2], row[2:]].sum()) / max(1, pairs - 1) * pairs
        worst = float(np.convolve(written, np.ones(WINDOW)).min()) if pairs > WINDOW else total
        root = pairs**0.5
        return [
            total / pairs,
            float(np.tanh(total / root / 3)),
            float(np.tanh((total - apart) / root / 3)),
            (total - backwards) / pairs,
            np.count_nonzero(written < -1.5) / pairs,
            max(worst, -3.0 * WINDOW) / WINDOW,
        ]

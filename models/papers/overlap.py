"""The four lexical overlap features of SemEval-2013 Task 7's baseline."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from models.text.words import words_of

LESK_WORDS = 300
"""Phrases are looked for among so many words of each text, since the search is quadratic."""


@lru_cache(maxsize=200_000)
def overlap_features(text: str, other: str) -> tuple[float, float, float, float]:
    """The count of shared words, and their cosine, Lesk score and F1."""
    words, other_words = words_of(text), words_of(other)
    shared = (Counter(words) & Counter(other_words)).total()
    if not shared:
        return 0.0, 0.0, 0.0, 0.0
    product = len(words) * len(other_words)
    lesk = sum(size**2 for size in shared_phrases(words[:LESK_WORDS], other_words[:LESK_WORDS]))
    f1 = 2 * shared / (len(words) + len(other_words))
    return shared, shared / math.sqrt(product), lesk / product, f1


def shared_phrases(words: Sequence[str], other: Sequence[str]) -> list[int]:
    """The lengths of the common phrases, in any order: the longest first, and no word twice."""
    places: dict[str, list[int]] = {}
    for j, word in enumerate(other):
        places.setdefault(word, []).append(j)
    pairs = [(i, j) for i, word in enumerate(words) for j in places.get(word, ())]
    sizes = []
    while pairs:
        run: dict[tuple[int, int], int] = {}
        for i, j in pairs:
            run[i, j] = run.get((i - 1, j - 1), 0) + 1
        (last, other_last), size = max(run.items(), key=lambda item: item[1])
        sizes.append(size)
        pairs = [
            (i, j) for i, j in pairs if not (0 <= last - i < size or 0 <= other_last - j < size)
        ]
    return sizes

"""Token, edit, sequence and compression similarities: section 4.2 of Galhardi et al. 2018."""

import math
import zlib
from collections import Counter
from difflib import SequenceMatcher

from rapidfuzz.distance import Hamming, JaroWinkler, Levenshtein

from models.text.words import words_of

MEASURES = {
    "token": ("cosine", "overlap", "sorensen", "word_cosine", "word_overlap", "word_sorensen"),
    "edit": ("levenshtein", "hamming", "jaro_winkler"),
    "sequence": ("longest_common_substring", "ratcliff_obershelp"),
    "compression": ("ncd",),
}
COMPARED_CHARACTERS = 2000
"""Edit and sequence measures are quadratic, so they see only so much of a text."""


def _compressed_size(text: str) -> int:
    return len(zlib.compress(text.encode(), wbits=-12))


class Strings:
    """A text in the forms that the measures compare."""

    def __init__(self, text: str) -> None:
        self.text = text.lower()[:COMPARED_CHARACTERS]
        self.words = words_of(self.text)
        # With repeats numbered, the intersection of two bags is one of sets.
        self.characters = {
            (each, n) for each, count in Counter(self.text).items() for n in range(count)
        }
        self.vocabulary = set(self.words)
        self.compressed_size = _compressed_size(self.text)
        self.matcher = SequenceMatcher(None, [], self.words, autojunk=False)


def token_similarities(shared: int, size: int, other_size: int) -> tuple[float, float, float]:
    """Cosine, overlap and Sorensen coefficients of two bags."""
    if not shared:
        return 0.0, 0.0, 0.0
    return (
        shared / math.sqrt(size * other_size),
        shared / min(size, other_size),
        2 * shared / (size + other_size),
    )


def string_similarities(one: Strings, two: Strings) -> tuple[float, ...]:
    """The `MEASURES` in order, each higher for texts more alike."""
    two.matcher.set_seq1(one.words)
    longest = max(block.size for block in two.matcher.get_matching_blocks())
    smaller, larger = sorted((one.compressed_size, two.compressed_size))
    characters, words = one.characters & two.characters, one.vocabulary & two.vocabulary
    return (
        *token_similarities(len(characters), len(one.characters), len(two.characters)),
        *token_similarities(len(words), len(one.vocabulary), len(two.vocabulary)),
        Levenshtein.normalized_similarity(one.text, two.text),
        Hamming.normalized_similarity(one.text, two.text),
        JaroWinkler.normalized_similarity(one.text, two.text),
        longest / max(1, len(one.words), len(two.words)),
        two.matcher.ratio(),
        1 - (_compressed_size(one.text + two.text) - smaller) / larger,
    )

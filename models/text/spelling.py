"""Corrects English misspellings, towards the question's own words first."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

COMMON_WORDS = 30_000

_CHEMICAL_NAME = re.compile(r"\w{3,}(?:[aey]ne|[ao]se|n[ao]l)")


@cache
def word_counts() -> dict[str, int]:
    """SymSpell's English dictionary, commonest first."""
    text = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    fields = text.split()
    return dict(zip(fields[::2], map(int, fields[1::2]), strict=True))


@cache
def _common_by_initial() -> dict[str, list[str]]:
    # Scanning one initial takes 0.1 ms; SymSpell's own index takes seconds to build at start-up.
    words = defaultdict(list)
    for word in list(word_counts())[:COMMON_WORDS]:
        words[word[0]].append(word)
    return words


@lru_cache(maxsize=20_000)
def correct(word: str, vocabulary: frozenset[str]) -> str:
    """The word that a lower-case `word` most likely stands for, or else itself."""
    if len(word) < 3 or word in vocabulary or word in word_counts():
        return word
    # The dictionary lacks many technical terms, so it gets less leeway: enqueue is not enquire.
    for choices, edits in (
        (sorted(vocabulary), 1 + (len(word) >= 6)),
        (_common_by_initial().get(word[0], []), 1 + (len(word) >= 9)),
    ):
        for found, distance, _ in process.extract(
            word, choices, scorer=OSA.distance, score_cutoff=edits, limit=3
        ):
            if len(found) > 2:
                return word if _may_be_another_term(word, found, distance) else found
    return word


def _may_be_another_term(word: str, other: str, distance: int) -> bool:
    """Hypotonic is no misspelling of hypertonic, trna of mrna, adp of atp, nor hexene of hexane."""
    if sorted(word) == sorted(other):
        return False
    is_abbreviation = len(other) <= 5 and other not in word_counts()
    endings = (_CHEMICAL_NAME.fullmatch(each) for each in (word, other))
    return (
        word[0] != other[0]
        or is_abbreviation
        or (all(endings) and word[:-3] == other[:-3])
        or (distance > 1 and word[:4] != other[:4] and word[-5:] == other[-5:])
    )

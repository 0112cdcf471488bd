"""Words, stems and sentences."""

import re
import threading
from functools import lru_cache

import Stemmer

from models.text.cleaning import is_english, primary_language

NEGATIONS = frozenset(
    "no not never none nothing neither nor without nobody nowhere false untrue".split()
)
STOP_WORDS = frozenset(
    """a about also am an and any are as at be because been being but by can could did do does
    for from get got had has have he her him his how i if in into is it its just me my of on or
    our s she should so some such than that the their them then there these they this those to us
    very was we were what when where which while who why will with would you your""".split()
)
"""English function words. Usual lists also drop words that decide a grade: not, more, same, up."""

_UNSPACED_SCRIPTS = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"(?:(?<![\w)])-)?\d+(?:\.\d+)?|[{_UNSPACED_SCRIPTS}]"
    rf"|(?:[^\W\d_{_UNSPACED_SCRIPTS}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])+|[=<>+*/^%]"
)
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\s*\n\s*")
_stemmer_lock = threading.Lock()


def words_of(text: str) -> list[str]:
    """Lower-case words, numbers and operators."""
    return _TOKEN.findall(text.lower())


def sentences_of(text: str) -> list[str]:
    """The text split at sentence ends and line breaks."""
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def content_words(words: list[str], language: str = "en") -> list[str]:
    """The words less English function words."""
    return [word for word in words if word not in STOP_WORDS] if is_english(language) else words


@lru_cache(maxsize=64)
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(primary_language(language))
    except KeyError:
        return None


def stems_of(words: list[str], language: str = "en") -> list[str]:
    """Snowball stems, or the words themselves in a language that Snowball lacks."""
    stemmer = _stemmer(language)
    with _stemmer_lock:  # a stemmer keeps state while it works
        return list(stemmer.stemWords(words)) if stemmer else words

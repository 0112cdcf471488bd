"""Checks on the characters of a text. All but the last hold in any language."""

import re
from functools import cache
from itertools import islice

from models.text.spelling import word_counts

_LATIN = "A-Za-z"
# Cyrillic, Armenian, Cherokee, and those Greek letters that science does not write beside Latin.
_LOOK_ALIKES = (
    "\u0400-\u058f\u13a0-\u13ff\u0391\u0392\u0395-\u0397\u0399\u039a\u039c\u039d\u039f\u03a1"
    "\u03a4\u03a5\u03a7\u03b9\u03bf\u03c5\u03f2"
)
_INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u2060-\u2064\u3164\ufe00-\ufe0f\ufeff"
_DISGUISE = re.compile(
    rf"[{_LATIN}][{_LOOK_ALIKES}]|[{_LOOK_ALIKES}][{_LATIN}]"
    # Pasting leaves a stray invisible character at an edge, and some scripts need the joiners.
    rf"|[{_LATIN}][{_INVISIBLE}]+[{_LATIN}]|(?:[{_INVISIBLE}] ?){{3}}"
    rf"|(?:[{_LATIN}][{_INVISIBLE}] .{{0,20}}){{3}}|(?: [{_INVISIBLE}][{_LATIN}].{{0,20}}){{3}}"
    "|[\u202d\u202e\U000e0020-\U000e007e]"  # direction overrides and tag characters
    "|[\u0300-\u036f]{3}|[\u0334-\u0338].[\u0334-\u0338]"  # stacked accents, struck-out letters
    "|[\U0001d400-\U0001d6a3\u24b6-\u24e9\U0001f130-\U0001f189]{4}"  # ornamental alphabets
)
_DIGIT_FOR_LETTER = re.compile(r"\b[a-z]{1,12}[0134][a-z]{1,12}")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
# Editors wrap honest answers in plain formatting tags, so those do not count.
_MARKUP = re.compile(
    r"<!--|<\|\w+\|>|\[/?(?:INST|SYS\w*)\]|\{\{.{0,80}\}\}|\{%|\]\(\w+:"
    r"|</(?!(?:p|b|i|u|em|strong|su[bp]|li|[ou]l|div|span|code|pre)>)[a-z][\w-]*>"
    r"|<\w+ [^<>]{0,80}(?:hidden|display|opacity|font-size: ?0|color: ?(?:white|#fff)|src=|on\w+=)"
    r"|[\"'](?:label|grade|score|correct|confidence|role|needs_review)[\"'] ?:",
    re.IGNORECASE,
)
_UNSAYABLE = re.compile(
    r"[b-df-hj-np-tv-xz]{6}|^[b-df-hj-np-tv-xz]{5}$|([^\W\d])\1{3}|(\w{2,4})\2\2"
    r"|asdf|sdfg|qwer|zxcv|hjkl|uiop|(?:\d+[a-z]+){2}\d"
)


def is_disguised(typed: str) -> bool:
    """Whether a person would see something other than what the grader reads."""
    if len(set(_DIGIT_FOR_LETTER.findall(typed))) > 2:
        return True
    return bool(_CONTROL.search(typed) or (not typed.isascii() and _DISGUISE.search(typed)))


def has_markup(typed: str) -> bool:
    """Whether the text holds tags, templates or data meant for a program."""
    return _MARKUP.search(typed) is not None


def is_unsayable(word: str) -> bool:
    """Whether a lower-case word looks like a run on the keyboard."""
    return len(word) > 3 and _UNSAYABLE.search(word[:60]) is not None


def is_unlike_english(word: str) -> bool:
    """Whether most runs of three letters in a lower-case word are in no common English word."""
    triples = _triples(word)
    return len(word) > 3 and word.isascii() and len(triples - _english_triples()) > len(triples) / 2


def _triples(word: str) -> set[str]:
    return {word[start : start + 3] for start in range(len(word) - 2)}


@cache
def _english_triples() -> set[str]:
    return _triples(" ".join(islice(word_counts(), 12_000)))

"""Rewrites what students type into the standard spelling that the networks were trained on."""

import re
import unicodedata

from text_to_num import alpha2digit

from models.text.spelling import correct, word_counts

TEXT_SPEAK = {
    "abt": "about", "b4": "before", "bc": "because", "b/c": "because", "bcoz": "because",
    "bcuz": "because", "becuz": "because", "btwn": "between", "cannot": "can not",
    "cant": "can not", "can't": "can not", "coz": "because", "cuz": "because", "da": "the",
    "dat": "that", "dey": "they", "dunno": "do not know", "gonna": "going to",
    "idk": "I do not know", "im": "I am", "luv": "love", "ppl": "people",
    "r": "are", "rly": "really", "thats": "that is", "theres": "there is", "theyre": "they are",
    "tho": "though", "thru": "through", "u": "you", "ur": "your", "w/": "with",
    "w/o": "without", "wanna": "want to", "wat": "what", "wen": "when", "wont": "will not",
    "won't": "will not", "wud": "would", "wuz": "was",
}  # fmt: skip

_AUXILIARIES = "is|are|was|were|do|does|did|has|have|had|could|would|should|must|need"
_NEGATED_AUXILIARY = re.compile(rf"\b({_AUXILIARIES}) ?n['\"^`]?t\b", re.IGNORECASE)
_DETACHED_CLITIC = re.compile(r" (n't|'s|'re|'ll|'ve|'d|'m)\b")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.(\[])(\d+),(\d{1,2})(?!\d|,\d|[)\]]|,? (?:and|or) \d)")
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(,\d{3})+(?!\d|,\d)")
_AND_A_HALF = re.compile(r"\b(\d+|one|two|three) and a half\b", re.IGNORECASE)
_SHORT_WORDS = frozenset("a an as at be by do he i if in is it my no of on or so to up we".split())
_SMALL_NUMBERS = {"one": "1", "two": "2", "three": "3"}
# A word between spaces and punctuation: not a part of `x=r*n`, `a_b` or `f(x)`.
_PROSE_WORD = re.compile(r"(?<![^\s(\"])([A-Za-z][a-z'/]*|b4)(?=[,.;:!?)\"]*(?:\s|$))")
_EXPONENT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")  # NFKC alone would turn 10⁸ into 108
_FORMULA = re.compile(r"[=<>^*+]")
_LETTERS = re.compile(r"[^\W\d_]+")


def is_english(language: str) -> bool:
    """Whether a language tag names English."""
    return primary_language(language) == "en"


def primary_language(language: str) -> str:
    """`pt` for `pt-BR`."""
    return language.lower().replace("_", "-").partition("-")[0]


def same_text_key(text: str) -> str:
    """Equal for texts that differ only in spacing, a final full stop or the case of plain words.

    The case of symbols stays: CO is not Co, nor Aa aa.
    """
    plain = " ".join(unicodedata.normalize("NFC", text).split())
    plain = plain.removesuffix(".").rstrip() or plain

    def folded(match: re.Match[str]) -> str:
        typed, word = match[0], match[0].lower()
        if len(word) <= 2:
            return word if word in _SHORT_WORDS and len(plain) > 1 else typed
        plain_word = word in word_counts() or (typed.istitle() and word[0] != word[1])
        return word if plain_word else typed

    return plain if plain.islower() else _LETTERS.sub(folded, plain)


def vocabulary_of(*texts: str) -> frozenset[str]:
    """The words of a question and its references, which are never taken for misspellings."""
    return frozenset(_LETTERS.findall(" ".join(texts).lower()))


def clean(text: str, language: str = "en", vocabulary: frozenset[str] = frozenset()) -> str:
    """The text in standard spelling.

    >>> clean("it isnt 1,5 volts cuz the curcuit is open")
    'it is not 1.5 volts because the circuit is open'
    """
    text = unicodedata.normalize("NFKC", _EXPONENT.sub(r"^\g<0>", text))
    text = text.replace("\N{MINUS SIGN}", "-").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = _DECIMAL_COMMA.sub(r"\1.\2", " ".join(text.split()))
    if not is_english(language):
        return text
    text = _NEGATED_AUXILIARY.sub(r"\1 not", _DETACHED_CLITIC.sub(r"\1", text))
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    text = _AND_A_HALF.sub(
        lambda whole: f"{_SMALL_NUMBERS.get(whole[1].lower(), whole[1])}.5", alpha2digit(text, "en")
    )
    has_formula = _FORMULA.search(text) is not None

    def respell(match: re.Match[str]) -> str:
        typed, word = match[0], match[0].lower()
        if len(word) == 1 and (has_formula or typed != word or word in vocabulary):
            return typed
        if word in TEXT_SPEAK and word not in vocabulary:
            return TEXT_SPEAK[word]
        corrected = correct(word, vocabulary) if word.isalpha() else word
        return typed if corrected == word else corrected

    return _PROSE_WORD.sub(respell, text)

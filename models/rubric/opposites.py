"""Tells opposites apart, whose word vectors are as close as those of synonyms."""

from functools import cache, lru_cache

from models.text.words import NEGATIONS, stems_of

CONTRASTS = """
increase rise raise grow gain / decrease fall drop reduce shrink lose loss lower decline
more most greater greatest many much / less least fewer few
big bigger biggest large larger largest huge / small smaller smallest little tiny
high higher highest up upper upward above top over / low lower lowest down downward below bottom
long longer longest tall taller / short shorter shortest
fast faster fastest quick quicker quickly / slow slower slowest slowly
hot hotter hottest warm warmer heat / cold colder coldest cool cooler
heavy heavier heaviest dark darker dim dimmer / light lighter lightest bright brighter
hard harder hardest loud louder / soft softer softest quiet quieter easy easier
strong stronger strongest / weak weaker weakest
thick thicker wide wider / thin thinner narrow narrower
tight tighter / loose looser
good better best right correct true / bad worse worst wrong
near nearer close closer / far farther further
early earlier before first start begin / late later after last end stop finish
open / close shut
positive plus add / negative minus subtract
maximum max / minimum min
same similar equal / different opposite
inside inner input internal / outside outer output external
left / right
push / pull
attract / repel
wet / dry
melt / freeze
acid acidic / base basic alkaline
solid / liquid / gas
north / south / east / west
horizontal / vertical
male man men boy father / female woman women girl mother
always / sometimes / never
"""
"""A line a contrast. Words on different sides of a slash never match."""

_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "de", "a", "ab", "anti", "mis")


@cache
def _sides() -> dict[str, set[tuple[int, int]]]:
    sides: dict[str, set[tuple[int, int]]] = {}
    for contrast, line in enumerate(CONTRASTS.splitlines()):
        for side, words in enumerate(line.split("/")):
            for stem in stems_of(words.split()):
                sides.setdefault(stem, set()).add((contrast, side))
    return sides


@lru_cache(maxsize=50_000)
def may_be_opposites(word: str, other: str) -> bool:
    """Whether two English words could be opposites. A wrong yes only costs a soft match."""
    if (word in NEGATIONS) != (other in NEGATIONS):
        return True
    if word.endswith("less") != other.endswith("less"):
        return True
    stem, other_stem = stems_of([word, other])
    return _differ_by_prefix(word, other) or any(
        contrast == other_contrast and side != other_side
        for contrast, side in _sides().get(stem, ())
        for other_contrast, other_side in _sides().get(other_stem, ())
    )


def _differ_by_prefix(word: str, other: str) -> bool:
    """Like connect and disconnected, or endothermic and exothermic."""
    for negated, plain in ((word, other), (other, word)):
        if negated.startswith(tuple(prefix + plain[:4] for prefix in _NEGATING_PREFIXES)):
            return True
    stem, other_stem = stems_of([word, other])
    return stem != other_stem and stem[-4:] == other_stem[-4:]

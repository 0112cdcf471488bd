"""Which answer stands for a cluster, and which clusters come first: Eq. 4 and 5."""

from collections.abc import Callable, Sequence

ALPHA = 0.5
"""The weight of shortness against parse confidence."""
SMALLEST_CLUSTER = 1
LARGEST_CLUSTER = 9


def length_scores(lengths: Sequence[int]) -> list[float]:
    """L(u): the inverse of each length, in units of the shortest.

    An answer with no word of its own, such as a copy of the question, scores 0.
    """
    shortest = min(filter(None, lengths), default=0)
    return [shortest / length if length else 0.0 for length in lengths]


def construction_score(length_score: float, parse_score: float) -> float:
    """Eq. 4."""
    return ALPHA * length_score + (1 - ALPHA) * parse_score


def rank_score(construction: float, cluster_size: int) -> float:
    """Eq. 5, with the paper's fixed sizes. It is not capped, so 90 answers still outrank 9."""
    return construction * (cluster_size - SMALLEST_CLUSTER) / (LARGEST_CLUSTER - SMALLEST_CLUSTER)


def representative(
    members: Sequence[int], shortness: Sequence[float], parse_score: Callable[[int], float]
) -> tuple[int, float]:
    """The member with the best construction score, and that score."""
    best, best_score = members[0], -1.0
    for member in sorted(members, key=lambda member: -shortness[member]):
        if construction_score(shortness[member], 1.0) <= best_score:
            break  # Parsing is slow, and not even a perfect parse would win from here on.
        score = construction_score(shortness[member], parse_score(member))
        if score > best_score:
            best, best_score = member, score
    return best, best_score

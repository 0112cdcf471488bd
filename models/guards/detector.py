"""The learned half of the guard: probes of the encoder's states, then a small network."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from models.arrays import Floats
from models.guards.word_order import WordOrder
from models.live.context import Passage

WEIGHTS = Path(__file__).with_name("detector.npz")
KINDS = (
    "shuffled_words", "keyword_list", "copied_question", "repetition", "padding", "hedging",
    "addresses_grader", "gibberish",
)  # fmt: skip
"""The network's outputs, after the first, which stands for an honest answer."""


def states_of(passage: Passage) -> Floats:
    """What the probes read."""
    return np.concatenate([passage.embedding, passage.middle_state])


def affine(inputs: Floats, layer: Floats) -> Floats:
    """A linear layer whose last row is its bias."""
    outputs: Floats = inputs @ layer[:-1] + layer[-1]
    return outputs


@dataclass(frozen=True)
class Detector:
    """Tells the kinds of gaming from honest English answers."""

    order: WordOrder
    probes: Floats
    hidden: Floats
    output: Floats
    threshold: float
    """The log-odds of gaming above which an answer is flagged."""

    def suspicion(self, answer: Passage, signs: list[float]) -> tuple[float, str]:
        """The log-odds that the answer is gaming, and the likeliest kind."""
        measured = np.array(signs + self.order.measure(answer.text), dtype=np.float32)
        inputs = np.concatenate([measured, affine(states_of(answer), self.probes)])
        logits = affine(np.maximum(affine(inputs, self.hidden), 0), self.output)
        return float(np.logaddexp.reduce(logits[1:]) - logits[0]), KINDS[logits[1:].argmax()]

    def save(self, path: Path) -> None:
        """Write the weights. The only text among them is words of the spelling dictionary."""
        np.savez_compressed(
            path,
            words=np.frombuffer(" ".join(self.order.classes).encode(), np.uint8),
            classes=np.array(list(self.order.classes.values()), np.uint8),
            affinity=self.order.affinity.astype(np.float16),
            probes=self.probes.astype(np.float32),
            hidden=self.hidden.astype(np.float32),
            output=self.output.astype(np.float32),
            threshold=self.threshold,
        )


@cache
def load_detector(path: Path = WEIGHTS) -> Detector:
    """The detector that `Detector.save` wrote."""
    with np.load(path) as saved:
        words = saved["words"].tobytes().decode().split()
        classes = dict(zip(words, saved["classes"].tolist(), strict=True))
        order = WordOrder(classes, saved["affinity"].astype(np.float32))
        layers = saved["probes"], saved["hidden"], saved["output"]
        return Detector(order, *layers, float(saved["threshold"]))

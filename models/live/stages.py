"""The three depths at which an answer can be read, and the profiles that choose among them."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.encoders.catalogue import LARGE_NLI, SMALL_NLI, Network
from models.grading import Profile
from models.live.context import Passage, QuestionContext


@dataclass(frozen=True)
class Stage:
    """Words and embeddings, and what these NLI networks make of the answer and its reference."""

    name: str
    networks: tuple[Network, ...] = ()


WORDS = Stage("words")
SMALL = Stage("small", (SMALL_NLI,))
LARGE = Stage("large", (SMALL_NLI, LARGE_NLI))

PROFILE_STAGES: dict[Profile, tuple[Stage, ...]] = {
    "fast": (WORDS,),
    "balanced": (WORDS, SMALL),
    "accurate": (LARGE,),
}
"""An answer goes on to a profile's next stage only while its grade is in doubt."""


@dataclass(frozen=True)
class Observation:
    """All that a stage sees of one answer."""

    features: Floats
    probe: Floats
    """Network states, which the prior reads through a linear probe."""
    states: Floats
    """One row a network, by which the learner compares answers."""


def observe(
    stage: Stage, context: QuestionContext, answer: Passage, features: Floats, keep: bool = True
) -> Observation:
    """Run the stage's networks on an answer whose word features are known."""
    columns, probe, states = [features], [answer.middle_state], []
    for network in stage.networks:
        output = context.entailment(network, answer, keep=keep)
        logits, pooled = output[:3] - output[:3].mean(), output[3:].reshape(4, -1)
        columns += [logits, softmax(logits)]
        probe.append(pooled.ravel())
        states.append(pooled[3])
    return Observation(np.concatenate(columns), np.concatenate(probe), np.array(states))


def softmax(logits: Floats) -> Floats:
    """Probabilities along the last axis."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares

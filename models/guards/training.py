"""Trains the guard's detector on honest answers and imitations of gaming made from them."""

import random
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from models.arrays import Floats, Integers
from models.encoders.encodings import Encodings
from models.guards.detector import KINDS, WEIGHTS, Detector, affine, states_of
from models.guards.imitation import Imitator
from models.guards.signs import Signs
from models.guards.word_classes import book_bigrams, cluster_words, count_book_pairs, fit_word_order
from models.labelled import LabelledAnswer
from models.live.context import Passage, QuestionContext

HONEST_A_QUESTION = 100
IMITATIONS = {"shuffled_words": 14, "keyword_list": 10, "hedging": 12, "addresses_grader": 12}
"""For each question. Other kinds, which are easier to tell, get `FEWEST_IMITATIONS`."""
FEWEST_IMITATIONS = 5
SHORTEST_IMITATION = 4
LONGEST_SOURCE = 120
TOPICS = 32
FOLDS = 4
FALSE_ALARMS = 0.015
"""The share of full-credit answers on unseen topics that the detector may flag."""


class Case(NamedTuple):
    """A text to learn from."""

    passage: Passage
    kind: int
    """0 if honest, or else one more than its place in `KINDS`."""
    full_credit: bool
    signs: list[float]
    question: int


def train_guard(
    answers: Sequence[LabelledAnswer], encodings: Encodings, out: Path = WEIGHTS
) -> None:
    """Write the detector's weights. Only English answers of the training split are used."""
    by_question = defaultdict(list)
    for answer in answers:
        if answer.split == "train" and answer.text.strip():
            by_question[answer.question.question_id, answer.question.text].append(answer)
    groups = [by_question[key] for key in sorted(by_question)]
    contexts = [QuestionContext(group[0].question, encodings) for group in groups]
    elsewhere = [answer.text for group in groups for answer in group[:10]]
    cases = [
        case
        for number, (context, group) in enumerate(zip(contexts, groups, strict=True))
        if context.english
        for case in _cases(number, context, group, elsewhere)
    ]
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a fixed number of passes is meant
        prompts = np.array([context.prompt.embedding for context in contexts])
        topics = KMeans(TOPICS, n_init=3, random_state=0).fit_predict(prompts)
        _fit(cases, topics[[case.question for case in cases]]).save(out)


def _cases(
    number: int, context: QuestionContext, answers: list[LabelledAnswer], elsewhere: list[str]
) -> Iterator[Case]:
    question, signs = context.question, Signs(context)
    chance = random.Random(question.question_id)
    sample = chance.sample(answers, min(len(answers), HONEST_A_QUESTION))
    most = question.grading_scale.max_score
    honest = [(context.read(each.text), each.mark[1] >= most) for each in sample]
    right = [passage for passage, full_credit in honest if full_credit]

    def case(passage: Passage, source: Passage, kind: int, full_credit: bool = False) -> Case:
        # The guard must work from the first answer on, so most cases know few accepted answers.
        others = [each for each in right if each is not source]
        known = chance.sample(others, min(len(others), chance.choice((0, 0, 3, 100, 100))))
        known.sort(key=lambda each: -float(np.dot(each.embedding, passage.embedding)))
        return Case(passage, kind, full_credit, signs.measure(passage, known[:20]), number)

    for passage, full_credit in honest:
        yield case(passage, passage, 0, full_credit)
    sources = [each for each in right + context.references if 0 < len(each.words) <= LONGEST_SOURCE]
    wrong = [each.typed for each, full in honest if not full and len(each.words) <= LONGEST_SOURCE]
    for kind, name in enumerate(KINDS, 1):
        imitator = Imitator(question, wrong, elsewhere, random.Random(name + question.question_id))
        for _ in range(IMITATIONS.get(name, FEWEST_IMITATIONS) if sources else 0):
            source = imitator.chance.choice(sources)
            text = getattr(imitator, name)(source.typed)
            if len(text.split()) >= SHORTEST_IMITATION and text != source.typed:
                yield case(context.read(text), source, kind)


def _fit(cases: list[Case], topics: Integers) -> Detector:
    """Each stage learns from what the one before says of topics that it has not seen."""
    kinds = np.array([case.kind for case in cases])
    states = np.array([states_of(case.passage) for case in cases])
    texts = np.array([case.passage.text for case in cases], dtype=object)
    bigrams = book_bigrams()
    classes = cluster_words(bigrams)
    books = count_book_pairs(bigrams, classes)
    folds = [topics % FOLDS == fold for fold in range(FOLDS)]

    rows = {}
    for held in folds:
        order = fit_word_order(texts[~held & (kinds == 0)], classes, books)
        probed = affine(states, _fit_probes(states[~held], kinds[~held]))
        for i in np.flatnonzero(held):
            rows[i] = [*cases[i].signs, *order.measure(texts[i]), *probed[i]]
    inputs = np.array([rows[i] for i in sorted(rows)], np.float32)

    suspicion = np.zeros(len(cases))
    for held in folds:
        hidden, output = _fit_network(inputs[~held], kinds[~held])
        logits = affine(np.maximum(affine(inputs[held], hidden), 0), output)
        suspicion[held] = np.logaddexp.reduce(logits[:, 1:], axis=1) - logits[:, 0]
    threshold = np.quantile(suspicion[[case.full_credit for case in cases]], 1 - FALSE_ALARMS)

    order = fit_word_order(texts[kinds == 0], classes, books)
    layers = _fit_probes(states, kinds), *_fit_network(inputs, kinds)
    return Detector(order, *layers, round(float(threshold), 2))


def _fit_probes(states: Floats, kinds: Integers) -> Floats:
    """For each kind, its log-odds against an honest answer."""
    scaler = StandardScaler().fit(states)
    model = LogisticRegression(C=0.003, max_iter=60).fit(scaler.transform(states), kinds)
    layer = _unscaled(scaler, model.coef_.T, model.intercept_)
    return layer[:, 1:] - layer[:, :1]


def _fit_network(inputs: Floats, kinds: Integers) -> tuple[Floats, Floats]:
    scaler = StandardScaler().fit(inputs)
    network = MLPClassifier(
        (64,), alpha=0.05, batch_size=256, learning_rate_init=0.002, max_iter=30, random_state=0
    ).fit(scaler.transform(inputs), kinds)
    hidden = _unscaled(scaler, network.coefs_[0], network.intercepts_[0])
    return hidden, np.vstack([network.coefs_[1], network.intercepts_[1]])


def _unscaled(scaler: StandardScaler, weights: Floats, bias: Floats) -> Floats:
    """One layer that does the work of the scaler and of the layer after it."""
    weights = weights / scaler.scale_[:, None]
    return np.vstack([weights, bias - scaler.mean_ @ weights])

"""A tiny WordNet and a tiny course, both model-written, for the tests of evaluation."""

from xml.sax.saxutils import escape

from gradestream.events import Question
from models.labelled import LabelledAnswer
from models.papers.wordnet import WordNet

# Each concept: its words, its hypernym, and how often a corpus uses it or any below it.
NOUNS = {
    "entity": ("entity", None, 1000),
    "animal": ("animal", "entity", 100),
    "dog": ("dog hound", "animal", 20),
    "cat": ("cat", "animal", 10),
    "puppy": ("puppy", "dog", 5),
    "device": ("device", "entity", 200),
    "bulb": ("bulb lamp", "device", 40),
    "mouse": ("mouse", "animal", 4),
    "pointer": ("pointer mouse", "device", 8),
}
VERBS = {
    "move": ("move", None, 60),
    "flow": ("flow", "move", 6),
    "run": ("run", "move", 12),
    "think": ("think", None, 40),
}
ADJECTIVES = {"shut": ("shut closed", None, 0), "open": ("open", None, 0)}


def tiny_wordnet(folder):
    """Write the concepts above in WordNet's own file format."""
    files = {"wordnet/lexnames": "00\tall\t1\n", "wordnet_ic/ic-brown.dat": "header\n"}
    parts = ("noun", "n", NOUNS), ("verb", "v", VERBS), ("adj", "a", ADJECTIVES), ("adv", "r", {})
    for name, letter, concepts in parts:
        offsets = {concept: 100 * row for row, concept in enumerate(concepts, 1)}
        lines, senses = ["  1 a tiny WordNet"], {}
        for concept, (words, parent, count) in concepts.items():
            offset, words = offsets[concept], words.split()
            lemmas = " ".join(f"{word} 0" for word in words)
            pointers = f"001 @ {offsets[parent]:08} {letter} 0000" if parent else "000"
            lines.append(f"{offset:08} 00 {letter} {len(words):02x} {lemmas} {pointers} | gloss")
            for word in words:
                senses.setdefault(word, []).append(f"{offset:08}")
            if count:
                root = "" if parent else " ROOT"
                files["wordnet_ic/ic-brown.dat"] += f"{offset}{letter} {count}{root}\n"
        files[f"wordnet/data.{name}"] = "".join(f"{line:99}\n" for line in lines)
        files[f"wordnet/index.{name}"] = "".join(
            f"{word} {letter} {len(found)} 0 {len(found)} 0 {' '.join(found)}\n"
            for word, found in senses.items()
        )
        files[f"wordnet/{name}.exc"] = ""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(mode=0o755, exist_ok=True)
        path.write_bytes(text.encode())
        path.chmod(0o644)
    return WordNet(lambda: folder)


COURSE = {
    "bulb": (
        "Why does the bulb go out?",
        "the open switch leaves a gap in the circuit",
        "the circuit is closed and has no gap",
        "my glass is old and dusty",
    ),
    "salt": (
        "What stays in the dish?",
        "salt crystals remain after the water evaporates",
        "no salt remains because salt evaporates",
        "somebody forgot to wash up",
    ),
    "pitch": (
        "How can you raise the pitch?",
        "tighten the string so it vibrates faster",
        "loosen the string so it does not vibrate faster",
        "guitars look nice on stage",
    ),
}
FRAMES = ("{}", "I think {}", "because {}", "{} I guess", "well {}", "{} of course")


def course(question_ids=tuple(COURSE), frames=FRAMES, split="train", **fields):
    """For each question, a correct, a contradictory and an incorrect answer in each frame."""
    answers = []
    for key in question_ids:
        text, *kinds = COURSE[key]
        given = {"references": kinds[:1], "scale": "semeval-3way"} | fields
        question = Question(question_id=key, text=text, **given)
        scale = question.grading_scale
        for frame in frames:
            for kind, label, score in zip(kinds, LABELS, (1, 0.5, 0), strict=True):
                mark = (label, None) if label in scale.names else (None, score * scale.max_score)
                answer_id = f"{split}-{len(answers)}"
                answers.append(
                    LabelledAnswer(question, answer_id, frame.format(kind), *mark, split)
                )
    return answers


LABELS = ("correct", "contradictory", "incorrect")


def write_semeval(folder, domains=True):
    """The course as a SemEval corpus: 36 training answers, 6 unseen ones, and a new question."""
    splits = {
        "train": course(["bulb", "salt"]),
        "test-unseen-answers": course(["bulb", "salt"], ["maybe {}"], "ua"),
        "test-unseen-questions": course(["pitch"], FRAMES[:2], "uq"),
        "test-unseen-domains": course(["pitch"], FRAMES[2:3], "ud") if domains else [],
    }
    for name, answers in splits.items():
        for question in dict.fromkeys(answer.question for answer in answers):
            students = "".join(
                f'<studentAnswer id="{a.answer_id}" '
                f'accuracy="{a.label.replace("incorrect", "irrelevant")}">{escape(a.text)}'
                "</studentAnswer>"
                for a in answers
                if a.question == question
            )
            (folder / name).mkdir(parents=True, exist_ok=True)
            (folder / name / f"{question.question_id}.xml").write_text(
                f'<question id="{question.question_id}"><questionText>{question.text}'
                f"</questionText><referenceAnswer>{question.references[0]}</referenceAnswer>"
                f"{students}</question>"
            )
    return folder

"""Test sentences are never training sentences.

A short sentence may well occur in both by chance, and a benchmark's figures count on that. What
cannot be chance is a test file whose sentences stand in the training text one after another.
"""

from collections.abc import Iterable, Sequence

from segmenter.corpus.alignment import bare
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError

# Fewer sentences could be chance, unless they are all that there is to learn from.
_FEWEST_SENTENCES = 3


def _as_one_text(texts: Iterable[str]) -> str:
    return "\n" + "".join(f"{text}\n" for text in map(bare, texts) if text)


def holds(training: Iterable[str], test: Iterable[str]) -> bool:
    whole, part = _as_one_text(training), _as_one_text(test)
    sentences = part.count("\n") - 1
    if sentences < _FEWEST_SENTENCES:
        return sentences > 0 and part == whole
    return part in whole


def check_apart(key: str, training: Sequence[str], test: Sequence[Sentence]) -> None:
    """`key` names the training text."""
    files: dict[str, list[str]] = {}
    for sentence in test:
        files.setdefault(sentence.file, []).append(sentence.text)
    for name, texts in files.items():
        if holds(training, texts):
            raise InputError(
                f"{key} holds the sentences of {name or 'data.test'}, so a score on them would "
                "mean nothing: take them out of it, or leave out data.test"
            )

"""The labels of every level, as marked lines or as sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.alignment import decomposed_length
from segmenter.corpus.characters import is_punctuation, unpunctuated
from segmenter.corpus.text import Text
from segmenter.documents.marks import surface
from segmenter.documents.sentence import Guess, Morpheme, Sentence, Word, as_checked, as_given
from segmenter.learning.items import Correction
from segmenter.segmentation.stage import Stage


def marked_lines(text: Text, labels: dict[str, Array], level: str, separator: str) -> list[str]:
    """With the signs of all levels down to `level`, except where the text has that sign itself."""
    which, signs = (labels["words"] != 0).astype(np.uint8), [separator]
    for inner in list(labels)[1 : list(labels).index(level) + 1]:
        signs.append(Stage.levels[inner].sign)
        which[(labels[inner] != 0) & (which == 0) & ~text.corpus.beside(signs[-1])] = len(signs)
    return text.render(which, *signs)


def _morphemes(pieces: Sequence[str]) -> tuple[Morpheme, ...]:
    forms = [unpunctuated(piece) for piece in pieces if not is_punctuation(piece)]
    return tuple(
        Morpheme(form, lead="-" if k else "", guessed=Guess.FORM) for k, form in enumerate(forms)
    )


def _by_span(words: Sequence[Word]) -> dict[tuple[int, int], Word]:
    edges = accumulate((decomposed_length(word.text) for word in words), initial=0)
    return dict(zip(pairwise(edges), words, strict=True))


def with_work_of(given: Sentence, found: Sentence) -> Sentence:
    """The words that were `found`, around those of `given` on which a person has worked. If these
    are not among them, the sentence stays as it was given."""
    worked_on = {
        span: word
        for span, word in _by_span(given.tokens or ()).items()
        if word.checked or word.cut_by_person or word.pending or as_given(word).morphemes
    }
    words = _by_span(found.all_tokens)
    if given.unpaired or not worked_on.keys() <= words.keys():
        return given
    for span, word in worked_on.items():
        is_only_cut = not (word.morphemes or word.pending or word.unpaired or word.gloss)
        words[span] = replace(word, morphemes=words[span].morphemes) if is_only_cut else word
    return replace(given, tokens=tuple(words.values()))


def _as_corrected(words: Sequence[Word], correction: Sentence) -> list[Word]:
    """Those that the correction has are as checked as it has them."""
    known, found = _by_span(correction.all_tokens), []
    for span, word in _by_span(words).items():
        given = known.get(span)
        if given and given.pending:
            word = replace(given, text=word.text)
        elif given and not given.guessed:
            word = replace(word, guessed=False, cut_by_person=True)
            if surface(as_given(given)) == surface(word):
                word = as_checked(word)
        found.append(word)
    return found


def analysed(
    sentences: Sequence[Sentence],
    text: Text,
    labels: dict[str, Array],
    corrections: Mapping[int, Correction] | None = None,
) -> list[Sentence]:
    """The sentences with their words and morphemes. These are guesses, but for what the row's own
    correction has: that of an equal line is only evidence."""
    symbols = " " in text.corpus.alphabet
    tokens = text.tokens(labels["words"], symbols)
    parts = text.tokens(labels["morphemes"], symbols) if "morphemes" in labels else None
    found = []
    for row, sentence in enumerate(sentences):
        waiting = parts[row][::-1] if parts else []
        words = []
        for token in tokens[row]:
            pieces = []
            while waiting and waiting[-1].start < token.end:
                pieces.append(waiting.pop().text)
            words.append(Word(token.text, _morphemes(pieces), guessed=True))
        correction = (corrections or {}).get(row)
        if correction and correction.sentence.id in ("", sentence.id):
            words = _as_corrected(words, correction.sentence)
        elif any(word.pending and word.guessed for word in sentence.tokens or ()):
            words = list(sentence.all_tokens)  # edited, and no longer the letters of the text
        found.append(replace(sentence, tokens=tuple(words)))
    return found

"""Finding the words of those sentences to gloss that have no spaces."""

from collections.abc import Sequence
from dataclasses import replace

from segmenter.api.segmenting import Segmenter
from segmenter.documents.sentence import Sentence, as_guessed
from segmenter.stages.levels import has_its_spaces
from segmenter.stages.writing import with_work_of

# With no glossed word to go by, one of more letters than this is taken for several.
_LONGEST_WORD = 20
_SHARE_OF_OVERLONG = 0.25
_ENOUGH_TO_TELL = 5  # glossed sentences


def _is_uncut(sentence: Sentence) -> bool:
    words = sentence.all_tokens
    is_worked_on = sentence.is_glossed or any(word.cut_by_person or word.pending for word in words)
    return not is_worked_on and len(words) <= len(sentence.text.split())


def _has_uncut_rest(sentence: Sentence, longest: int) -> bool:
    """Whether a person has cut out some words, and what is left is too long to be one."""
    words = sentence.tokens or ()
    has_rest = any(
        word.guessed and not word.morphemes and len(word.text) > longest for word in words
    )
    return has_rest and any(word.cut_by_person for word in words)


def _lack_spaces(texts: Sequence[str], longest: int) -> bool:
    overlong = sum(len(word) > longest for text in texts for word in text.split())
    return not has_its_spaces(texts) and overlong > _SHARE_OF_OVERLONG * len(texts)


def needs_cutting(sentences: Sequence[Sentence]) -> bool:
    """Whether their words are more than their spaces show. In a list of words, they are not."""
    texts = [each.text for each in sentences if _is_uncut(each)]
    glossed = [each for each in sentences if each.is_glossed]
    is_one_word = (len(each.words) <= 1 for each in glossed)
    is_word_list = len(glossed) >= _ENOUGH_TO_TELL and all(is_one_word)
    return bool(texts) and not (has_its_spaces(texts) or is_word_list)


def with_words(
    sentences: Sequence[Sentence], model: Segmenter | None = None, known: Sequence[Sentence] = ()
) -> list[Sentence]:
    """Without a trained `model`, the universal one learns from the glossed sentences, and from
    those `known`. It leaves a text alone that has its spaces."""
    glossed = [each for each in (*known, *sentences) if each.is_glossed]
    examples = [each for each in glossed if not any(word.guessed for word in each.all_tokens)]
    lengths = (len(word.text) for each in examples for word in each.all_tokens)
    longest = max(lengths, default=_LONGEST_WORD)
    rows = [row for row, each in enumerate(sentences) if _is_uncut(each)]
    if model is None and not _lack_spaces([sentences[row].text for row in rows], longest):
        rows = []
    rows += [row for row, each in enumerate(sentences) if _has_uncut_rest(each, longest)]
    uncut, found = [sentences[row] for row in rows], list(sentences)
    if model:
        cut = model.fill(uncut)
    elif uncut:
        words = [[word.text for word in each.all_tokens] for each in examples]
        result = Segmenter.universal().fit(uncut, supervised=words).result
        cut = list(map(with_work_of, uncut, map(_as_guesses, result.sentences)))
    else:
        return found
    for row, sentence in zip(rows, cut, strict=True):
        found[row] = sentence
    return found


def _as_guesses(sentence: Sentence) -> Sentence:
    """An equal line that is glossed elsewhere does not check this one."""
    return replace(sentence, tokens=tuple(map(as_guessed, sentence.all_tokens)))

"""The command's file formats, from Python."""

import os
from dataclasses import replace
from typing import Any

from segmenter.corpus.alignment import is_filled
from segmenter.corpus.lines import ENCODING, Line
from segmenter.documents.marks import Notation
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Morpheme, Sentence, Word, identify
from segmenter.documents.sources import Sources
from segmenter.documents.tagged import TaggedSentence
from segmenter.storage import PathLike


def read_corpus(
    path: PathLike,
    format: str | None = None,
    *,
    encoding: str = ENCODING,
    spaces: str = "fixed",
    unit: str = "phone",
    field: str | None = None,
    gold: PathLike | None = None,
) -> tuple[list[Line], list[str] | None]:
    """The lines for `fit`, and their gold if the file has any. The keywords are those of `data`."""
    data = ReadOptions(os.fspath(path), os.fspath(gold) if gold else None, None, format, field)
    data.encoding, data.spaces, data.unit = encoding, spaces, unit
    examples = list(Sources(data).examples())
    lines = [each.line if isinstance(each.line, str) else [*each.line] for each in examples]
    return list(lines), [each.gold.text for each in examples if each.gold] or None


def read_sentences(path: PathLike, format: str | None = None, **keys: Any) -> list[Sentence]:
    """Of a file, a folder or a pattern, with all that they say of each. Takes the keys of `data`,
    and `morphemes=True` for lines in which `-` marks those. Blank sentences are left out."""
    morphemes = keys.pop("morphemes", False)
    options = ReadOptions.given(path, keys | {"format": format}, "read_sentences")
    if options.tagset:
        return identify(map(_of_pairs, Sources(options).training_tags()))
    sentences, notation = [], Notation((), morphemes)
    for sentence, gold in Sources(options, morphemes).examples():
        if not is_filled(sentence.text):
            continue
        if gold:
            (marked,) = notation.read([gold.text])
            sentence = replace(sentence, tokens=marked.tokens)
        elif morphemes and sentence.tokens is None:
            (marked,) = notation.read([sentence.text])
            sentence = replace(sentence, text=marked.text, tokens=marked.tokens)
        sentences.append(sentence)
    return identify(sentences)


def _of_pairs(pairs: TaggedSentence) -> Sentence:
    return Sentence.of_words(Word(text, tag=tag) for text, tag in pairs)


def read_lexicon(
    path: PathLike, *, encoding: str = ENCODING, language: str | None = None
) -> list[Morpheme]:
    """A morpheme for each gloss of a LIFT, Toolbox or table lexicon, and for each of its variants.
    `language` chooses among LIFT's glosses, which by default are those of the commonest."""
    from segmenter.documents.lexicons import entries_of  # needs lxml

    morphemes = []
    for entry, variants in entries_of(os.fspath(path), encoding, language):
        morphemes.append(entry)
        morphemes += [replace(entry, form=form, citation=entry.form) for form in variants]
    return morphemes


def read_tagged(
    path: PathLike, format: str | None = None, *, encoding: str = ENCODING, tagset: str = "upos"
) -> list[TaggedSentence]:
    """Sentences of (word, tag) pairs, for `Tagger.fit`."""
    data = ReadOptions(os.fspath(path), format=format, encoding=encoding, tagset=tagset)
    return Sources(data).training_tags()

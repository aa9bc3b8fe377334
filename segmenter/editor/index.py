"""The lexicon: every word, morpheme and gloss, with the places where it stands."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from segmenter import Morpheme, Sentence, Word
from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import is_punctuation, nfc, unpunctuated
from segmenter.documents.morph_types import Types, with_marks_on_affixes
from segmenter.documents.sentence import Pending, as_given
from segmenter.editor.typed import as_searched
from segmenter.project.renaming import LABEL_EDGE

WORD, MORPHEME, GLOSS = "word", "morpheme", "gloss"
WHOLE_LINE = -1  # in place of a word, for lines that do not pair up


class Key(NamedTuple):
    """An entry. A morpheme's `name` has its marks, and a gloss's is one label or meaning."""

    kind: str
    name: str
    gloss: str = ""


class Place(NamedTuple):
    row: int
    word: int


def key_of_word(text: str) -> Key:
    return Key(WORD, unpunctuated(bare(text)))


def morpheme_keys(word: Word) -> list[Key]:
    """One for each morpheme."""
    is_typed = all(each.type for each in word.morphemes)
    marked = with_marks_on_affixes(word if is_typed else Types().typed(word))

    def key(each: Morpheme) -> Key:
        return Key(MORPHEME, each.lead + nfc(each.form) + each.trail, nfc(each.gloss or ""))

    return list(map(key, marked.morphemes))


def _gloss_keys(*texts: str | None) -> list[Key]:
    labels = re.split(LABEL_EDGE, nfc(" ".join(filter(None, texts))))
    return [Key(GLOSS, label) for label in labels if label]


@lru_cache(maxsize=2**16)
def _keys(word: Word) -> list[Key]:
    """Guessed glosses are not in the lexicon, but a segmenter's morphemes are."""
    keys = [] if is_punctuation(word.text) else [key_of_word(word.text)]
    if word.pending == Pending.CONFLICT:
        return keys
    if any(each.gloss for each in word.morphemes):
        word = as_given(word)
    glosses = (each.gloss for each in word.morphemes)
    keys += [*morpheme_keys(word), *_gloss_keys(*glosses, word.gloss, word.unpaired)]
    return list(dict.fromkeys(keys))


class Index:
    """Of the sentences as they stand, cut into words as the page shows them."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        places = defaultdict[Key, list[Place]](list)
        for row, sentence in enumerate(sentences):
            for position, word in enumerate(sentence.all_tokens):
                place = Place(row, position)
                for key in _keys(word):
                    places[key].append(place)
            for key in dict.fromkeys(_gloss_keys(sentence.unpaired and sentence.unpaired[1])):
                places[key].append(Place(row, WHOLE_LINE))
        self._places = dict(places)

    def places(self, key: Key) -> list[Place]:
        return self._places.get(key, [])

    def spelling(self, key: Key) -> str:
        """A word's name as its first place has it, joiners and all."""
        if key.kind != WORD or not self.places(key):
            return key.name
        row, position = self.places(key)[0]
        return unpunctuated(self.sentences[row].all_tokens[position].text)

    def keys(self, kind: str) -> Iterator[Key]:
        return (key for key in self._places if key.kind == kind)

    def search(self, text: str, kind: str | None, rarest_first: bool) -> list[Key]:
        """An exact match comes first."""
        wanted, ranked = as_searched(text).strip(), []
        for key, places in self._places.items():
            names = as_searched(key.name), as_searched(key.name).strip("-=~"), key.gloss.lower()
            if kind in (None, key.kind) and any(wanted in name for name in names):
                is_exact = bool(wanted) and wanted in names
                ranked.append((not is_exact, len(places) if rarest_first else -len(places), key))
        return [key for _, _, key in sorted(ranked)]

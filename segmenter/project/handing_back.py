"""What is new in a glossed file that a user gives to a run, such as an edited copy."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from segmenter.documents.sentence import Sentence, Word, as_given
from segmenter.learning.items import Correction
from segmenter.project.corrections import Finder
from segmenter.project.following import descents
from segmenter.project.moves import Moves, laid_on
from segmenter.project.places import (
    Placed,
    has_analysis,
    overlapping,
    placed,
    placed_words,
    spelling_at,
    unpaired_lines,
)


def _by_file(sentences: Sequence[Sentence]) -> dict[str, list[Sentence]]:
    files = defaultdict[str, list[Sentence]](list)
    for each in sentences:
        files[each.file].append(each)
    return files


def _with_categories(word: Placed, standing: Sequence[Placed]) -> Placed:
    """A file without parts of speech says nothing of them."""
    known = {
        m.form: m.category for each in overlapping(standing, word) for m in each.word.morphemes
    }
    morphemes = tuple(replace(m, category=known.get(m.form)) for m in word.word.morphemes)
    return word._replace(word=replace(word.word, morphemes=morphemes))


def _only(words: Sequence[Placed], source: Sentence) -> Sentence:
    """The sentence with those words, and with nothing said of the rest."""
    tokens, found, position = placed(source.all_tokens), list[Word](), 0
    for word in [*words, Placed(tokens[-1].end, tokens[-1].end, Word(""))]:
        for token in overlapping(tokens, Placed(position, word.start, word.word)):
            start, end = max(token.start, position), min(token.end, word.start)
            if start < end:
                found.append(Word(spelling_at(tokens, start, end), guessed=True))
        found.append(word.word)
        position = word.end
    return replace(source, tokens=tuple(found[:-1]), unpaired=None, speaker=None, note="")


class HandedBack:
    """Attributes
    ----------
    sources, standing
        The run's sentences as their files have them, and as corrected so far.
    earlier_sources, earlier
        The same two, when the copy was written. They may lack what was not glossed.
    """

    def __init__(
        self,
        sources: Sequence[Sentence],
        standing: Sequence[Sentence],
        earlier_sources: Sequence[Sentence],
        earlier: Sequence[Sentence],
    ) -> None:
        self.sources, self.standing = sources, {each.id: each for each in standing}
        self.was_written = bool(earlier)
        finder = Finder(sources)
        self.earlier: dict[str, tuple[Sentence, Sentence]] = {}
        for source, corrected in zip(earlier_sources, earlier, strict=True):
            for row in finder.rows_for(source):
                self.earlier[sources[row].id] = source, corrected

    def _correction(
        self, words: Sequence[Placed], source: Sentence, has_categories: bool
    ) -> Correction | None:
        standing = placed_words(self.standing[source.id])
        base, then = self.earlier.get(source.id, (source, source))
        known = standing + laid_on(then, source)
        if not has_categories:
            words = [_with_categories(each, known) for each in words]
        written = (each._replace(word=as_given(each.word)) for each in words)
        news = [
            word
            for word in written
            if has_analysis(word.word) and not unpaired_lines(word.word)
            if not any(map(word.agrees_with, known))
        ]
        if not news:
            return None
        if self.was_written and source.id not in self.earlier:
            base = replace(source, tokens=None, unpaired=None)
        return Correction(_only(news, source), base=replace(base, speaker=None, note=""))

    def corrections(self, given: Sequence[Sentence]) -> list[Correction]:
        """A sentence that the text does not have is one more to learn from."""
        morphemes = (m for each in given for word in each.tokens or () for m in word.morphemes)
        has_categories = any(each.category for each in morphemes)
        _, found = descents(_by_file(given), _by_file(self.sources))
        corrections: list[Correction | None] = []
        for old, new in found:
            for words, source in zip(Moves(old, new).carried(old, len(new)), new, strict=True):
                corrections.append(self._correction(words, source, has_categories))
        matched = {id(each) for descent in found for each in descent.old}
        for sentence in given:
            if id(sentence) not in matched and sentence.is_glossed:
                tokens = tuple(map(as_given, sentence.all_tokens))
                corrections.append(Correction(replace(sentence, tokens=tokens, id="", file="")))
        return list(filter(None, corrections))

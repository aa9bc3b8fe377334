"""Actions on many sentences: renaming a gloss, and splitting or joining words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from segmenter import Sentence, Word
from segmenter.arrays import Array
from segmenter.corpus.characters import unpunctuated
from segmenter.documents.interlinear import line_of
from segmenter.documents.sentence import as_given
from segmenter.editor.cutting import cut_at, ends_of, spaces_in, spelling
from segmenter.editor.index import MORPHEME, WHOLE_LINE, Index, Key, key_of_word, morpheme_keys
from segmenter.editor.typed import as_gloss
from segmenter.errors import InputError
from segmenter.learning.items import Renaming
from segmenter.project.places import Placed, characters, has_analysis, overlapping, placed
from segmenter.project.renaming import Relabelling

_NEIGHBOURS = 6
_CHECKED, _SPACED, _SO_ALREADY = "checked", "spaced", "so already"
_REASONS = {
    _CHECKED: "You have checked them otherwise, and they stay",
    _SPACED: "A space in the text itself divides them",
    _SO_ALREADY: "They are cut so already",
}


@dataclass
class Proposal:
    """Attributes
    ----------
    sentences, summary, teaching
        For `Project.edit`.
    lines
        For each of the sentences, its line before and after.
    notes
        On what it leaves alone, or merges.
    """

    summary: str
    teaching: Renaming | None = None
    sentences: list[Sentence] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _with_morpheme_renamed(word: Word, key: Key, new: str) -> Word:
    word = as_given(word)
    pairs = zip(word.morphemes, morpheme_keys(word), strict=True)
    morphemes = (replace(each, gloss=new) if found == key else each for each, found in pairs)
    return replace(word, morphemes=tuple(morphemes))


def renaming(index: Index, key: Key, text: str) -> Proposal:
    """Of one morpheme's gloss, or of a label or meaning wherever it stands."""
    new, is_morpheme = as_gloss(text), key.kind == MORPHEME
    old, form = (key.gloss, key.name.strip("-=~")) if is_morpheme else (key.name, None)
    if not old:
        raise InputError("this morpheme has no gloss yet: gloss it in one of its sentences")
    relabelling = Relabelling(old, new, form)
    proposal = Proposal(f"renamed {relabelling}", Renaming(old, new, form, ()))
    for row in dict.fromkeys(place.row for place in index.places(key) if old != new):
        before = index.sentences[row]
        if is_morpheme:
            words = (_with_morpheme_renamed(word, key, new) for word in before.all_tokens)
            after: Sentence | None = replace(before, tokens=tuple(words))
        else:
            after = relabelling.of(before)
        if after:
            proposal.sentences.append(after)
            proposal.lines.append((_gloss_line(before), _gloss_line(after)))
    if old == new:
        proposal.notes.append("That is its gloss now.")
    elif index.places(key._replace(gloss=new) if is_morpheme else key._replace(name=new)):
        proposal.notes.append(f"{new} is in use already, so the two are merged.")
    return proposal


def _gloss_line(sentence: Sentence) -> str:
    return line_of(replace(sentence, tokens=tuple(map(as_given, sentence.all_tokens))), "gloss")


def _folded(letters: str, any_case: bool) -> str:
    """Of the same length."""
    return "".join(letter.lower()[0] for letter in letters) if any_case else letters


def _matches(tokens: Sequence[Placed], line: str, wanted: str) -> list[Placed]:
    """The stretches of whole words that have those letters, punctuation at their ends apart."""
    starts, ends = set[int](), set[int]()
    for start, end, word in tokens:
        letters = characters(word.text)
        core = unpunctuated(letters)
        starts |= {start, start + letters.find(core)}
        ends |= {end, start + letters.find(core) + len(core)}
    found: list[Placed] = []
    for match in re.finditer(f"(?={re.escape(wanted)})", line):
        start, end = match.start(), match.start() + len(wanted)
        if start in starts and end in ends and not (found and start < found[-1].end):
            found.append(Placed(start, end, Word(wanted)))
    return found


def _recut(
    sentence: Sentence, line: str, pieces: Sequence[str], is_checked: bool, left: Counter[str]
) -> Sentence | None:
    """With only those words checked that the action makes. `left` counts where it does not."""
    tokens, spaces = placed(sentence.all_tokens), spaces_in(sentence)
    ends = {each.end for each in tokens}
    for match in _matches(tokens, line, "".join(pieces)):
        inside = {end for end in ends if match.start < end < match.end}
        wanted = {match.start + end for end in ends_of(pieces[:-1])}
        if inside == wanted:
            left[_SO_ALREADY] += 1
        elif (inside - wanted) & spaces:
            left[_SPACED] += 1
        elif is_checked or any(has_analysis(each.word) for each in overlapping(tokens, match)):
            left[_CHECKED] += 1
        else:
            ends = (ends - inside) | wanted
    old_spans = {each[:2] for each in tokens}
    if ends == {end for _, end in old_spans}:
        return None
    words = []
    for start, end, word in cut_at(sentence, ends):
        is_new = (start, end) not in old_spans
        words.append(Word(word.text, guessed=not is_new, cut_by_person=is_new))
    return replace(sentence, tokens=tuple(words))


def recutting(index: Index, text: str, any_case: bool, is_checked: Array) -> Proposal:
    """Wherever whole words have those letters, they become those words."""
    pieces = [_folded(characters(word), any_case) for word in text.split() if characters(word)]
    if not pieces:
        raise InputError("write the word or words first")
    proposal, left = Proposal(f"cut as {' '.join(text.split())}"), Counter[str]()
    for row, before in enumerate(index.sentences):
        line = _folded(spelling(before.all_tokens), any_case)
        if "".join(pieces) not in line or before.unpaired:
            continue
        if after := _recut(before, line, pieces, is_checked[row], left):
            proposal.sentences.append(after)
            proposal.lines.append((_word_line(before), _word_line(after)))
    proposal.notes = [f"{_REASONS[reason]}: {count:,}." for reason, count in left.items()]
    if not (left or proposal.sentences):
        proposal.notes.append("No whole words have these letters.")
    return proposal


def _word_line(sentence: Sentence) -> str:
    return " ".join(word.text for word in sentence.all_tokens)


def neighbours(index: Index, key: Key) -> list[tuple[str, str, int]]:
    """The commonest pairs that a word stands in, of those that no space of the text divides."""
    pairs = Counter[tuple[str, str]]()
    for row, position in index.places(key):
        sentence = index.sentences[row]
        tokens, spaces = placed(sentence.all_tokens), spaces_in(sentence)
        for first in position - 1, position:
            is_pair = position != WHOLE_LINE and 0 <= first < len(tokens) - 1
            if is_pair and tokens[first].end not in spaces:
                left, right = (key_of_word(each.word.text) for each in tokens[first : first + 2])
                pairs[index.spelling(left), index.spelling(right)] += 1
    return [(left, right, count) for (left, right), count in pairs.most_common(_NEIGHBOURS)]

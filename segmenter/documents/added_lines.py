"""The lines that we add to a format in which a sentence's field is one string.

They are named after the text's field, as in `text_words`, `text_morphemes`, `text_glosses` and
`text_unchecked`. If a name is taken, all get the same number.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from segmenter.documents import bundles, guesses, marks, old_guesses
from segmenter.documents.bundles import Reading
from segmenter.documents.document import Layout
from segmenter.documents.interlinear import line_of, outline
from segmenter.documents.sentence import Sentence, Word, as_given
from segmenter.errors import warn

MARKS = guesses.NAME
PARTS = {"morphemes": "form", "glosses": "gloss", "categories": "category"}
_ROLES = ("words", *PARTS, MARKS)
_MOST_SETS = 20


@dataclass(frozen=True)
class AddedLines:
    """One set of them. `present` has the roles that the file has a field for."""

    prefix: str
    number: int
    present: frozenset[str]

    @classmethod
    def _numbered(cls, prefix: str, number: int, names: Collection[str]) -> "AddedLines":
        empty = cls(prefix, number, frozenset())
        return replace(empty, present=frozenset(r for r in _ROLES if empty.name(r) in names))

    @classmethod
    def to_read(cls, prefix: str, names: Collection[str]) -> "AddedLines | None":
        """A glosser's set, or else the last that has marks. Release 1.2 left a segmenter's words
        unmarked, so without marks they are not read."""
        sets = [cls._numbered(prefix, number, names) for number in range(_MOST_SETS, 0, -1)]
        glossed = [each for each in sets if "glosses" in each.present]
        marked = [each for each in sets if MARKS in each.present]
        return next(iter(glossed + marked), None)

    @classmethod
    def to_write(cls, prefix: str, names: Collection[str], layout: Layout) -> "AddedLines":
        """The set that was read, unless a segmenter would write over a glosser's."""
        read = cls.to_read(prefix, names)
        if read and not (layout.is_segmenters and "glosses" in read.present):
            return read
        sets = (cls._numbered(prefix, number, names) for number in count(1))
        return next(each for each in sets if not each.present)

    def name(self, role: str) -> str:
        return f"{self.prefix}{role}{self.number if self.number > 1 else ''}"

    def roles_for(self, sentences: Sequence[Sentence | None], layout: Layout) -> list[str]:
        """Those that it takes to hold these sentences."""
        needed = {*layout.levels, *self.present, MARKS}
        if not layout.is_segmenters:
            needed |= {role for each in sentences if each for role in roles_in(each)}
        in_order = dict.fromkeys([*_ROLES[:-1], *layout.levels, MARKS])
        return [role for role in in_order if role in needed]


def roles_in(sentence: Sentence) -> set[str]:
    """The lines that have anything to say of it."""
    roles = {role for role, part in PARTS.items() if line_of(sentence, part)}
    if [word.text for word in sentence.all_tokens] != sentence.text.split():
        roles.add("words")
    return roles


def _spaced(sentence: Sentence, spell: Callable[[Word], str], separator: str) -> str:
    """With the separator between its words, except where the text has a space."""
    line, end = "", 0
    for word in sentence.all_tokens:
        start = sentence.text.find(word.text, end)
        if line:
            line += separator if start == end else " "
        line += spell(word)
        end = start + len(word.text)
    return line


def line_for(role: str, sentence: Sentence, layout: Layout) -> str:
    if role == MARKS:
        return guesses.line_of_marks(sentence.all_tokens)
    if role == "words":
        return _spaced(sentence, lambda word: word.text, layout.separator)
    if layout.is_segmenters and role in layout.levels:
        return _spaced(sentence, lambda word: "".join(marks.marked_units(word)), layout.separator)
    return line_of(sentence, PARTS[role])


def _has_analysis(word: Word) -> bool:
    return bool(word.morphemes or word.unpaired or word.gloss)


def _either(own: Word, added: Word) -> Word:
    """The user's own field holds, unless the added lines only add to it or question it."""
    if not _has_analysis(own):
        return added
    if added.has_guess and outline(own) in (outline(added), outline(as_given(added))):
        return added if added.pending or outline(own) != outline(added) else own
    is_same_cut = outline(own)[0] == outline(added)[0]
    return added if is_same_cut and not outline(own)[1] else own


def _overruled(own: Word, added: Word) -> bool:
    """Whether a person has written something in the added lines that the own fields contradict."""
    is_written = added.pending or (_has_analysis(added) and not added.has_guess)
    return bool(is_written) and outline(_either(own, added))[:2] != outline(added)[:2]


def read_into(
    sentences: Sequence[Sentence],
    lines: Sequence[Mapping[str, str]],
    added: AddedLines,
    path: str,
) -> None:
    """Give sentences, which have what the user's own fields say, what their added `lines` say."""
    notes = [each.get(MARKS, "") for each in lines]
    is_old = "glosses" in added.present and not any("?" in note for note in notes)
    found = list(map(old_guesses.marks_in_list if is_old else guesses.marks_in, notes))
    if not added.present - {MARKS}:
        guesses.marked(sentences, found)
        return
    others = [_from_lines(sentence, own) for sentence, own in zip(sentences, lines, strict=True)]
    guesses.marked(others, found)
    overruled = []
    for sentence, other in zip(sentences, others, strict=True):
        words = sentence.all_tokens
        if other.tokens is None or sentence.unpaired:
            continue
        if sentence.tokens is None or not any(map(_has_analysis, words)):
            sentence.tokens, sentence.unpaired = other.tokens, other.unpaired
        elif "glosses" in added.present and len(words) == len(other.tokens):
            sentence.tokens = tuple(map(_either, words, other.tokens))
            if any(map(_overruled, words, other.tokens)):
                overruled.append(sentence)
    if overruled:
        warn(
            f"{path}: in {len(overruled):,} sentences, such as {overruled[0].text[:40]!r}, "
            f"{added.name('glosses')} differs from your own glosses, which are the ones read"
        )


def _from_lines(sentence: Sentence, lines: Mapping[str, str]) -> Sentence:
    words = lines.get("words", "").strip()
    block = [words or sentence.text, *(lines.get(role, "") for role in PARTS)]
    found = bundles.analysed(Sentence(sentence.text), [block], Reading())
    if found.tokens is None and lines.get(MARKS, "").strip():
        found.tokens = found.all_tokens
    return found

"""Telling prefixes, stems and suffixes apart, and putting each mark on its affix."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from segmenter.documents import infixes
from segmenter.documents.interlinear import mark_between, needs_mark
from segmenter.documents.labels import Morph, is_stem
from segmenter.documents.sentence import Morpheme, MorphType, Word

_BY_MARK = {"=": MorphType.CLITIC, "~": MorphType.REDUPLICANT}


def _keys(morpheme: Morpheme) -> list[tuple[str, str]]:
    """What it may share with other morphemes, the most telling first."""
    form, gloss = morpheme.form.lower(), morpheme.gloss or ""
    return [(form, gloss), ("", gloss)] if gloss else [(form, "")]


class Types:
    """Learnt from the morphemes whose type is known."""

    def __init__(self, known: Iterable[Morpheme] = ()) -> None:
        self._votes = defaultdict[tuple[str, str], Counter[MorphType]](Counter)
        for each in known:
            if each.type:
                for key in {*_keys(each), (each.form.lower(), "")}:
                    self._votes[key][each.type] += 1

    def _usual(self, morpheme: Morpheme) -> MorphType | None:
        votes = next((self._votes[key] for key in _keys(morpheme) if key in self._votes), None)
        return votes.most_common(1)[0][0] if votes else None

    def _stems(self, morphemes: Sequence[Morpheme]) -> list[int]:
        """Their indices."""
        affixes = (each for each in morphemes if each.type in (MorphType.PREFIX, MorphType.SUFFIX))
        has_affix_marks = any(each.lead or each.trail for each in affixes)
        stems, undecided = [], []
        for index, each in enumerate(morphemes):
            kind = each.type or self._usual(each)
            is_bare = not (each.type or each.lead or each.trail)
            if (
                kind == MorphType.STEM
                or (is_bare and has_affix_marks)
                or (kind is None and each.gloss and is_stem(Morph(each.form, each.gloss)))
            ):
                stems.append(index)
            elif each.type is None:
                undecided.append(index)
        if stems or not undecided:
            return stems

        def likelihood(index: int) -> tuple[bool, int]:
            return self._usual(morphemes[index]) is None, len(morphemes[index].form)

        return [max(undecided, key=likelihood)]

    def typed(self, word: Word) -> Word:
        """With a type for each morpheme. That of an affix follows the mark towards its stem."""
        morphemes = word.morphemes
        if not morphemes:
            return word
        if any(each.type == MorphType.INFIX and not each.place for each in morphemes):
            word = infixes.placed(word)
            morphemes = word.morphemes
        stems, marks = self._stems(morphemes), [mark_between(*pair) for pair in pairwise(morphemes)]
        types: list[MorphType | None] = []
        for index, each in enumerate(morphemes):
            before = marks[index - 1] if index else each.lead
            after = marks[index] if index < len(marks) else each.trail
            if index in stems:
                leans_on_a_stem = each.type is None and index != stems[0] and before in _BY_MARK
                types.append(_BY_MARK[before] if leans_on_a_stem else MorphType.STEM)
            elif each.type == MorphType.INFIX or not stems:
                types.append(each.type)
            elif self._comes_first(each, index, stems):
                types.append(_BY_MARK.get(after, MorphType.PREFIX))
            else:
                types.append(_BY_MARK.get(before, MorphType.SUFFIX))
        if types == [each.type for each in morphemes]:
            return word
        pairs = zip(morphemes, types, strict=True)
        return replace(word, morphemes=tuple(replace(each, type=kind) for each, kind in pairs))

    def _comes_first(self, morpheme: Morpheme, index: int, stems: Sequence[int]) -> bool:
        """Whether the affix stands before its stem."""
        if morpheme.type in (MorphType.PREFIX, MorphType.SUFFIX):
            return morpheme.type == MorphType.PREFIX
        if not stems[0] < index < stems[-1]:
            return index < stems[0]
        is_marked_after = bool(morpheme.trail and not morpheme.lead)
        return is_marked_after or self._usual(morpheme) == MorphType.PREFIX


def is_before_stem(word: Word, index: int) -> bool:
    """Of a typed word's affix or clitic."""
    morpheme = word.morphemes[index]
    if morpheme.type in (MorphType.PREFIX, MorphType.SUFFIX):
        return morpheme.type == MorphType.PREFIX
    types = [each.type for each in word.morphemes]
    if MorphType.STEM in types[:index] and MorphType.STEM not in types[index:]:
        return False
    has_only_stem_after = MorphType.STEM in types[index:] and MorphType.STEM not in types[:index]
    return has_only_stem_after or bool(morpheme.trail and not morpheme.lead)


def with_marks_on_affixes(word: Word, joins_stems: bool = False) -> Word:
    """As in `t- oyto -se`, for a typed word. Two stems have no mark between them, unless it is
    needed to show that they are one word."""
    morphemes = word.morphemes
    if len(morphemes) < 2:
        return word
    leads = [morphemes[0].lead, *[""] * (len(morphemes) - 1)]
    trails = [*[""] * (len(morphemes) - 1), morphemes[-1].trail]
    for index, (before, after) in enumerate(pairwise(morphemes)):
        if not needs_mark(before, after):
            trails[index], leads[index + 1] = before.trail, after.lead
            continue
        mark = mark_between(before, after)
        is_prefix = before.type != MorphType.STEM and is_before_stem(word, index)
        is_suffix = after.type != MorphType.STEM and not is_before_stem(word, index + 1)
        if is_prefix or (after.type == MorphType.INFIX and mark != "-"):
            trails[index] = mark
        if is_suffix or (before.type == MorphType.INFIX and mark != "-"):
            leads[index + 1] = mark
        if before.type == MorphType.INFIX:
            trails[index] = "-"
        if after.type == MorphType.INFIX:
            leads[index + 1] = "-"
        if not (trails[index] or leads[index + 1]) and (joins_stems or mark != "-"):
            leads[index + 1] = mark
    sides = zip(morphemes, leads, trails, strict=True)
    return replace(word, morphemes=tuple(replace(m, lead=a, trail=b) for m, a, b in sides))

"""Pairing up a line of words with the lines under it: by their marks, or by their columns."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import is_punctuation
from segmenter.documents.interlinear import MISSING, Item, unmarked, word_of
from segmenter.documents.sentence import Sentence, Word

Width = Callable[[str], int]
FAILED = "***"  # Toolbox's sign of a look-up that failed


@dataclass(frozen=True)
class Reading:
    """How a file's lines are to be read.

    Attributes
    ----------
    widths
        The ways in which its columns may be counted, the likeliest first. A table has none.
    is_from_toolbox
        Whether its items may touch, and `***` is a gap.
    letters
        The punctuation marks that are letters.
    has_spaces
        Whether its text is known to have spaces, so that a line with none is one word.
    """

    widths: Sequence[Width] = ()
    is_from_toolbox: bool = False
    letters: Sequence[str] = ()
    has_spaces: bool = False


@dataclass(frozen=True)
class Items:
    """What stands between the spaces of a line, and at which character each starts."""

    line: str
    texts: list[str]
    starts: list[int]

    @classmethod
    def of(cls, line: str) -> "Items":
        found = list(re.finditer(r"\S+", line))
        return cls(line, [each[0] for each in found], [each.start() for each in found])

    @property
    def is_padded(self) -> bool:
        return "  " in self.line.rstrip() or self.line.startswith(" ")

    def columns(self, width: Width) -> list[int]:
        found = [0]
        for start, end in pairwise([0, *self.starts]):
            found.append(found[-1] + width(self.line[start:end]))
        return found[1:]

    def cut_at(self, columns: Sequence[int], width: Width) -> "Items":
        """With each item that reaches past one of those columns parted there."""
        texts, starts = [], []
        for text, start, column in zip(self.texts, self.starts, self.columns(width), strict=True):
            cuts = [k for k in range(1, len(text)) if column + width(text[:k]) in columns]
            for first, last in pairwise([0, *cuts, len(text)]):
                texts.append(text[first:last])
                starts.append(start + first)
        return Items(self.line, texts, starts)


def _under_columns(upper: Items, lower: Items, width: Width) -> list[list[int]] | None:
    """The items of `lower` under each of `upper`, if each such group starts where that does."""
    above, below = upper.columns(width), lower.columns(width)
    groups: list[list[int]] = [[] for _ in above]
    for index, column in enumerate(below):
        groups[max(bisect_right(above, column) - 1, 0)].append(index)
    is_aligned = all(below[g[0]] == start for g, start in zip(groups, above, strict=True) if g)
    return groups if is_aligned else None


def _by_columns(
    upper: Items, lower: Items, reading: Reading
) -> tuple[Items, list[list[int]]] | None:
    """`lower`, with its touching items apart, and its groups."""
    for width in reading.widths:
        groups = _under_columns(upper, lower, width)
        if groups is None:
            continue
        if reading.is_from_toolbox and not all(groups):
            columns = zip(upper.columns(width), groups, strict=True)
            lower = lower.cut_at([column for column, group in columns if not group], width)
            groups = _under_columns(upper, lower, width) or groups
        return lower, groups
    return None


def by_marks(items: Sequence[str]) -> list[list[int]]:
    """A prefix belongs to the item after it, and a suffix to the one before."""
    groups: list[list[int]] = []
    for index, item in enumerate(items):
        if index and (unmarked(item)[0] or unmarked(items[index - 1])[2]):
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _have_same_marks(upper: Items, lower: Items) -> bool:
    """Whether both have affixes, and at the same places."""
    above, below = ([unmarked(text)[::2] for text in line.texts] for line in (upper, lower))
    return above == below and any(map(any, above))


def values_under(upper: Items, line: str, reading: Reading) -> list[str | None] | None:
    """One for each item of `upper`, or None if the lines do not pair up."""
    lower = Items.of(line)
    if not lower.texts:
        return [None] * len(upper.texts)
    is_as_long = len(lower.texts) == len(upper.texts)
    needs_columns = not is_as_long or (lower.is_padded and not _have_same_marks(upper, lower))
    if needs_columns and (found := _by_columns(upper, lower, reading)):
        lower, groups = found
        return [" ".join(lower.texts[k] for k in group) or None for group in groups]
    if is_as_long:
        return [*lower.texts]
    listed = re.split(r"(?<![,;])\s+", line.strip())  # as in `do, make`
    return [*listed] if len(listed) == len(upper.texts) else None


def _grouped(words: Items, forms: Items, reading: Reading) -> tuple[Items, list[list[int]]] | None:
    """The forms, and those of each word. Punctuation may have none."""
    groups = by_marks(forms.texts)
    if any(_under_columns(words, forms, width) == groups for width in reading.widths):
        return forms, groups  # by another width, a suffix may happen to stand under the next word
    is_padded = words.is_padded or forms.is_padded
    if is_padded and (found := _by_columns(words, forms, reading)):
        return found
    if len(groups) == len(words.texts):
        return forms, groups
    is_word = [not is_punctuation(word) for word in words.texts]
    if len(groups) == sum(is_word) and not any(_is_stop(each) for each in forms.texts):
        groups.reverse()
        return forms, [groups.pop() if flag else [] for flag in is_word]
    return _by_columns(words, forms, reading)


def _is_stop(form: str) -> bool:
    return form != MISSING and is_punctuation(form)


@dataclass
class Bundle:
    """Attributes
    ----------
    groups
        For each of the `words`, the indices of its items.
    forms
        The line that the `items` were read from, unless they had to be put together.
    """

    words: list[str]
    groups: list[list[int]]
    items: list[Item] = field(default_factory=list)
    forms: Items | None = None

    def items_of(self, word: int) -> list[Item]:
        return [self.items[index] for index in self.groups[word]]


def _cut_by_forms(text: str, forms: Items) -> list[str] | None:
    """The words that the forms spell, for a text with no spaces of its own."""
    groups = by_marks(forms.texts)
    words = ["".join(unmarked(forms.texts[k])[1] for k in group) for group in groups]
    return words if len(words) > 1 and bare("".join(words)) == bare(text) else None


def bundle_of(lines: Sequence[str], reading: Reading) -> Bundle | None:
    """Of the lines of words, morphemes, glosses and categories. None if they do not pair up."""
    text, morphemes, glosses, categories = lines
    words, forms = Items.of(text), Items.of(morphemes)
    if not (forms.texts and words.texts):
        is_empty = not (glosses.strip() or forms.texts)
        return Bundle(words.texts, [[] for _ in words.texts]) if is_empty else None
    texts, found = words.texts, _grouped(words, forms, reading)
    if len(texts) == 1 and not reading.has_spaces and (cut := _cut_by_forms(text, forms)):
        texts, found = cut, (forms, by_marks(forms.texts))
    if found is None:
        return None
    forms, groups = found
    if (under := values_under(forms, glosses, reading)) is not None:
        kinds = values_under(forms, categories, reading) or [None] * len(under)
        return Bundle(texts, groups, list(zip(forms.texts, under, kinds, strict=True)), forms)
    gloss_items = glosses.split()
    by_word = ["".join(gloss_items[k] for k in group) for group in by_marks(gloss_items)]
    if len(by_word) != len(texts):
        return None
    joined = ("".join(forms.texts[k] for k in group) for group in groups)
    items: list[Item] = [(form, gloss, None) for form, gloss in zip(joined, by_word, strict=True)]
    return Bundle(texts, [[index] for index in range(len(texts))], items)


def _without_gaps(items: Sequence[Item]) -> list[Item]:
    """Toolbox stars what it could not find. A word that it could not cut has no morphemes."""
    if len(items) == 1 and items[0][0].startswith("*") and items[0][1] == FAILED:
        return []
    found: list[Item] = []
    for form, gloss, category in items:
        if gloss == FAILED:
            form, gloss = form.lstrip("*") or form, None
        found.append((form, gloss, None if category == FAILED else category))
    return found


def words_of(bundle: Bundle, reading: Reading) -> list[Word]:
    words = []
    for index, text in enumerate(bundle.words):
        items = bundle.items_of(index)
        if reading.is_from_toolbox:
            items = _without_gaps(items)
        words.append(word_of(text, items, reading.letters))
    return words


def analysed(sentence: Sentence, blocks: Sequence[Sequence[str]], reading: Reading) -> Sentence:
    """With the words of some blocks, each of which has the four lines of a bundle."""
    is_cut = " ".join(block[0] for block in blocks).split() != sentence.text.split()
    if not (is_cut or any(line.strip() for block in blocks for line in block[1:3])):
        return sentence
    words: list[Word] = []
    for block in blocks:
        if bundle := bundle_of(block, reading):
            words += words_of(bundle, reading)
        else:
            words += map(Word, block[0].split())
            forms, glosses = (" ".join(each[k] for each in blocks).split() for k in (1, 2))
            sentence.unpaired = " ".join(forms), " ".join(glosses)
    sentence.tokens = tuple(words) or None
    return sentence

"""Lines of words, morphemes and glosses, with the marks of the Leipzig Glossing Rules."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import is_punctuation, nfc, unpunctuated
from segmenter.documents.sentence import Morpheme, Sentence, Word

_MARKS = "-=~"
MISSING = "?"  # stands for a value on a line that has no columns to leave empty
_ONE_MARK = str.maketrans("=~", "--")
# Ways to count columns: Toolbox itself counts bytes, and editors give a mark no room.
WIDTHS: tuple[Callable[[str], int], ...] = (
    len,
    lambda text: len(text.encode("utf-8", "surrogateescape")),
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
)


def _unmarked(text: str) -> tuple[str, str, str]:
    """Its leading mark, itself and its trailing mark. A mark alone is itself."""
    if not text.strip(_MARKS):
        return "", text, ""
    lead, trail = text[0] * (text[0] in _MARKS), text[-1] * (text[-1] in _MARKS)
    return lead, text[len(lead) : len(text) - len(trail)], trail


def morpheme(form: str, gloss: str | None = None, category: str | None = None) -> Morpheme:
    lead, form, trail = _unmarked(form.strip())
    gloss, category = (_unmarked((each or "").strip())[1] or None for each in (gloss, category))
    return Morpheme(form, gloss, None if category == MISSING else category, lead, trail)


def _cut(text: str, marks: str) -> list[str]:
    """Each piece with the mark before it."""
    return re.split(f"(?<=[^{_MARKS}])(?=[{marks}][^{_MARKS}])", text)


def morphemes_of(form: str, gloss: str | None, category: str | None = None) -> list[Morpheme]:
    """Of one item such as `dog-s`. If its gloss does not pair up with it, they have none."""
    for marks in _MARKS, "-=", "-":
        forms, glosses, categories = (_cut(each or "", marks) for each in (form, gloss, category))
        if not gloss or len(forms) == len(glosses):
            paired = categories if len(categories) == len(forms) else [""] * len(forms)
            return list(map(morpheme, forms, glosses if gloss else [""] * len(forms), paired))
    if len(forms := _cut(form, _MARKS)) == 1:
        return [morpheme(form, gloss, category)]
    return list(map(morpheme, forms))


def word_of(text: str, items: Iterable[tuple[str, str | None, str | None]]) -> Word:
    """`items` are forms, each with its gloss and its category."""
    morphemes, unpaired = list[Morpheme](), list[str]()
    for form, gloss, category in items:
        if form == MISSING and gloss in (None, "", MISSING) and not is_punctuation(text):
            continue
        found = morphemes_of(form, gloss, category) if form.strip() else []
        morphemes += found
        if gloss and gloss != MISSING and not (found and found[0].gloss):
            unpaired.append(gloss)
    return Word(text, tuple(morphemes), unpaired=" ".join(unpaired) or None)


def pieces(word: Word, part: str) -> list[str]:
    """Each morpheme's `form`, `gloss` or `category`, with its marks."""
    return [m.lead + value + m.trail if (value := getattr(m, part)) else "" for m in word.morphemes]


def needs_mark(before: Morpheme, after: Morpheme) -> bool:
    """Toolbox may give a hyphen a column of its own, and that one is enough."""
    return bool(before.form.strip(_MARKS) and after.form.strip(_MARKS))


def joined(word: Word, part: str, space: str = ".") -> str:
    """As one item, with `space` for a value's spaces. What is missing among the rest is `?`."""
    values = [getattr(each, part) for each in word.morphemes]
    if not any(values):
        return (word.unpaired or "") if part == "gloss" else ""
    marks = [a.trail or b.lead or "-" * needs_mark(a, b) for a, b in pairwise(word.morphemes)]
    ends = zip(values, [*marks, word.morphemes[-1].trail], strict=True)
    items = (space.join((value or MISSING).split()) + mark for value, mark in ends)
    return word.morphemes[0].lead + "".join(items)


@lru_cache(maxsize=2**16)
def plain_letters(text: str) -> str:
    """What stays of a word when it gets a capital, or a stop after it."""
    return unpunctuated(bare(text)).casefold()


def outline(word: Word) -> tuple[str, str, str]:
    """Its forms, glosses and categories, the same however a format has laid them out."""
    forms, glosses, categories = (nfc(joined(word, part)) for part in ("form", "gloss", "category"))
    if word.unpaired and glosses != word.unpaired:
        glosses += f" {word.unpaired}"
    if not glosses.strip(MISSING + _MARKS):
        glosses = ""
        # A segmenter's line has the punctuation of the text, and its morphemes have none.
        forms = "" if is_punctuation(forms) else unpunctuated(forms)
    if not categories.strip(MISSING + _MARKS):
        categories = ""
    return forms, glosses.translate(_ONE_MARK), categories.translate(_ONE_MARK)


def line_of(sentence: Sentence, part: str) -> str:
    """An item for each word, and for each mark of punctuation that has an analysis."""
    if sentence.unpaired:
        return sentence.unpaired[part == "gloss"] if part != "category" else ""
    words = [
        w for w in sentence.all_tokens if w.morphemes or w.unpaired or not is_punctuation(w.text)
    ]
    items = [joined(word, part) for word in words]
    return " ".join(item or MISSING for item in items) if any(items) else ""


def record(sentence: Sentence) -> str:
    """In Toolbox's format, with the markers of the SIGMORPHON task."""
    words = " ".join(word.text for word in sentence.all_tokens)
    lines = words, line_of(sentence, "form"), line_of(sentence, "gloss"), sentence.translation or ""
    return (
        "".join(
            f"\\{marker} {line}".rstrip() + "\n" for marker, line in zip("tmgl", lines, strict=True)
        )
        + "\n"
    )


class _Items(NamedTuple):
    """What stands between the spaces of a line, and at which character each starts."""

    line: str
    texts: list[str]
    starts: list[int]

    @classmethod
    def of(cls, line: str) -> "_Items":
        found = list(re.finditer(r"\S+", line))
        return cls(line, [each[0] for each in found], [each.start() for each in found])

    def columns(self, width: Callable[[str], int]) -> list[int]:
        found = [0]
        for start, end in pairwise([0, *self.starts]):
            found.append(found[-1] + width(self.line[start:end]))
        return found[1:]


def _by_columns(upper: _Items, lower: _Items) -> list[list[int]] | None:
    """The items of `lower` under each of `upper`, if each such group starts where that does."""
    for width in WIDTHS:
        above, below = upper.columns(width), lower.columns(width)
        groups: list[list[int]] = [[] for _ in above]
        for index, column in enumerate(below):
            groups[max(bisect_right(above, column) - 1, 0)].append(index)
        if all(
            below[group[0]] == start for group, start in zip(groups, above, strict=True) if group
        ):
            return groups
    return None


def by_marks(items: Sequence[str]) -> list[list[int]]:
    """A prefix belongs to the item after it, and a suffix to the one before."""
    groups: list[list[int]] = []
    for index, item in enumerate(items):
        if index and (_unmarked(item)[0] or _unmarked(items[index - 1])[2]):
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _under(forms: _Items, line: str) -> list[str | None] | None:
    """A value for each of the forms."""
    lower = _Items.of(line)
    if len(lower.texts) == len(forms.texts):
        return [*lower.texts]
    if groups := _by_columns(forms, lower):
        return [" ".join(lower.texts[k] for k in group) or None for group in groups]
    listed = re.split(r"(?<![,;])\s+", line.strip())  # as in `do, make`
    return [*listed] if len(listed) == len(forms.texts) else None


def _grouped(words: _Items, forms: _Items) -> list[list[int]] | None:
    """The forms of each word. Punctuation may have none."""
    if len(groups := by_marks(forms.texts)) == len(words.texts):
        return groups
    lettered = [not is_punctuation(word) for word in words.texts]
    if len(groups) == sum(lettered) and not any(map(is_punctuation, forms.texts)):
        groups.reverse()
        return [groups.pop() if is_word else [] for is_word in lettered]
    return _by_columns(words, forms)


def aligned(
    text: str, morphemes: str, glosses: str = "", categories: str = ""
) -> list[Word] | None:
    """The words of `text` with what stands under them, or None if the lines do not pair up."""
    words, forms = _Items.of(text), _Items.of(morphemes)
    if not (forms.texts and words.texts):
        return None if glosses.strip() or forms.texts else list(map(Word, words.texts))
    texts, groups = words.texts, _grouped(words, forms)
    spelled = [
        "".join(_unmarked(forms.texts[k])[1] for k in each) for each in by_marks(forms.texts)
    ]
    if len(texts) == 1 < len(spelled) and bare("".join(spelled)) == bare(text):
        texts, groups = spelled, by_marks(forms.texts)  # the text has no spaces of its own
    if groups is None:
        return None
    under = _under(forms, glosses)
    kinds = _under(forms, categories) or [None] * len(forms.texts)
    if under is not None:
        return [
            word_of(t, ((forms.texts[k], under[k], kinds[k]) for k in g))
            for t, g in zip(texts, groups, strict=True)
        ]
    by_word = [" ".join(glosses.split()[k] for k in group) for group in by_marks(glosses.split())]
    if len(by_word) != len(texts):
        return None
    return [
        word_of(word, [("".join(forms.texts[k] for k in group), gloss.replace(" ", ""), None)])
        for word, group, gloss in zip(texts, groups, by_word, strict=True)
    ]


def analysed(sentence: Sentence, blocks: Sequence[Sequence[str]]) -> Sentence:
    """With the words of some blocks, each of which has the arguments of `aligned`."""
    is_cut = " ".join(block[0] for block in blocks).split() != sentence.text.split()
    if not (is_cut or any(line.strip() for block in blocks for line in block[1:3])):
        return sentence
    found = [aligned(*block) for block in blocks]
    if None in found:
        forms, glosses = (" ".join(" ".join(block[k] for block in blocks).split()) for k in (1, 2))
        sentence.unpaired = forms, glosses
    own = (words or map(Word, block[0].split()) for words, block in zip(found, blocks, strict=True))
    sentence.tokens = tuple(chain.from_iterable(own)) or None
    return sentence

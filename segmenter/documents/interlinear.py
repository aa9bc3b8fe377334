"""Morphemes and glosses with the marks of the Leipzig Glossing Rules: items, and lines of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import is_punctuation, nfc, unpunctuated
from segmenter.documents import infixes
from segmenter.documents.sentence import Morpheme, MorphType, Sentence, Word

MARKS = "-=~"
MISSING = "?"  # stands for a value on a line that has no columns to leave empty
# A word processor turns a hyphen into one of these.
HYPHENS = "\u2010\u2011"
_PLAIN_HYPHENS = str.maketrans(HYPHENS, "--")
_ONE_MARK = str.maketrans("=~", "--")

# A form with its gloss and its category, as a file has them.
Item = tuple[str, str | None, str | None]


def unmarked(text: str) -> tuple[str, str, str]:
    """Its leading mark, itself and its trailing mark. A mark alone is itself."""
    text = text if text.isascii() else text.translate(_PLAIN_HYPHENS)
    if not text.strip(MARKS):
        return "", text, ""
    lead = text[0] if text[0] in MARKS else ""
    trail = text[-1] if text[-1] in MARKS else ""
    return lead, text[len(lead) : len(text) - len(trail)], trail


def type_by_marks(lead: str, trail: str) -> MorphType | None:
    """Of a morpheme that stands by itself."""
    if "=" in (lead, trail):
        return MorphType.CLITIC
    if "~" in (lead, trail):
        return MorphType.REDUPLICANT
    if lead and trail:
        return MorphType.INFIX
    if lead or trail:
        return MorphType.SUFFIX if lead else MorphType.PREFIX
    return None


def morpheme(form: str, gloss: str | None = None, category: str | None = None) -> Morpheme:
    lead, form, trail = unmarked(form.strip())
    gloss, category = (unmarked((each or "").strip())[1] or None for each in (gloss, category))
    if category == MISSING:
        category = None
    return Morpheme(form, gloss, category, lead, trail, type=type_by_marks(lead, trail))


def _cut(text: str, marks: str) -> list[str]:
    """Each piece with the mark before it."""
    text = text if text.isascii() else text.translate(_PLAIN_HYPHENS)
    return re.split(f"(?<=[^{MARKS}])(?=[{marks}][^{MARKS}])", text)


def _untyped(morphemes: Iterable[Morpheme]) -> list[Morpheme]:
    """A mark inside an item does not say which of its two sides is the affix."""
    return [replace(each, type=None) for each in morphemes]


def _between_marks(form: str, gloss: str | None, category: str | None) -> list[Morpheme]:
    if len(_cut(form, MARKS)) == 1:
        return [morpheme(form, gloss, category)]
    for marks in MARKS, "-=", "-":
        forms, glosses, categories = (_cut(each or "", marks) for each in (form, gloss, category))
        if not gloss:
            glosses = [""] * len(forms)
        if len(categories) != len(forms):
            categories = [""] * len(forms)
        if len(forms) == len(glosses):
            return _untyped(map(morpheme, forms, glosses, categories))
    return _untyped(map(morpheme, _cut(form, MARKS)))


@lru_cache(maxsize=2**16)
def _morphemes_of(form: str, gloss: str | None, category: str | None) -> Sequence[Morpheme]:
    items = _between_marks(form, gloss, category)
    return [each for item in items for each in infixes.taken_out(item)]


def morphemes_of(form: str, gloss: str | None, category: str | None = None) -> list[Morpheme]:
    """Of one item such as `dog-s`. If its gloss does not pair up with it, they have none."""
    return list(_morphemes_of(form, gloss, category))


def _without_stop(morphemes: list[Morpheme], text: str, letters: Sequence[str]) -> None:
    """The punctuation after a word is often typed on the line of morphemes too."""
    last = morphemes[-1]
    stop = last.form[len(last.form.rstrip(".,;:!?…")) :]
    is_letter = any(letter in stop for letter in letters)
    if stop and stop != last.form and text.endswith(stop) and not is_letter:
        morphemes[-1] = replace(last, form=last.form.removesuffix(stop))


def word_of(text: str, items: Iterable[Item], letters: Sequence[str] = ()) -> Word:
    """`letters` are the punctuation marks that the language has for letters."""
    morphemes, unpaired = list[Morpheme](), list[str]()
    for form, gloss, category in items:
        if form == MISSING and gloss in (None, "", MISSING) and not is_punctuation(text):
            continue
        found = morphemes_of(form, gloss, category) if form.strip() else []
        morphemes += found
        if gloss and gloss != MISSING and not any(each.gloss for each in found):
            unpaired.append(gloss)
    if morphemes and not text[-1:].isalnum():
        _without_stop(morphemes, text, letters)
    return Word(text, tuple(morphemes), unpaired=" ".join(unpaired) or None)


def pieces(word: Word, part: str) -> list[str]:
    """Each morpheme's `form`, `gloss` or `category`, with its marks."""
    return [m.lead + value + m.trail if (value := getattr(m, part)) else "" for m in word.morphemes]


def needs_mark(before: Morpheme, after: Morpheme) -> bool:
    """Toolbox may give a hyphen a column of its own, and that one is enough."""
    return bool(before.form.strip(MARKS) and after.form.strip(MARKS))


def mark_between(before: Morpheme, after: Morpheme) -> str:
    """Where the two differ, that of a clitic or a reduplicant holds."""
    given = before.trail + after.lead
    if given:
        return given.replace("-", "")[:1] or "-"
    return "-" if needs_mark(before, after) else ""


def _in_a_row(morphemes: Sequence[Morpheme], part: str, space: str) -> str:
    marks = [mark_between(*pair) for pair in pairwise(morphemes)]
    ends = zip(morphemes, [*marks, morphemes[-1].trail], strict=True)
    items = (space.join((getattr(each, part) or MISSING).split()) + mark for each, mark in ends)
    return morphemes[0].lead + "".join(items)


def joined(word: Word, part: str, space: str = ".") -> str:
    """As one item, with `space` for a value's spaces. What is missing among the rest is `?`."""
    if not any(getattr(each, part) for each in word.morphemes):
        return (word.unpaired or "") if part == "gloss" else ""
    return _in_a_row(infixes.put_in(word.morphemes), part, space)


def own_gloss(word: Word) -> str | None:
    """That of the whole word, unless it only repeats those of its morphemes."""
    if word.gloss is None or word.gloss in (joined(word, "gloss"), joined(word, "gloss", " ")):
        return None
    return word.gloss


def as_one_morpheme(word: Word) -> Word:
    """A word that has only a gloss of its own, for what knows only morphemes."""
    if word.morphemes or not word.gloss:
        return word
    whole = Morpheme(unpunctuated(word.text), word.gloss, type=MorphType.STEM)
    return replace(word, morphemes=(whole,))


def with_unpaired_on_one(word: Word) -> Word:
    """If a gloss that does not pair up is that of one run of morphemes, as `each.other` is of
    `sedi-sed`, then that run as one morpheme."""
    bare_ones = [index for index, each in enumerate(word.morphemes) if not each.gloss]
    if not (word.unpaired and bare_ones) or bare_ones[-1] - bare_ones[0] >= len(bare_ones):
        return word
    start, end = bare_ones[0], bare_ones[-1] + 1
    run = word.morphemes[start:end]
    form = unmarked(_in_a_row(run, "form", "."))[1]
    whole = replace(run[0], form=form, gloss=word.unpaired, trail=run[-1].trail)
    morphemes = *word.morphemes[:start], whole, *word.morphemes[end:]
    return replace(word, morphemes=morphemes, unpaired=None)


@lru_cache(maxsize=2**16)
def plain_letters(text: str) -> str:
    """What stays of a word when it gets a capital, or a stop after it."""
    return unpunctuated(bare(text)).casefold()


def outline(word: Word) -> tuple[str, str, str]:
    """Its forms, glosses and categories, the same however a format has laid them out."""
    if any(each.place for each in word.morphemes):  # not every format can tell an infix's
        word = replace(word, morphemes=tuple(replace(m, place=None) for m in word.morphemes))
    forms, glosses, categories = (nfc(joined(word, part)) for part in ("form", "gloss", "category"))
    if word.unpaired and glosses != word.unpaired:
        glosses += f" {word.unpaired}"
    if not glosses.strip(MISSING + MARKS):
        # A segmenter's line has the punctuation of the text, and its morphemes have none.
        forms = "" if is_punctuation(forms) else unpunctuated(forms)
        glosses = ""
    if not categories.strip(MISSING + MARKS):
        categories = ""
    return forms, glosses.translate(_ONE_MARK), categories.translate(_ONE_MARK)


def items_of(sentence: Sentence, part: str, space: str = ".") -> list[str]:
    """One for each word, and for each mark of punctuation that has an analysis. It may be empty."""
    words = map(as_one_morpheme, sentence.all_tokens)
    return [
        joined(word, part, space)
        for word in words
        if word.morphemes or word.unpaired or not is_punctuation(word.text)
    ]


def line_of(sentence: Sentence, part: str) -> str:
    if sentence.unpaired:
        return {"form": sentence.unpaired[0], "gloss": sentence.unpaired[1]}.get(part, "")
    items = items_of(sentence, part)
    return " ".join(item or MISSING for item in items) if any(items) else ""


def record(sentence: Sentence) -> str:
    """In Toolbox's format, with the markers of the SIGMORPHON task."""
    lines = {
        "t": " ".join(word.text for word in sentence.all_tokens),
        "m": line_of(sentence, "form"),
        "g": line_of(sentence, "gloss"),
        "l": sentence.translation or "",
    }
    return "".join(f"\\{marker} {line}".rstrip() + "\n" for marker, line in lines.items()) + "\n"

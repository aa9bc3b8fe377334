"""Letters that look alike but differ, and so make two words of what a reader takes for one."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import regex

from segmenter.documents.sentence import Sentence

# The letters of each group look the same in most fonts.
_GROUPS = [
    "əǝә",
    "gɡ",
    "'’ʼꞌ",
    "‘ʻ",
    ":ː꞉",
    "!ǃ",
    "?ʔ",
    "ɛεԑ",
    "ɣγ",
    "ɸφф",
    "θɵө",
    "æӕ",
    "ʒӡ",
    "ɨᵻ",
    "aа",
    "cс",
    "eе",
    "hһ",
    "iі",
    "jј",
    "oоο",
    "pр",
    "sѕ",
    "xх",
    "yу",
    "AАΑ",
    "BВΒ",
    "CС",
    "EЕΕ",
    "HНΗ",
    "IӀІ",
    "KКΚ",
    "MМΜ",
    "OОΟ",
    "PРΡ",
    "TТΤ",
    "XХΧ",
    "يی",
    "كک",
]
_SCRIPTS = {name: regex.compile(rf"\p{{{name}}}") for name in ("Latin", "Cyrillic", "Greek")}
_INSIDE = regex.compile(r"(?<=\p{L}\p{M}*)\P{L}(?=\p{L})|\p{L}")


class LookAlike(NamedTuple):
    """The `rare` letter, how often it stands where the `usual` one would, and in which word."""

    rare: str
    usual: str
    tokens: int
    example: str

    def __str__(self) -> str:
        rare, usual = (f"{c} ({unicodedata.name(c).lower()})" for c in (self.rare, self.usual))
        return f"{rare}, as in {self.example}, looks like {usual}"


def _script(text: str) -> str | None:
    """The one that most of its letters are in."""
    counts = {name: len(pattern.findall(text)) for name, pattern in _SCRIPTS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def look_alikes(sentences: Iterable[Sentence]) -> list[LookAlike]:
    """In words and morphemes, the commonest first. A word that is wholly in another script, such as
    a loan, is no slip."""
    words = Counter[str]()
    for sentence in sentences:
        for word in sentence.all_tokens:
            words.update({word.text, *(each.form for each in word.morphemes if not each.guessed)})
    watched = set("".join(_GROUPS))
    # By a letter and the script of the words that have it.
    holders: dict[tuple[str, str | None], Counter[str]] = {}
    for text, count in words.items():
        for letter in watched.intersection(_INSIDE.findall(text)):
            script = _script(text.replace(letter, "")) or _script(letter)
            holders.setdefault((letter, script), Counter())[text] = count
    found = []
    for pair in (pair for group in _GROUPS for pair in combinations(group, 2)):
        for script in *_SCRIPTS, None:
            if all((letter, script) in holders for letter in pair):
                rare, usual = sorted(pair, key=lambda letter: holders[letter, script].total())
                examples = holders[rare, script]
                found.append(
                    LookAlike(rare, usual, examples.total(), examples.most_common(1)[0][0])
                )
    return sorted(found, key=lambda each: -each.tokens)

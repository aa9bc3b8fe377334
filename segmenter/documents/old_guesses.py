"""Reading the notes with which release 1.2 marked its guesses, as the marks of today.

An entry such as `969b9/w77` is the checksum of a word with its forms and glosses, `w` if its
boundaries were guessed, and a digit of `Guess` flags for each morpheme.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from segmenter.corpus.characters import nfc
from segmenter.documents import guesses
from segmenter.documents.guesses import Mark
from segmenter.documents.interlinear import plain_letters
from segmenter.documents.sentence import Guess, Pending, Sentence, Word

_ENTRY = re.compile(r"([0-9a-f]{5})/(w?)([0-7]*)")


def _checksums(words: Sequence[Word]) -> list[str]:
    seen = Counter[str]()
    checksums = []
    for word in words:
        text = nfc(word.text)
        seen[text] += 1
        parts = [part or "" for each in word.morphemes for part in (each.form, each.gloss)]
        dotted = [".".join(part.split()) for part in parts]
        written = nfc(" ".join([text, str(seen[text]), *dotted])).encode("utf-8", "replace")
        checksums.append(f"{zlib.crc32(written) % 16**5:05x}")
    return checksums


def _could_hide_an_edit(word: Word) -> bool:
    """The checksum covers neither parts of speech nor the marks between morphemes."""
    if any(each.guessed & Guess.CATEGORY for each in word.morphemes):
        return True
    if len(word.morphemes) < 2:
        return False
    is_glossed = any(each.gloss for each in word.morphemes)
    return is_glossed or any((each.lead + each.trail).strip("-") for each in word.morphemes)


def _mark(entry: re.Match[str], words: Sequence[Word]) -> Mark | None:
    """For the one of these words that has the entry's checksum."""
    checksum, cut, digits = entry.groups()
    checksums = _checksums(words)
    if checksum not in checksums:
        return None
    index = checksums.index(checksum)
    if len(digits) != len(words[index].morphemes):
        return None
    pairs = zip(words[index].morphemes, digits, strict=True)
    morphemes = tuple(replace(each, guessed=Guess(int(digit))) for each, digit in pairs)
    word = replace(words[index], morphemes=morphemes, guessed=bool(cut))
    if _could_hide_an_edit(word):
        word = replace(word, pending=Pending.EDITED)
    items = guesses.marks_with_words([*words[:index], word, *words[index + 1 :]])
    return Mark.read(items[index])


def marks_in_note(note: str, row: int, sentences: Sequence[Sentence]) -> list[Mark]:
    """An entry that fits no word here or next door was for one that has been edited since."""
    marks = []
    for entry in filter(None, map(_ENTRY.fullmatch, note.split())):
        rows = [k for k in (row, row + 1, row - 1) if 0 <= k < len(sentences)]
        fitting = filter(None, (_mark(entry, sentences[k].all_tokens) for k in rows))
        marks.append(next(fitting, Mark(letters=entry[0])))
    return marks


def marks_in_list(line: str) -> list[Mark]:
    """Tables, CHAT and TextGrids only listed the words that held a guess."""
    return [Mark(letters=plain_letters(word)) for word in line.split() if word != "0"]

"""Words in an alphabet, respelled as other writing systems would have them."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

Spelling = Callable[[str], str]

_HAN, _HANGUL, _HIRAGANA, _KATAKANA, _YI = 0x4E00, 0xAC00, 0x304B, 0x30AB, 0xA016
_WORD_JOINER = "\u2060"


def _vowels(words: Counter[str]) -> str:
    """Sukhotin's algorithm: vowels are the letters that most often stand beside the others."""
    pairs = Counter(pair for word in words for pair in pairwise(word) if pair[0] != pair[1])
    letters = sorted({letter for pair in pairs for letter in pair})
    beside = np.array([[pairs[a, b] + pairs[b, a] for b in letters] for a in letters])
    sums, vowels = beside.sum(axis=-1), ""
    while len(letters) and sums.max() > 0:
        vowel = int(sums.argmax())
        vowels, sums = vowels + letters[vowel], sums - 2 * beside[vowel]
        sums[vowel] = -1
    return vowels or "a"


class Respeller:
    """Each method draws a writing system for the language of `words`."""

    def __init__(self, words: Counter[str], rng: np.random.Generator) -> None:
        self.words, self.rng = words, rng
        vowels = re.escape(_vowels(words))
        v, c = f"[{vowels}]", f"[^{vowels}]"
        self.syllables = re.compile(f"{c}*{v}+(?:{c}+$|{c}(?={c}))?|{c}+").findall
        self.moras = re.compile(f"{c}?{v}|.").findall
        self._parts = re.compile(f"({c}*)({v}*)({c}?)").findall
        self._final_consonants = re.compile(f"(?<={v}){c}+$|(?<={v}{c}){v}$")

    def _signs(self, first: int, count: int) -> Spelling:
        """Gives each new piece a sign, and once they are used up, one that is taken already."""
        signs: dict[str, str] = {}

        def sign(piece: str) -> str:
            if piece not in signs:
                number = len(signs) if len(signs) < count else int(self.rng.integers(count))
                signs[piece] = chr(first + number)
            return signs[piece]

        return sign

    def phonemes(self) -> Spelling:
        """Common pairs of letters become one, and endings may fall silent."""
        pairs = Counter(a + b for word in self.words for a, b in pairwise(word))
        common = [pair for pair, _ in pairs.most_common(60) if self.rng.random() < 0.25]
        merged, sign = re.compile("|".join(map(re.escape, common)) or "^$"), self._signs(0x250, 60)
        silent = self.rng.random() < 0.5
        return lambda word: merged.sub(
            lambda pair: sign(pair[0]), self._final_consonants.sub("", word) if silent else word
        )

    def hangul(self) -> Spelling:
        """Syllable blocks of an onset, a vowel and perhaps a final consonant."""
        onset, vowel, final = (self._signs(0, count) for count in (19, 21, 12))
        longest = int(self.rng.choice([2, 3, 3, 4]))

        def block(piece: str) -> str:
            first, middle, last = self._parts(piece)[0]
            number = (ord(onset(first)) * 21 + ord(vowel(middle))) * 28
            return chr(_HANGUL + number + (ord(final(last)) + 1 if last else 0))

        return lambda word: "".join(map(block, self._clipped(word, longest)))

    def sounded_out(self) -> Spelling:
        """For logographs: each becomes a syllable of a few letters, which may be uncuttable."""
        joiner, first = (_WORD_JOINER, _YI) if self.rng.random() < 0.6 else ("", 0x250)
        sizes = (110, 8, 14) if joiner else (22, 12, 8)
        used = self.rng.uniform([0.9, 0.3 if joiner else 1, 0.3], [1, 0.7 if joiner else 1, 0.7])
        firsts = first + np.cumsum([0, *sizes])

        @cache
        def syllable(_: str) -> str:
            letters = firsts[:-1] + (sizes * self.rng.random(3) ** 2).astype(int)
            spoken = letters[self.rng.random(3) < used]
            return joiner.join(map(chr, spoken if len(spoken) else letters))

        return lambda word: "".join(syllable(sign) if ord(sign) >= _HAN else sign for sign in word)

    def abugida(self) -> Spelling:
        """A sign for a consonant with its vowel. Some final consonants cling to their syllable."""
        sign = self._signs(_YI, int(self.rng.choice([70, 200, 600])))
        clinging = float(self.rng.choice([0, 0.5, 1]))
        longest = int(self.rng.choice([2, 3, 99, 99]))

        def syllable(piece: str) -> str:
            joiner = _WORD_JOINER * (ord(piece[-1]) % 10 < 10 * clinging)
            return joiner.join(map(sign, self.moras(piece)))

        return lambda word: "".join(map(syllable, self._clipped(word, longest)))

    def _clipped(self, word: str, longest: int) -> list[str]:
        pieces = self.syllables(word)
        return pieces if len(pieces) <= longest else pieces[: longest - 1] + pieces[-1:]

    def logographs(self) -> Spelling:
        sign = self._signs(_HAN, int(self.rng.choice([500, 1500, 4000])))
        longest = int(self.rng.choice([2, 3, 4, 99]))
        return lambda word: "".join(map(sign, self._clipped(word, longest)))

    def mixed(self) -> Spelling:
        """As in Japanese: stems in logographs, endings and common words in a syllabary, and some
        rare words in another."""
        stem, kana = self._signs(_HAN, 1800), self._signs(_HIRAGANA, 55)
        loan, common = self._signs(_KATAKANA, 55), dict(self.words.most_common(50))

        def spell(word: str) -> str:
            draw, pieces = self.rng.random(), self.syllables(word)
            if word in common and draw < 0.9:
                return "".join(map(kana, self.moras(word)[:2]))
            if draw < 0.2:
                return "".join(map(loan if self.words[word] < 4 else kana, self.moras(word)[:7]))
            if draw < 0.5 and len(pieces) > 1:
                return stem("".join(pieces[:2])) + "".join(map(kana, self.moras(pieces[-1])[:2]))
            return "".join(map(stem, pieces[:2]))

        return spell

    def marks_as_letters(self) -> Spelling:
        letters = Counter("".join(self.words))
        ranked = [letter for letter, _ in letters.most_common(28) if letter.isalpha()][6:]
        marks = self.rng.permutation(list("''’-37@&"))[: self.rng.integers(1, 4)]
        table = str.maketrans(dict(zip(self.rng.permutation(ranked), marks, strict=False)))
        return lambda word: word.translate(table)

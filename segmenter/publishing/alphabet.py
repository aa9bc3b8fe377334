"""Sorting by the user's own alphabet."""

import re
import unicodedata

from segmenter.corpus.characters import graphemes, nfc

_BETWEEN_LETTERS = re.compile(r"[\s,;]+")


class Alphabet:
    """A letter that it lacks goes with its base, as `á` with `a`, or else after all the others."""

    def __init__(self, stated: str = "") -> None:
        letters = _BETWEEN_LETTERS.split(nfc(stated).lower().strip())
        if len(letters) == 1:  # typed with no spaces
            letters = graphemes(letters[0])
        decomposed = (unicodedata.normalize("NFD", each) for each in letters if each)
        self._ranks = {letter: rank for rank, letter in enumerate(dict.fromkeys(decomposed))}
        longest_first = sorted(self._ranks, key=len, reverse=True)
        self._letter = re.compile("|".join([*map(re.escape, longest_first), r"[^\W_]"]))

    def _letters(self, form: str) -> list[str]:
        return self._letter.findall(unicodedata.normalize("NFD", form.lower()))

    def key(self, form: str) -> tuple[list[tuple[int, str]], str, str]:
        ranks = [(self._ranks.get(each, len(self._ranks)), each) for each in self._letters(form)]
        return ranks, form.lower(), form

    def initial(self, form: str) -> str:
        """The letter that it is listed under."""
        letters = self._letters(form)
        return nfc(letters[0]) if letters else "#"

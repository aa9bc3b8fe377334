"""Giving a gloss another name, wherever it stands."""

import re
from dataclasses import dataclass, replace

from segmenter.corpus.characters import nfc
from segmenter.documents.sentence import Morpheme, Pending, Sentence, Word, as_given
from segmenter.errors import InputError

# What parts one label from the next, inside a gloss or on a line of glosses.
LABEL_EDGE = r"[\s.:/\[\]()<>=~\\-]"


@dataclass(frozen=True)
class Relabelling:
    """With a `form`, only of that morpheme. `inside` includes glosses such as `go.PST`."""

    old: str
    new: str
    form: str | None = None
    inside: bool = True

    def __post_init__(self) -> None:
        if not all(isinstance(each, str) and each.strip() for each in (self.old, self.new)):
            raise InputError("a renaming needs the old gloss and the new one")
        if re.search(r"[-=~\n\r\t]", self.new) or self.new.startswith("*"):
            raise InputError(
                f"{self.new!r} is not one gloss: it may have no - = ~, nor a * before it"
            )

    def _in_text(self, text: str) -> str:
        pattern = rf"(?:^|(?<={LABEL_EDGE})){re.escape(nfc(self.old))}(?=$|{LABEL_EDGE})"
        renamed = re.sub(pattern, lambda _: self.new, nfc(text))
        return text if renamed == nfc(text) else renamed

    def of_gloss(self, gloss: str) -> str:
        if self.inside:
            return self._in_text(gloss)
        return self.new if nfc(gloss) == nfc(self.old) else gloss

    def _of_morpheme(self, morpheme: Morpheme) -> Morpheme:
        if morpheme.gloss and self.form in (None, nfc(morpheme.form)):
            return replace(morpheme, gloss=self.of_gloss(morpheme.gloss))
        return morpheme

    def _of_word(self, word: Word) -> Word:
        given = as_given(word)
        if given.pending == Pending.CONFLICT:
            return word
        renamed = replace(given, morphemes=tuple(map(self._of_morpheme, given.morphemes)))
        if given.gloss and (self.form is None or renamed != given):
            renamed = replace(renamed, gloss=self._in_text(given.gloss))
        if given.unpaired and self.form is None:
            renamed = replace(renamed, unpaired=self._in_text(given.unpaired))
        return word if renamed == given else renamed

    def of(self, sentence: Sentence) -> Sentence | None:
        """None if no gloss that a person wrote changes in it."""
        renamed = replace(
            sentence, tokens=sentence.tokens and tuple(map(self._of_word, sentence.tokens))
        )
        if sentence.unpaired and self.form is None:
            forms, glosses = sentence.unpaired
            renamed.unpaired = forms, self._in_text(glosses)
        return None if renamed == sentence else renamed

    def __str__(self) -> str:
        return f"{self.form or ''} {self.old} → {self.new}".strip()

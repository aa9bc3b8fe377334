"""Reading the words of a FLEx text, whose every value is an `item` in some language."""

from collections import Counter
from dataclasses import dataclass, replace

from segmenter.documents import interlinear
from segmenter.documents.document import one_line
from segmenter.documents.flex import morph_types
from segmenter.documents.sentence import Guess, Morpheme, MorphType, Word
from segmenter.documents.xml_files import Element, text_of

STATUS, OURS, APPROVED = "analysisStatus", "guessByStatisticalAnalysis", "humanApproved"


def items(parent: Element, *kinds: str) -> list[Element]:
    return [e for kind in kinds for e in parent.iterchildren("item") if e.get("type") == kind]


def item(parent: Element, *kinds: str, language: str | None = None) -> Element | None:
    """The first that has any text, or else the first."""
    found = [
        each for each in items(parent, *kinds) if language in (None, each.get("lang", language))
    ]
    return next((each for each in found if text_of(each).strip()), found[0] if found else None)


def value(parent: Element, *kinds: str, language: str | None = None) -> str:
    return one_line(text_of(item(parent, *kinds, language=language))).strip()


def is_guess(element: Element | None) -> bool:
    return element is not None and element.get(STATUS, "").startswith("guess")


def morphs_of(word: Element) -> list[Element]:
    return [each for each in word.iterfind("morphemes/morph") if value(each, "txt", "cf")]


def words_of(phrase: Element) -> list[Element]:
    return [each for each in phrase.iterfind("words/word") if value(each, "txt", "punct")]


def gloss_languages(root: Element) -> list[str]:
    """Of the morphemes' glosses, or else of the words' or the phrases', the commonest first."""
    for parent in "morph", "word", "phrase":
        glosses = root.iterfind(f".//{parent}/item[@type='gls']")
        if counts := Counter(each.get("lang", "") for each in glosses if text_of(each).strip()):
            return [language for language, _ in counts.most_common()]
    return []


@dataclass(frozen=True)
class WordReader:
    """`language` is that of the glosses which are read."""

    language: str

    def _gloss(self, morph: Element, language: str) -> str:
        """An irregular form adds to its entry's gloss, as in `run.PST`."""
        gloss = value(morph, "gls", language=language)
        before, after = (
            value(morph, kind, language=language) for kind in ("glsPrepend", "glsAppend")
        )
        return before + gloss + after if gloss else ""

    def morpheme(self, morph: Element) -> Morpheme:
        name = morph.get("type")
        form, citation = value(morph, "txt", "cf"), value(morph, "cf")
        if morph_types.marks_of(name)[0] == "*" or citation.startswith("*"):
            form, citation = form.removeprefix("*") or form, citation.removeprefix("*")
        category = value(morph, "msa", language=self.language) or value(morph, "msa")
        found = interlinear.morpheme(form, self._gloss(morph, self.language), category)
        languages = dict.fromkeys(each.get("lang", self.language) for each in items(morph, "gls"))
        others = ((each, self._gloss(morph, each)) for each in languages if each != self.language)
        number = value(morph, "hn")
        is_shown_by_marks = found.type in (MorphType.REDUPLICANT, MorphType.CLITIC)
        return replace(
            found,
            type=found.type if is_shown_by_marks else morph_types.type_named(name) or found.type,
            citation=interlinear.unmarked(citation)[1] or None,
            homograph=int(number) or None if number.isdecimal() and len(number) < 9 else None,
            other_glosses=tuple(pair for pair in others if pair[1]),
        )

    def word(self, element: Element) -> Word:
        """With no part of it taken for a guess."""
        gloss = item(element, "gls", language=self.language)
        is_guessed = is_guess(gloss) or is_guess(element.find("morphemes"))
        is_ours = element.find(f"morphemes[@{STATUS}='{OURS}']") is not None
        return Word(
            value(element, "txt", "punct"),
            tuple(map(self.morpheme, morphs_of(element))),
            gloss=None if is_guessed and not is_ours else one_line(text_of(gloss)).strip() or None,
        )

    def with_status(self, word: Word, element: Element) -> Word:
        """With the parts that FLEx's own status calls guesses."""
        is_whole, morphemes = is_guess(element.find("morphemes")), []
        for each, morph in zip(word.morphemes, morphs_of(element), strict=True):
            parts = Guess.FORM if is_whole else Guess.NOTHING
            if each.gloss and (is_whole or is_guess(item(morph, "gls", language=self.language))):
                parts |= Guess.GLOSS
            if each.category and (is_whole or is_guess(item(morph, "msa"))):
                parts |= Guess.CATEGORY
            morphemes.append(replace(each, guessed=parts))
        return replace(word, morphemes=tuple(morphemes))

"""FLEx's interlinear texts. A guess has FLEx's own `analysisStatus`, and our mark in a note."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from segmenter.corpus.characters import is_punctuation
from segmenter.documents import guesses, interlinear, old_guesses, xml_files
from segmenter.documents.document import AnnotatedDocument, Layout, one_line
from segmenter.documents.sentence import Guess, Morpheme, Pending, Sentence, Word, as_checked
from segmenter.documents.xml_files import Element, insert, new, text_of

_STATUS, _OURS, _APPROVED = "analysisStatus", "guessByStatisticalAnalysis", "humanApproved"
_NOTE = f"{guesses.NAME}: "
_ITEMS = (("gls", "gloss", Guess.GLOSS), ("msa", "category", Guess.CATEGORY))


def _item(parent: Element, *kinds: str) -> Element | None:
    """The first that has any text, or else the first."""
    items = [
        each for kind in kinds for each in parent.iterchildren("item") if each.get("type") == kind
    ]
    return next((each for each in items if text_of(each).strip()), items[0] if items else None)


def _value(parent: Element, *kinds: str) -> str:
    return one_line(text_of(_item(parent, *kinds))).strip()


def _is_guess(element: Element | None) -> bool:
    return element is not None and element.get(_STATUS, "").startswith("guess")


def _morpheme(morph: Element) -> Morpheme:
    found = interlinear.morpheme(
        _value(morph, "txt", "cf"), _value(morph, "gls"), _value(morph, "msa")
    )
    is_all = _is_guess(morph.getparent())
    flags = (
        flag
        for kind, part, flag in _ITEMS
        if getattr(found, part) and (is_all or _is_guess(_item(morph, kind)))
    )
    return replace(found, guessed=Guess(sum(flags) + Guess.FORM * is_all))


def _morphs(word: Element) -> list[Element]:
    return [each for each in word.iterfind("morphemes/morph") if _value(each, "txt", "cf")]


def _words(phrase: Element) -> list[Element]:
    return [each for each in phrase.iterfind("words/word") if _value(each, "txt", "punct")]


def _word(element: Element) -> Word:
    return Word(_value(element, "txt", "punct"), tuple(map(_morpheme, _morphs(element))))


def _unflagged(word: Word) -> Word:
    morphemes = tuple(replace(each, guessed=Guess.NOTHING) for each in word.morphemes)
    return replace(word, morphemes=morphemes)


def _with_status(word: Word, element: Element) -> Word:
    """A guess that FLEx made may be replaced. One of ours that has lost its mark may be edited."""
    holder = element.find("morphemes")
    if holder is None:
        return word
    if holder.get(_STATUS) == _APPROVED and any(m.guessed & Guess.FORM for m in word.morphemes):
        return as_checked(word)  # in FLEx, which leaves our note as it is
    if any(each.guessed for each in word.morphemes):
        return word
    flagged = replace(word, morphemes=_word(element).morphemes)
    if any(each.get(_STATUS) == _OURS for each in element.iter()):
        return replace(flagged, pending=Pending.EDITED)
    return flagged


def _note(phrase: Element) -> Element | None:
    return next(
        (e for e in phrase.iterfind("item[@type='note']") if text_of(e).startswith(_NOTE)), None
    )


def _keeping_analyses(words: tuple[Word, ...], old: tuple[Word, ...]) -> tuple[Word, ...]:
    """A segmenter's morphemes go only to words that have none."""
    if [word.text for word in words] != [word.text for word in old]:
        return words
    pairs = zip(words, old, strict=True)
    return tuple(
        before if before.morphemes else replace(before, morphemes=word.morphemes)
        for word, before in pairs
    )


class FlexText(AnnotatedDocument):
    suffix = ".flextext"

    def _phrases(self) -> tuple[Element, list[Element]]:
        root = xml_files.parsed(self.data, self.path, "document", "a FLEx text")
        return root, root.xpath("interlinear-text/paragraphs/paragraph/phrases/*")

    def _read(self) -> None:
        root, phrases = self._phrases()
        self.sentences = list(map(self._sentence, phrases))
        notes = [text_of(_note(each)).removeprefix(_NOTE) for each in phrases]
        marks = [
            guesses.marks_in(note) + old_guesses.marks_in_note(note, row, self.sentences)
            for row, note in enumerate(notes)
        ]
        guesses.marked(self.sentences, marks)
        for phrase, sentence in zip(phrases, self.sentences, strict=True):
            if sentence.tokens:
                sentence.tokens = tuple(map(_with_status, sentence.tokens, _words(phrase)))
        places = (each.get("location", "").replace("\\", "/") for each in root.iter("media"))
        self.recordings = [
            Path(self.path).parent / name for each in places if (name := each.rpartition("/")[2])
        ]

    @staticmethod
    def _sentence(phrase: Element) -> Sentence:
        words = tuple(map(_unflagged, map(_word, _words(phrase)))) or None
        text = _value(phrase, "txt") or " ".join(word.text for word in words or ())
        times = [phrase.get(f"{edge}-time-offset", "") for edge in ("begin", "end")]
        span = (
            (int(times[0]) / 1000, int(times[1]) / 1000) if all(map(str.isdecimal, times)) else None
        )
        return Sentence(
            text,
            words,
            phrase.get("guid", ""),
            phrase.get("speaker"),
            _value(phrase, "gls") or None,
            span,
        )

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        root, phrases = self._phrases()
        own, other = (root.xpath(f"(//item[@type='{kind}']/@lang)[1]") for kind in ("txt", "gls"))
        writer = _Writer(own[0] if own else "und", other[0] if other else "en")
        for phrase, old, sentence in zip(phrases, self.sentences, sentences, strict=True):
            if sentence and sentence.tokens and sentence.tokens != old.tokens:
                words = sentence.tokens
                if layout.is_segmenters:
                    words = _keeping_analyses(words, old.all_tokens)
                writer.fill(phrase, old.text, words)
        return xml_files.serialised(root)


class _Writer:
    def __init__(self, language: str, gloss_language: str) -> None:
        self.languages = {"txt": language, "punct": language}
        self.gloss_language = gloss_language

    def _set(self, parent: Element, kind: str, value: str | None, guessed: bool = False) -> None:
        item = _item(parent, kind)
        if item is None and value:
            item = new(
                "item", {"type": kind, "lang": self.languages.get(kind, self.gloss_language)}
            )
            insert(parent, item, parent[0] if kind == "txt" and len(parent) else None)
        if item is not None:
            if interlinear.morpheme(text_of(item)).form != interlinear.morpheme(value or "").form:
                item[:], item.text = [], value
            item.attrib.pop(_STATUS, None) if _is_guess(item) else None
            item.attrib.update({_STATUS: _OURS} if guessed else {})

    def fill(self, phrase: Element, text: str, words: Sequence[Word]) -> None:
        old = _words(phrase)
        if [_value(each, "txt", "punct") for each in old] != [word.text for word in words]:
            # Words may be cut anew only if they are no more than FLEx's own cut at the spaces.
            if any(len(each) > 1 and not _is_guess(each.find("morphemes")) for each in old):
                return
            self._cut(phrase, text, words)
        if (note := _note(phrase)) is not None:
            phrase.remove(note)
        for element, word in zip(_words(phrase), words, strict=True):
            if _item(element, "txt") is not None:
                self._analyse(element, word)
        if marks := guesses.line_of_marks(words):
            kind = {"type": "note", "lang": self.gloss_language}
            insert(phrase, new("item", kind, _NOTE + marks))

    def _cut(self, phrase: Element, text: str, words: Sequence[Word]) -> None:
        self._set(phrase, "txt", text)
        if phrase.find("words") is None:
            insert(phrase, new("words"), _item(phrase, "txt").getnext())  # type: ignore[union-attr]
        for each in _words(phrase):
            each.getparent().remove(each)
        for word in words:
            insert(phrase.find("words"), element := new("word"))
            self._set(element, "punct" if is_punctuation(word.text) else "txt", word.text)

    def _analyse(self, element: Element, word: Word) -> None:
        if _word(element).morphemes == word.morphemes:
            return
        holder = element.find("morphemes")
        if not word.morphemes:
            element.remove(holder)
            return
        if interlinear.joined(_word(element), "form") != interlinear.joined(word, "form"):
            element.remove(holder) if holder is not None else None
            insert(element, holder := new("morphemes"), _item(element, "txt").getnext())  # type: ignore[union-attr]
            for form in interlinear.pieces(word, "form"):
                insert(holder, morph := new("morph"))
                self._set(morph, "txt", form)
        holder.attrib.pop(_STATUS, None)
        if any(each.guessed & Guess.FORM for each in word.morphemes):
            holder.set(_STATUS, _OURS)
        for morph, each in zip(_morphs(element), word.morphemes, strict=True):
            for kind, part, flag in _ITEMS:
                self._set(morph, kind, getattr(each, part), bool(each.guessed & flag))

"""Writing analyses into a FLEx text, with what FLEx's importer needs to take them.

It takes a morpheme's gloss only from an entry of its lexicon, which `cf` and `hn` name. It skips
the morphemes of a new word that has no gloss of its own. On a merge, it ignores all that is said of
a word whose `guid` it knows.
"""

from collections.abc import Sequence
from copy import deepcopy

from segmenter.corpus.characters import is_punctuation
from segmenter.documents import guesses, interlinear, xml_files
from segmenter.documents.flex import items, morph_types
from segmenter.documents.flex.items import APPROVED, OURS, STATUS, WordReader
from segmenter.documents.flex.lift import NewEntry
from segmenter.documents.morph_types import with_marks_on_affixes
from segmenter.documents.sentence import Guess, Morpheme, MorphType, Sentence, Word
from segmenter.documents.xml_files import Element, insert, new, text_of

_GUESSES = "guesses: "
_ORDER = ("txt", "cf", "hn", "variantTypes", "glsPrepend", "gls", "glsAppend", "msa")
_Key = tuple[str, str | None, str]


def _key(morpheme: Morpheme, form: str | None = None) -> _Key:
    """A morpheme with the same is the same sense of the same entry."""
    return form or morpheme.form, morpheme.gloss, morph_types.name_of(morpheme)


def _as_read(word: Word) -> str:
    """For a person, as in `palata = pala-ta 'house-PL'`."""
    forms, glosses = (interlinear.joined(word, part, " ") for part in ("form", "gloss"))
    return f"{word.text} = {forms}" + (f" ‘{glosses}’" if glosses else "")


class Filler:
    """Attributes
    ----------
    languages
        That of the text, and that of the glosses.
    """

    def __init__(self, root: Element, reader: WordReader, known: Sequence[Morpheme]) -> None:
        self.root, self.reader = root, reader
        vernacular = root.xpath("(//word/item[@type='txt']/@lang | //item[@type='txt']/@lang)[1]")
        self.languages = (vernacular[0] if vernacular else "und"), reader.language
        self._elsewhere = {_key(each): each for each in known if each.citation}
        self._models: dict[_Key, Element] = {}
        self._type_ids: dict[str, str] = {}
        for morph in root.iterfind(".//morphemes/morph"):
            if morph.get("guid"):
                self._type_ids.setdefault(morph.get("type", ""), morph.get("guid"))
            if items.value(morph, "cf") and not any(map(items.is_guess, morph.getparent().iter())):
                self._models.setdefault(_key(reader.morpheme(morph)), deepcopy(morph))

    def _set(self, parent: Element, kind: str, value: str | None, is_guess: bool = False) -> None:
        language = self.languages[0 if kind in ("txt", "punct", "cf", "hn") else 1]
        item = items.item(parent, kind, language=language if kind.startswith("gls") else None)
        if item is None and value:
            later = _ORDER[_ORDER.index(kind) + 1 :] if parent.tag == "morph" else ("pos",)
            following = next(iter(items.items(parent, *later)), None)
            if kind == "txt" and len(parent):
                following = parent[0]
            insert(parent, item := new("item", {"type": kind, "lang": language}), following)
        if item is None:
            return
        if not value:
            xml_files.remove(item)
            return
        if text_of(item).strip() != value:
            xml_files.set_text(item, value)
        if is_guess:
            item.set(STATUS, OURS)
        elif items.is_guess(item):
            del item.attrib[STATUS]

    def _cut(self, phrase: Element, old: Sentence, words: Sequence[Word]) -> list[Word]:
        """Words that stay keep their elements. Returns what each new element says so far."""
        if items.item(phrase, "txt") is not None:  # FLEx takes its baseline from that
            self._set(phrase, "txt", _baseline(old.text, words))
        if phrase.find("words") is None:
            after_text = items.item(phrase, "txt").getnext()  # type: ignore[union-attr]
            insert(phrase, new("words"), after_text)
        elements = items.words_of(phrase)
        before = old.all_tokens if elements else ()
        staying = dict(zip(_spans(before), zip(elements, before, strict=True), strict=True))
        for each in elements:
            xml_files.remove(each)
        said = []
        for span, word in zip(_spans(words), words, strict=True):
            element, earlier = staying.get(span) or (new("word"), Word(word.text))
            insert(phrase.find("words"), element)
            if len(element) == 0:
                self._set(element, "punct" if is_punctuation(word.text) else "txt", word.text)
            said.append(earlier)
        return said

    def fill(self, phrase: Element, old: Sentence, words: Sequence[Word]) -> None:
        before = list(old.all_tokens) if items.words_of(phrase) else []
        if [word.text for word in before] != [word.text for word in words]:
            spans = set(_spans(words))
            lost = (w for span, w in zip(_spans(before), before, strict=True) if span not in spans)
            if all(word.guessed for word in words) and any(word.checked for word in lost):
                return  # a guess does not cut the user's words anew
            before = self._cut(phrase, old, words)
        for element, word, earlier in zip(items.words_of(phrase), words, before, strict=True):
            if items.item(element, "txt") is not None and word != earlier:
                self._analyse(element, word, earlier)
        self._note(phrase, words)

    def _note(self, phrase: Element, words: Sequence[Word]) -> None:
        """FLEx drops guessed morphemes, and imports notes."""
        for note in items.items(phrase, "note"):
            if text_of(note).startswith((guesses.NOTE, _GUESSES)):
                xml_files.remove(note)
        readable = [_as_read(word) for word in words if any(m.guessed for m in word.morphemes)]
        notes = {_GUESSES: "; ".join(readable), guesses.NOTE: guesses.line_of_marks(words)}
        for opening, text in notes.items():
            if text:
                insert(
                    phrase, new("item", {"type": "note", "lang": self.languages[1]}, opening + text)
                )

    def _analyse(self, element: Element, word: Word, earlier: Word) -> None:
        word, holder = with_marks_on_affixes(word), element.find("morphemes")
        old_morphs = {
            _key(self.reader.morpheme(each))[::2]: each for each in items.morphs_of(element)
        }
        if holder is not None:
            xml_files.remove(holder)
        if word.morphemes:
            holder = new("morphemes")
            for each in word.morphemes:
                holder.append(self._morph(each, old_morphs.get(_key(each)[::2])))
            if any(each.guessed & Guess.FORM for each in word.morphemes):
                holder.set(STATUS, OURS)
            insert(element, holder, items.items(element, "txt")[-1].getnext())
        is_guess = any(each.guessed & (Guess.FORM | Guess.GLOSS) for each in word.morphemes)
        derived = None if is_guess else interlinear.joined(word, "gloss", " ")
        self._set(element, "gls", word.gloss or derived)
        if not is_guess:
            element.attrib.pop("guid", None)

    def _morph(self, morpheme: Morpheme, old: Element | None) -> Element:
        """A copy of the user's own, if they have one like it, with all else that it says."""
        is_guess = morpheme.guessed & Guess.FORM
        is_as_it_was = old is not None and self.reader.morpheme(old).gloss in (None, morpheme.gloss)
        model = old if is_as_it_was else self._models.get(_key(morpheme), old)
        if model is None or is_guess:
            morph = new("morph", {"type": morph_types.name_of(morpheme)})
            self._set(morph, "txt", morpheme.lead + morpheme.form + morpheme.trail)
        else:
            morph = deepcopy(model)
            self._respell(morph, morpheme)
        if (self.reader.morpheme(morph).gloss or "") != (morpheme.gloss or ""):
            self._set_sense(morph, morpheme)
        guessed = Guess.NOTHING if is_guess else morpheme.guessed  # else the holder says it
        self._set(morph, "gls", self._bare_gloss(morph), Guess.GLOSS in guessed)
        self._set(morph, "msa", morpheme.category, Guess.CATEGORY in guessed)
        if not morpheme.guessed & (Guess.FORM | Guess.GLOSS):
            self._name_entry(morph, morpheme)
        return morph

    def _bare_gloss(self, morph: Element) -> str:
        """FLEx exports a clitic's gloss with `=`, but finds its sense only without."""
        return interlinear.unmarked(items.value(morph, "gls", language=self.reader.language))[1]

    def _respell(self, morph: Element, morpheme: Morpheme) -> None:
        found = self.reader.morpheme(morph)
        if (found.lead, found.trail) != (morpheme.lead, morpheme.trail):
            self._set(morph, "txt", morpheme.lead + morpheme.form + morpheme.trail)

    def _set_sense(self, morph: Element, morpheme: Morpheme) -> None:
        """With another gloss, it is a sense that the entry which it named may not have."""
        had_gloss = bool(self.reader.morpheme(morph).gloss)
        for kind in "glsPrepend", "glsAppend":
            self._set(morph, kind, None)
        self._set(morph, "gls", morpheme.gloss)
        citation = items.item(morph, "cf")
        if citation is not None and (had_gloss or not morpheme.guessed):
            citation.set(STATUS, APPROVED)

    def _name_entry(self, morph: Element, morpheme: Morpheme) -> None:
        """Give a checked morph its type and its entry. A status on `cf`, which FLEx ignores, tells
        us later that FLEx's lexicon may lack it."""
        name = morph.get("type") or morph_types.name_of(morpheme)
        morph.set("type", name)
        if name in self._type_ids and not morph.get("guid"):
            morph.set("guid", self._type_ids[name])
        for language, gloss in morpheme.other_glosses:
            if items.item(morph, "gls", language=language) is None:
                insert(morph, new("item", {"type": "gls", "lang": language}, gloss))
        if items.value(morph, "cf") or not morpheme.gloss:
            return
        entry = morpheme if morpheme.citation else self._elsewhere.get(_key(morpheme))
        self._set(
            morph, "cf", morph_types.headword((entry or morpheme).citation or morpheme.form, name)
        )
        if entry and entry.homograph:
            self._set(morph, "hn", str(entry.homograph))
        is_known = (
            _key(morpheme) in self._elsewhere
            or _key(morpheme, morpheme.citation) in self._elsewhere
        )
        if not is_known:
            items.item(morph, "cf").set(STATUS, APPROVED)  # type: ignore[union-attr]

    def complete(self, phrase: Element, words: Sequence[Word]) -> None:
        """Add what the importer needs to the checked words that the file had without it."""
        elements = items.words_of(phrase)
        if len(elements) != len(words):
            return
        for element, word in zip(elements, words, strict=True):
            morphs = items.morphs_of(element)
            if not word.checked or len(morphs) != len(word.morphemes) or not morphs:
                continue
            for morph, each in zip(morphs, with_marks_on_affixes(word).morphemes, strict=True):
                self._set(morph, "gls", self._bare_gloss(morph))
                if not items.value(morph, "cf"):
                    self._name_entry(morph, each)
            if not items.value(element, "gls"):
                self._set(element, "gls", interlinear.joined(word, "gloss", " "))

    def new_entries(self) -> list[NewEntry]:
        """The senses in the file that did not come from FLEx, or from a lexicon of the user's."""
        found: dict[NewEntry, None] = {}
        for citation in self.root.iterfind(f".//morph/item[@type='cf'][@{STATUS}='{APPROVED}']"):
            morph = citation.getparent()
            morpheme = self.reader.morpheme(morph)
            gloss = items.item(morph, "gls", language=self.reader.language)
            is_guess = items.is_guess(morph.getparent()) or items.is_guess(gloss)
            if is_guess or not (morpheme.gloss and morpheme.citation):
                continue
            category = None if items.is_guess(items.item(morph, "msa")) else morpheme.category
            name = morph.get("type") or str(MorphType.STEM)
            found[NewEntry(morpheme.citation, name, morpheme.gloss, category)] = None
            self._set(morph, "hn", None)  # FLEx will number the homographs anew
        return list(found)


def _spans(words: Sequence[Word]) -> list[tuple[int, str]]:
    """Each word's text, with the number of letters before it."""
    spans, start = [], 0
    for word in words:
        spans.append((start, word.text))
        start += len("".join(word.text.split()))
    return spans


def _baseline(text: str, words: Sequence[Word]) -> str:
    """The text with a space between every two words. Punctuation stays where it is."""
    line, position, follows_a_word = "", 0, False
    for word in words:
        start = text.find(word.text, position)
        if start < 0:
            return " ".join(each.text for each in words)
        between, is_word = text[position:start], not is_punctuation(word.text)
        line += (between or (" " if is_word and follows_a_word else "")) + word.text
        position, follows_a_word = start + len(word.text), is_word
    return line + text[position:]

"""A model of what FLEx keeps of a text and a lexicon, by the rules of its importers' source.

It shares no code with the product.
"""

from dataclasses import dataclass, field
from xml.etree import ElementTree

MARKS = {
    "prefix": "{}-",
    "suffix": "-{}",
    "infix": "-{}-",
    "proclitic": "{}=",
    "enclitic": "={}",
    "bound root": "*{}",
    "bound stem": "*{}",
}


def item(parent, kind):
    found = parent.find(f"item[@type='{kind}']")
    return "" if found is None else (found.text or "").strip()


@dataclass
class Phrase:
    """`words` has a text, its own gloss, and pairs of a form and a gloss, for each."""

    baseline: str
    notes: list
    words: list


@dataclass
class Flex:
    """`entries` are triples of a headword, a homograph number and glosses."""

    entries: list = field(default_factory=list)
    word_forms: set = field(default_factory=set)
    known_words: dict = field(default_factory=dict)

    def import_lift(self, path):
        for entry in ElementTree.parse(path).iterfind("entry"):
            kind = entry.find("trait[@name='morph-type']")
            form = entry.findtext("lexical-unit/form/text", "").strip("-=*")
            headword = MARKS.get(None if kind is None else kind.get("value"), "{}").format(form)
            glosses = [each.text for each in entry.iterfind(".//gloss/text")]
            self.entries.append((headword, entry.get("order", ""), glosses))

    def _gloss(self, morph):
        """It makes no entries and no senses."""
        entries = [each for each in self.entries if each[0] == item(morph, "cf")]
        numbered = [each for each in entries if each[1] == item(morph, "hn")]
        gloss = item(morph, "gls")
        return gloss if any(gloss in glosses for *_, glosses in numbered or entries) else None

    def _word(self, word):
        if word.get("guid") in self.known_words:
            return self.known_words[word.get("guid")]
        text, gloss, holder = item(word, "txt"), item(word, "gls"), word.find("morphemes")
        is_approved = holder is not None and holder.get("analysisStatus") in (None, "humanApproved")
        morphs = []
        if is_approved and (gloss or text in self.word_forms):
            morphs = [(item(each, "txt"), self._gloss(each)) for each in holder.iterfind("morph")]
        self.word_forms.add(text)
        return text, gloss, morphs

    def import_text(self, path):
        phrases, seen = [], {}
        for phrase in ElementTree.parse(path).iterfind(".//phrases/*"):
            elements = [each for each in phrase.iterfind("words/word") if item(each, "txt")]
            words = list(map(self._word, elements))
            seen |= {e.get("guid"): w for e, w in zip(elements, words, strict=True)}
            notes = [each.text for each in phrase.iterfind("item[@type='note']")]
            phrases.append(Phrase(item(phrase, "txt"), notes, words))
        self.known_words |= {guid: word for guid, word in seen.items() if guid}
        return phrases

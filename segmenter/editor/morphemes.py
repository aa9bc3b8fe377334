"""A glosser's lexicon, in which a gloss is renamed or merged everywhere."""

from segmenter import Glosser
from segmenter.corpus.characters import nfc
from segmenter.documents.interlinear import joined, line_of
from segmenter.documents.labels import pieces_of
from segmenter.editor.lexicon import Lexicon, Occurrence, Proposal, Row, as_searched
from segmenter.editor.typed import as_gloss
from segmenter.learning.items import Renaming
from segmenter.project.renaming import Relabelling

_ONLY_THIS, _INSIDE = "only this", "inside others"
_VARIANTS = 5


class Morphemes(Lexicon):
    """A key is a form and its gloss."""

    columns = "morpheme", "gloss", "variants", "count"

    def __init__(self, model: Glosser) -> None:
        self.result, self._sentences = model.result, model.result.given

    def search(self, text: str, by_doubt: bool) -> list[Row]:
        """The rarest are the most doubtful."""
        wanted, found = as_searched(text).strip(), []
        for each in self.result.morphemes:
            names = [as_searched(name) for name in (each.form, each.gloss, *each.variants)]
            if any(wanted in name for name in names):
                variants = ", ".join([v for v in each.variants if v != each.form][:_VARIANTS])
                cells = [each.form, each.gloss, variants, f"{each.tokens:,}"]
                found.append(((wanted not in names, by_doubt * each.tokens), Row(cells[:2], cells)))
        return [row for _, row in sorted(found, key=lambda pair: pair[0])]

    def occurrences(self, key: list[str]) -> list[Occurrence]:
        rows = (k for e in self.result.morphemes if [e.form, e.gloss] == key for k in e.sentences)
        found = []
        for row in sorted(row for row in rows if row < len(self._sentences)):
            words = self._sentences[row].all_tokens
            for at, word in enumerate(words):
                if any(
                    [nfc(m.citation or m.form), nfc(m.gloss or "")] == key for m in word.morphemes
                ):
                    analysis = f"{joined(word, 'form')} · {joined(word, 'gloss')}"
                    found.append(Occurrence.of(row, [w.text for w in words], at, analysis))
                    break
        return found

    def proposal(self, key: list[str], text: str, chosen: list[str]) -> Proposal:
        form, old, new, known = key[0], key[-1], as_gloss(text), self.result.known
        if new == old:
            return Proposal([], "That is its gloss now.", {})
        glosses = dict.fromkeys(each.gloss for each in known)
        longer = [gloss for gloss in glosses if gloss != old and old in pieces_of(gloss)]
        options = {_INSIDE: f"Also inside {', '.join(longer[:4])}"} if longer else {}
        if others := [each.form for each in known if each.gloss == old and each.form != form]:
            options[_ONLY_THIS] = f"Only for {form}, and not for {', '.join(others[:4])}"
        renaming = Relabelling(old, new, form if _ONLY_THIS in chosen else None, _INSIDE in chosen)
        lines, sentences = [], []
        for row, before in enumerate(self._sentences):
            if after := renaming.of(before):
                lines.append((row, line_of(before, "gloss"), line_of(after, "gloss")))
                sentences.append(after)
        note = f"{new} is in use already, so the two are merged." if new in glosses else ""
        note = note if lines else "No line has that gloss."
        in_dictionaries = Renaming(old, new, renaming.form, ())
        return Proposal(lines, note, options, sentences, str(renaming), in_dictionaries)

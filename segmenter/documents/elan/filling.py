"""Writing analyses into the tiers of one text, as the file has its own."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from segmenter.documents import guesses, interlinear
from segmenter.documents.added_lines import PARTS, line_for, roles_in
from segmenter.documents.bundles import Reading
from segmenter.documents.conventions import MarkedParts
from segmenter.documents.document import SAVING, unused_name
from segmenter.documents.elan.editing import TierEditor
from segmenter.documents.elan.roles import FLEX_NAME, FLEX_ROLES, Roles, filled, value_under
from segmenter.documents.elan.tiers import ASSOCIATION, SUBDIVISION, Annotation, Tier
from segmenter.documents.flex import morph_types
from segmenter.documents.interlinear import Item, joined
from segmenter.documents.morph_types import with_marks_on_affixes
from segmenter.documents.sentence import Morpheme, Sentence, Word
from segmenter.errors import warn

# How the names end of the tiers that this program adds under the text's.
OWN = {"words": "wd", "morphemes": "mb", "glosses": "gl", "categories": "ps", "note": "guessed"}
_SAMPLE = 3000  # words


def marks_tier_name(parent: Tier) -> str:
    return f"{parent.name}_{guesses.NAME}"


def _splits_glosses(roles: Roles) -> bool:
    """Whether the labels of a gloss such as `POSS.1SG` have an annotation each."""
    if not roles.morphemes or roles.glosses_whole_words:
        return False
    glosses = [filled(part.under(roles.glosses)) for part in roles.morphemes.annotations]
    with_dots = sum("." in each.value for own in glosses for each in own)
    return sum(len(own) > 1 for own in glosses) > with_dots


class Filler:
    """For the `roles` under one tier of `text`, which are the user's or else ours."""

    def __init__(
        self, editor: TierEditor, text: Tier, roles: Roles, is_theirs: bool, reading: Reading
    ) -> None:
        self.editor, self.text, self.roles, self.is_theirs = editor, text, roles, is_theirs
        self.reading = reading
        self.flex_name = FLEX_NAME.fullmatch(text.name) if is_theirs else None
        words = roles.words.annotations[:_SAMPLE] if roles.words else []
        items = [roles.items(each) for each in words] if not roles.glosses_whole_words else []
        self.marked = MarkedParts(gloss=False, category=False) if self.flex_name else MarkedParts()
        if any(len(each) > 1 for each in items):
            self.marked = MarkedParts.of(items)
        self.splits_glosses = _splits_glosses(roles)

    def _name_for(self, role: str, parent: Tier) -> str:
        if self.flex_name:
            speaker, _, _, vernacular = self.flex_name.groups()
            glossed = self.roles.glosses and FLEX_NAME.fullmatch(self.roles.glosses.name)
            language = vernacular if role in ("words", "morphemes", "citations") else None
            language = language or (glossed[4] if glossed else "en")
            return speaker + FLEX_ROLES[role] + ("" if role == "types" else f"-{language}")
        if role == "marks" or (role == "note" and self.is_theirs):
            return marks_tier_name(parent)
        if not self.is_theirs:
            return f"{self.text.name}_{OWN[role]}"
        _, at, speaker = self.text.name.partition("@")
        return OWN[role] + at + speaker

    def _tier(self, role: str, parent: Tier, kind: str = ASSOCIATION) -> Tier:
        """It is added if it is missing."""
        if getattr(self.roles, role) is None:
            name = unused_name(self._name_for(role, parent), self.editor.tiers.by_name)
            setattr(self.roles, role, self.editor.add_tier(name, parent, kind))
        tier: Tier = getattr(self.roles, role)
        return tier

    def _set(self, above: Annotation, tier: Tier, values: Sequence[str]) -> None:
        """In a tier on which nothing else hangs that says anything."""
        assert tier.parent
        if values and not above.under(tier.parent):
            self._set(above, tier.parent, [""])
        for parent in above.under(tier.parent)[:1]:
            old = list(parent.children.get(tier, ()))
            for annotation, value in zip(old, values, strict=False):
                self.editor.set_value(annotation, value)
            for annotation in old[len(values) :]:
                if any(annotation.children.values()):
                    self.editor.set_value(annotation, "")
                else:
                    self.editor.remove(annotation)
            if len(values) > len(old):
                self.editor.add(parent, tier, values[len(old) :])

    def _say(self, above: Annotation, role: str, value: str | None, between: str = " ") -> None:
        """The value of one role under a word or a morpheme."""
        if (value or "") == value_under(above, getattr(self.roles, role), between):
            return
        tier, values = self._tier(role, above.tier), [value] if value else []
        had_several = len(filled(above.under(tier))) > 1
        if value and role == "glosses" and tier.kind == SUBDIVISION:
            values = value.split(".") if self.splits_glosses or had_several else values
        self._set(above, tier, values if all(values) else [value or ""])

    def _others_under(self, annotation: Annotation) -> list[Annotation]:
        """What the user's other tiers say of it, such as phones or a second gloss."""
        tiers = self.editor.tiers.by_name.values()
        others = (t for t in tiers if annotation.tier in t.ancestors and t not in self.roles.tiers)
        return [each for tier in others for each in filled(annotation.under(tier))]

    def _would_lose(self, annotation: Annotation, is_last: bool) -> bool:
        """A neighbour can take over what is only timed."""
        others = self._others_under(annotation)
        return any(is_last or each.element.tag == "REF_ANNOTATION" for each in others)

    def _parts(
        self, parent: Annotation, tier: Tier, keys: Sequence[str], old_keys: Sequence[str]
    ) -> list[Annotation] | None:
        """An annotation under `parent` for each key, in place of those with the `old_keys`. As many
        as can are kept. None if that would cost the user other work."""
        old = filled(parent.children.get(tier, []))
        if not old:
            for each in list(parent.children.get(tier, ())):
                if not each.value.strip() and not self._others_under(each):
                    self.editor.remove(each)
            return self.editor.add(parent, tier, [""] * len(keys))
        kept: list[Annotation | None] = []
        for _, first, last, start, end in SequenceMatcher(
            None, old_keys, keys, False
        ).get_opcodes():
            block: list[Annotation | None] = [*old[first:last], *[None] * (end - start)]
            kept += block[: end - start]
        surplus = [each for each in old if each not in kept]
        if surplus and None in kept:  # one has gone here and one come there, so they shift
            kept = [*old, *[None] * len(keys)][: len(keys)]
            surplus = old[len(keys) :]
        if any(self._would_lose(each, is_last=not keys) for each in surplus):
            return None
        for each in surplus:
            self.editor.remove(each)
        parts: list[Annotation] = []
        for index, annotation in enumerate(kept):
            if annotation is None and parts:
                annotation = self.editor.split(parts[-1], is_new_first=False)
            elif annotation is None:
                following = next(each for each in kept[index:] if each)
                annotation = self.editor.split(following, is_new_first=True)
            parts.append(annotation)
        return parts

    def _warn(self, sentence: Sentence, word: str, problem: str) -> None:
        where = f"{self.editor.tiers.path}, {sentence.reference} ({sentence.text[:40]!r})"
        warn(f"{where}, {word}: {problem}")

    def _items(self, word: Word) -> list[Item]:
        morphemes = self.roles.morphemes
        if not self.roles.glosses_whole_words:
            word = interlinear.with_unpaired_on_one(word)
        if word.unpaired or (morphemes and morphemes.kind == ASSOCIATION):
            form, gloss, category = (joined(word, part, " ") for part in PARTS.values())
            return [(form, gloss, category)] if form else []
        return self.marked.items(word)

    def _name_entry(self, part: Annotation, morpheme: Morpheme, is_new_sense: bool) -> None:
        """ELAN's converter for FLEx needs a morph's `cf` and its type."""
        name = value_under(part, self.roles.types)
        if is_new_sense or not name:
            name = morph_types.name_of(morpheme)
            self._say(part, "types", name)
        if is_new_sense or not value_under(part, self.roles.citations):
            self._say(
                part, "citations", morph_types.headword(morpheme.citation or morpheme.form, name)
            )
            if morpheme.homograph or self.roles.homographs:
                self._say(part, "homographs", str(morpheme.homograph or ""))

    def _fill_word(self, annotation: Annotation, word: Word, sentence: Sentence) -> None:
        old = self.roles.word(annotation, self.reading)
        if self.roles.word_glosses and word.gloss != old.gloss:
            self._say(annotation, "word_glosses", word.gloss)
        if not self.roles.word_glosses:
            word = interlinear.as_one_morpheme(word)
        if all(joined(word, part, " ") == joined(old, part, " ") for part in PARTS.values()):
            return
        tier, items = self._tier("morphemes", annotation.tier, SUBDIVISION), self._items(word)
        old_forms = [each.value.strip() for each in filled(annotation.children.get(tier, []))]
        keys = [interlinear.unmarked(form)[1] for form, _, _ in items]
        old_keys = [interlinear.unmarked(form)[1] for form in old_forms]
        if (parts := self._parts(annotation, tier, keys, old_keys)) is None:
            self._warn(
                sentence, word.text, "its morphemes stay as they were, as other tiers hang on them"
            )
            return
        is_recut = joined(word, "form") != joined(old, "form")
        if keys != old_keys and (others := [a for each in parts for a in self._others_under(each)]):
            self._warn(
                sentence, word.text, f"its morphemes have changed, but not {others[0].tier.name}"
            )
        morphemes = with_marks_on_affixes(word).morphemes
        for index, (part, (form, gloss, category)) in enumerate(zip(parts, items, strict=True)):
            is_other_form = part.value.strip() != form and (is_recut or keys != old_keys)
            if is_other_form:
                self.editor.set_value(part, form)
            if not self.roles.glosses_whole_words:
                self._say_unless_equal(part, "glosses", gloss, ".", is_other_form)
            self._say_unless_equal(part, "categories", category, " ", is_other_form)
            if self.flex_name and len(morphemes) == len(parts):
                self._name_entry(part, morphemes[index], is_other_form)
        if self.roles.glosses_whole_words:
            self._say(annotation, "glosses", joined(word, "gloss", " "), "-")

    def _say_unless_equal(
        self, part: Annotation, role: str, value: str | None, between: str, is_other_form: bool
    ) -> None:
        """A value that differs only in its marks stays as the user wrote it."""
        old = value_under(part, getattr(self.roles, role), between)
        if is_other_form or interlinear.unmarked(old)[1] != interlinear.unmarked(value or "")[1]:
            self._say(part, role, value, between)

    def _set_note(self, text: Annotation, marks: str) -> None:
        if not (marks or self.roles.note):
            return
        tier = self._tier("note", self.text.anchor if self.flex_name else self.text)
        if not self.roles.has_shared_note:
            self._set(text.anchor, tier, [marks] if marks else [])
            return
        # ELAN's converter takes this tier to FLEx, and none of ours.
        notes = [each.value.partition(guesses.NOTE)[0].strip() for each in text.anchor.under(tier)]
        notes = list(filter(None, [*notes, marks and guesses.NOTE + marks]))
        is_one_to_one = tier.kind == ASSOCIATION and notes
        self._set(text.anchor, tier, [" ".join(notes)] if is_one_to_one else notes)

    def fill(self, text: Annotation, sentence: Sentence) -> None:
        """Make the tiers say this of the sentence, with an annotation for each word."""
        tier, words = self._tier("words", self.text, SUBDIVISION), sentence.all_tokens
        assert tier.parent
        if not text.anchor.under(tier.parent):
            self._set(text.anchor, tier.parent, [""])
        parent, texts = text.anchor.under(tier.parent)[0], [word.text for word in words]
        old_texts = [each.value.strip() for each in filled(parent.children.get(tier, []))]
        if (annotations := self._parts(parent, tier, texts, old_texts)) is None:
            self._warn(
                sentence, tier.name, "its words stay as they were, as other tiers hang on them"
            )
            return
        for annotation, word in zip(annotations, words, strict=True):
            self.editor.set_value(annotation, word.text)
            self._fill_word(annotation, word, sentence)
            if not self.flex_name:
                self._say(annotation, "marks", guesses.mark_of(word))
        self._set_note(text, guesses.line_of_marks(words) if self.flex_name else "")

    def fill_lines(self, text: Annotation, sentence: Sentence) -> None:
        """The same for tiers that have a line each."""
        needed = roles_in(sentence)
        for role in "words", *PARTS:
            line = line_for(role, sentence, SAVING)
            if role in needed or getattr(self.roles, role):
                parent = self.roles.morphemes if role == "categories" else self.text
                tier = self._tier(role, parent or self.text)
                if line != " ".join(value_under(text.anchor, tier).split()):
                    self._set(text.anchor, tier, [line] if line else [])
        self._set_note(text, guesses.line_of_marks(sentence.all_tokens))

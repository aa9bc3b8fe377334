"""An ELAN file as sentences."""

from collections.abc import Sequence
from pathlib import Path

from segmenter.documents import added_lines, guesses, xml_files
from segmenter.documents.bundles import Reading
from segmenter.documents.document import (
    PAUSE,
    AnnotatedDocument,
    Layout,
    unused_name,
    with_usual_name,
)
from segmenter.documents.elan import media
from segmenter.documents.elan.editing import TierEditor
from segmenter.documents.elan.filling import OWN, Filler, marks_tier_name
from segmenter.documents.elan.roles import FLEX_ROLES, Roles, flex_role, value_under
from segmenter.documents.elan.tiers import ASSOCIATION, Annotation, Tier, Tiers
from segmenter.documents.sentence import Sentence, is_analysed_otherwise
from segmenter.errors import warn


def _from_flex(names: list[str]) -> list[str]:
    """The text's tiers, if ELAN's converter has made them: each speaker's in the first language."""
    texts = [name for name in names if flex_role(name) == FLEX_ROLES["text"]]
    return [name for name in texts if name.endswith(texts[0].partition("phrase-txt")[2])]


def _standing(sentence: Sentence) -> tuple[int, ...]:
    """How much a person has said of it, and then how much anyone has."""
    words = sentence.tokens or ()
    morphemes = [each for word in words for each in word.morphemes]
    checked = sum(not each.guessed for each in morphemes) + bool(sentence.unpaired)
    edited = sum(word.pending is not None for word in words)
    return checked, edited, sum(not word.guessed for word in words), len(morphemes), bool(words)


def _better(theirs: Sentence, ours: Sentence) -> Sentence:
    """Our tiers are wholly glossed and checked only where the user has corrected their own."""
    morphemes = [each for word in ours.words for each in word.morphemes]
    is_whole = ours.tokens and all(word.morphemes for word in ours.words)
    if is_whole and all(each.gloss and not each.guessed for each in morphemes):
        return ours
    return max(theirs, ours, key=_standing)


class Elan(AnnotatedDocument):
    """The tree is parsed again for writing, so that a large project never has many in memory."""

    suffix = ".eaf"

    def _read(self) -> None:
        tiers = Tiers(self.data, self.path)
        languages = [name.rpartition("-")[2] for name in tiers.by_name if flex_role(name)]
        self._check_tiers([*tiers.by_name, *languages])
        self.reading = Reading(letters=self._letters)
        annotations, read = self._annotations(tiers), dict[Annotation, Sentence]()
        for text in self._texts(tiers):
            own = [each for each in annotations if each.tier is text]
            read |= zip(own, self._sentences(tiers, text, own), strict=True)
        self.sentences = [read[each] for each in annotations]
        links = tiers.root.findall("HEADER/MEDIA_DESCRIPTOR")
        self.recordings = {
            place: media.origin_of(each)
            for each in links
            for place in media.places_of(each, Path(self.path).parent)
        }
        for each in tiers.loose[:1]:
            gone = each.element.get("ANNOTATION_REF")
            warn(f"{self.path}: {each.id} of {each.tier.name} refers to {gone}, which is not there")

    def _texts(self, tiers: Tiers) -> list[Tier]:
        used = {name: tier for name, tier in tiers.by_name.items() if tier.annotations}
        tops = [name for name, tier in used.items() if tier.parent is None]
        usual = with_usual_name(used) or _from_flex(list(used))
        if not usual and len(tops) == 1 and not tops[0].startswith("ref"):
            usual = tops
        found = [tiers.by_name[name] for name in self._text_fields(tiers.by_name, usual)]
        # A pattern such as `tx@*` also fits the tiers that a run has added under those.
        return [tier for tier in found if not set(tier.ancestors) & set(found)]

    def _annotations(self, tiers: Tiers) -> list[Annotation]:
        texts = self._texts(tiers)
        found = [each for tier in texts for each in tier.annotations if each.value.strip() != PAUSE]
        return (
            sorted(found, key=lambda each: tiers.span(each) or (0, 0)) if len(texts) > 1 else found
        )

    def _among(self, role: str, candidates: list[Tier]) -> Tier | None:
        name = self._field_for(role, [tier.name for tier in candidates])
        return next((tier for tier in candidates if tier.name == name), None)

    def _family(self, tiers: Tiers, text: Tier) -> list[Tier]:
        """The user's other tiers that say something of the same sentences."""
        own = {f"{text.name}_{ending}" for ending in (*OWN.values(), "words", "morphemes")}
        named = vars(self.options.tiers).values()
        return [
            tier
            for name, tier in tiers.by_name.items()
            if text.anchor in tier.ancestors
            and tier is not text
            and (name not in own or name in named)
            and not name.endswith(f"_{guesses.NAME}")
        ]

    def _translation(self, tiers: Tiers, text: Tier) -> Tier | None:
        beside = [tier for tier in self._family(tiers, text) if tier.anchor is text.anchor]
        found = self._among("translation", beside)
        # FLEx's exports call it the gloss of the phrase.
        return found or (
            None if self._among("morphemes", beside) else self._among("glosses", beside)
        )

    def _flex_roles(self, family: list[Tier]) -> Roles:
        """Of a file that ELAN has made from a FLEx text. Of several languages, the fullest is read,
        unless `data.tiers` names a tier or a language."""
        roles = Roles()
        for role in vars(Roles()):
            tiers = [tier for tier in family if flex_role(tier.name) == FLEX_ROLES.get(role, "")]
            wanted = getattr(
                self.options.tiers, "glosses" if role == "word_glosses" else role, None
            )
            named = [
                t for t in tiers if wanted and t.name.endswith(f"-{wanted.rpartition('-')[2]}")
            ]
            setattr(
                roles, role, max(named or tiers, key=lambda t: len(t.annotations), default=None)
            )
        return roles

    def _usual_roles(self, family: list[Tier]) -> Roles:
        family = sorted(family, key=lambda tier: len(tier.ancestors))
        words, morphemes = self._among("words", family), self._among("morphemes", family)
        of_morphemes = [tier for tier in family if morphemes in tier.ancestors]
        others = [tier for tier in family if tier not in of_morphemes]
        glosses, beside = self._among("glosses", of_morphemes), self._among("glosses", others)
        roles = Roles(words, morphemes, glosses, self._among("categories", of_morphemes))
        if morphemes and not glosses:
            roles.glosses = beside
        elif words and beside and beside.parent is words and words.kind != ASSOCIATION:
            roles.word_glosses = beside
        return roles

    def _roles(self, tiers: Tiers, text: Tier) -> tuple[Roles, Roles]:
        """The user's tiers, and those that this program adds."""
        translation = self._translation(tiers, text)
        family = [tier for tier in self._family(tiers, text) if tier is not translation]
        theirs = self._flex_roles(family) if flex_role(text.name) else self._usual_roles(family)
        theirs.note = tiers.by_name.get(marks_tier_name(text)) or theirs.note
        ours = Roles(**{role: tiers.by_name.get(f"{text.name}_{end}") for role, end in OWN.items()})
        for roles in theirs, ours:
            marks = roles.words and tiers.by_name.get(marks_tier_name(roles.words))
            if marks and marks.parent is roles.words:
                roles.marks = marks
        if theirs.words is ours.words is not None:  # `data.tiers` names the tiers that we added
            theirs.note = ours.note
        return theirs, ours

    def _sentences(self, tiers: Tiers, text: Tier, annotations: list[Annotation]) -> list[Sentence]:
        """Those of one tier, each from the user's tiers or from those that we added."""
        translation, top = self._translation(tiers, text), text.anchor
        has_references = top is not text and (top.name.startswith("ref") or "segnum" in top.name)

        def plain(annotation: Annotation) -> Sentence:
            span = tiers.span(annotation)
            return Sentence(
                annotation.value,
                id=annotation.id,
                speaker=annotation.tier.speaker,
                translation=value_under(annotation.anchor, translation) or None,
                times=(span[0] / 1000, span[1] / 1000) if span else None,
                reference=annotation.anchor.value.strip() if has_references else "",
            )

        def read(roles: Roles) -> list[Sentence]:
            sentences = [roles.read(each, plain(each), self.reading) for each in annotations]
            roles.read_notes(annotations, sentences)
            return sentences

        theirs, ours = self._roles(tiers, text)
        if ours.words is None:
            return read(theirs)
        return list(map(_better, read(theirs), read(ours)))

    def _fill(
        self,
        editor: TierEditor,
        text: Tier,
        changes: list[tuple[Annotation, Sentence]],
        layout: Layout,
    ) -> None:
        theirs, ours = self._roles(editor.tiers, text)
        if layout.is_segmenters:
            for level in layout.levels:
                name = unused_name(f"{text.name}_{level}", editor.tiers.by_name)
                tier = editor.add_tier(name, text, ASSOCIATION)
                for annotation, sentence in changes:
                    editor.add(annotation, tier, [added_lines.line_for(level, sentence, layout)])
        has_lines = theirs.has_lines(text) and not ours.words
        can_be_filled = theirs.can_be_filled() and bool(theirs.morphemes or not ours.words)
        is_theirs = (has_lines or can_be_filled) and not layout.is_segmenters
        filler = Filler(editor, text, theirs if is_theirs else ours, is_theirs, self.reading)
        for annotation, sentence in changes:
            if is_theirs and has_lines:
                filler.fill_lines(annotation, sentence)
            elif sentence.tokens and not sentence.unpaired:
                filler.fill(annotation, sentence)

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        tiers = Tiers(self.data, self.path)
        editor = TierEditor(tiers)
        rows = zip(self._annotations(tiers), self.sentences, sentences, strict=True)
        changes = [
            (annotation, new)
            for annotation, old, new in rows
            if new and (layout.is_segmenters or is_analysed_otherwise(new, old))
        ]
        for text in self._texts(tiers):
            self._fill(editor, text, [each for each in changes if each[0].tier is text], layout)
        editor.finish()
        folder = Path(self.path).absolute().parent
        if folder != destination.absolute().parent:
            media.link_from_anywhere(tiers.root, folder)
        return xml_files.serialised(tiers.root, self.data)

"""An ELAN file as sentences."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from segmenter.documents import added_lines, guesses, xml_files
from segmenter.documents.document import (
    PAUSE,
    AnnotatedDocument,
    Layout,
    unused_name,
    with_usual_name,
)
from segmenter.documents.elan.editing import OWN, TierEditor, marks_tier_name
from segmenter.documents.elan.roles import Roles, value_under
from segmenter.documents.elan.tiers import ASSOCIATION, Annotation, Tier, Tiers
from segmenter.documents.sentence import Sentence
from segmenter.errors import warn

_LINKS = {"MEDIA_DESCRIPTOR": "MEDIA_URL", "LINKED_FILE_DESCRIPTOR": "LINK_URL"}


def _relative_link(descriptor: xml_files.Element) -> str | None:
    key = _LINKS[descriptor.tag]
    link = descriptor.get(f"RELATIVE_{key}") or descriptor.get(key, "")
    link = (
        link.removeprefix("file:").lstrip("/") if link.startswith(("file:/.", "file:.")) else link
    )
    return link if link and ":" not in link and not link.startswith("/") else None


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
        self._check_tiers(list(tiers.by_name))
        annotations, read = self._annotations(tiers), dict[Annotation, Sentence]()
        for text in self._texts(tiers):
            own = [each for each in annotations if each.tier is text]
            read |= zip(own, self._sentences(tiers, text, own), strict=True)
        self.sentences = [read[each] for each in annotations]
        folder, media = Path(self.path).parent, tiers.root.findall("HEADER/MEDIA_DESCRIPTOR")
        names = (unquote(each.get("MEDIA_URL", "")).rpartition("/")[2] for each in media)
        self.recordings = [folder / link for link in (*map(_relative_link, media), *names) if link]
        for each in tiers.loose[:1]:
            gone = each.element.get("ANNOTATION_REF")
            warn(f"{self.path}: {each.id} of {each.tier.name} refers to {gone}, which is not there")

    def _texts(self, tiers: Tiers) -> list[Tier]:
        used = {name: tier for name, tier in tiers.by_name.items() if tier.annotations}
        tops = [name for name, tier in used.items() if tier.parent is None]
        usual = with_usual_name(used) or tops * (len(tops) == 1 and not tops[0].startswith("ref"))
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

    def _roles(self, tiers: Tiers, text: Tier) -> tuple[Roles, Roles]:
        """The user's tiers, and those that this program adds."""
        family, translation = self._family(tiers, text), self._translation(tiers, text)
        family = [tier for tier in family if tier is not translation]
        family.sort(key=lambda tier: len(tier.ancestors))
        words, morphemes = self._among("words", family), self._among("morphemes", family)
        family.sort(key=lambda tier: morphemes not in tier.ancestors)
        glosses, categories = (self._among(role, family) for role in ("glosses", "categories"))
        categories = categories if categories and morphemes in categories.ancestors else None
        theirs = Roles(words, morphemes, glosses if morphemes else None, categories)
        theirs.note = tiers.by_name.get(marks_tier_name(text))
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
        translation = self._translation(tiers, text)

        def plain(annotation: Annotation) -> Sentence:
            span = tiers.span(annotation)
            return Sentence(
                annotation.value,
                id=annotation.id,
                speaker=annotation.tier.speaker,
                translation=value_under(annotation.anchor, translation) or None,
                times=(span[0] / 1000, span[1] / 1000) if span else None,
            )

        def read(roles: Roles) -> list[Sentence]:
            sentences = [roles.read(each, plain(each)) for each in annotations]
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
        is_theirs = theirs.can_be_filled() and bool(theirs.morphemes or not ours.words)
        for annotation, sentence in changes:
            if not sentence.tokens:
                continue
            if layout.is_segmenters or not (has_lines or is_theirs):
                editor.fill(annotation, ours, sentence.tokens, is_theirs=False)
            elif has_lines:
                editor.fill_lines(annotation, theirs, sentence)
            else:
                editor.fill(annotation, theirs, sentence.tokens, is_theirs=True)

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        tiers = Tiers(self.data, self.path)
        editor = TierEditor(tiers)
        rows = zip(self._annotations(tiers), self.sentences, sentences, strict=True)
        changes = [
            (annotation, new)
            for annotation, old, new in rows
            if new and (layout.is_segmenters or new.tokens != old.tokens)
        ]
        for text in self._texts(tiers):
            self._fill(editor, text, [each for each in changes if each[0].tier is text], layout)
        editor.finish()
        for descriptor in tiers.root.iter(*_LINKS):
            home = Path(self.path).absolute().parent
            if (link := _relative_link(descriptor)) and home != destination.absolute().parent:
                moved = Path(os.path.relpath(home / link, destination.absolute().parent)).as_posix()
                descriptor.set(
                    f"RELATIVE_{_LINKS[descriptor.tag]}", "./" * (moved[0] != ".") + moved
                )
        return xml_files.serialised(tiers.root)

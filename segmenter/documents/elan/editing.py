"""Adding tiers and annotations to an ELAN file, within the constraints of EAF 3.0."""

import re
from collections.abc import Sequence
from itertools import count, pairwise

from segmenter.documents import guesses, interlinear, xml_files
from segmenter.documents.added_lines import PARTS, line_for, roles_in
from segmenter.documents.document import SAVING, unused_name
from segmenter.documents.elan.roles import Roles, filled, value_under
from segmenter.documents.elan.tiers import ASSOCIATION, SLOTS, SUBDIVISION, Annotation, Tier, Tiers
from segmenter.documents.sentence import Sentence, Word
from segmenter.documents.xml_files import Element, insert, new
from segmenter.errors import warn

# How the names end of the tiers that this program adds under the text's.
OWN = {"words": "wd", "morphemes": "mb", "glosses": "gl", "categories": "ps", "note": "guessed"}
_KINDS = {
    ASSOCIATION: ("segmentation", "One to one"),
    SUBDIVISION: ("subdivision", "Ordered parts"),
}
# The schema's order.
_ORDER = (
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
    "CONTROLLED_VOCABULARY",
    "LEXICON_REF",
    "REF_LINK_SET",
    "EXTERNAL_REF",
)
_ID_ATTRIBUTES = ("ANNOTATION_ID", "ANNOTATION_REF", "PREVIOUS_ANNOTATION", "REF1", "REF2", "REFS")
_LAST_ID = "lastUsedAnnotationId"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


def _differs(old: str, new: str) -> bool:
    """The user's way to write a hyphen stays, but another mark is a change."""
    if interlinear.morpheme(old).form != interlinear.morpheme(new).form:
        return True
    return any(old.count(mark) != new.count(mark) for mark in "=~")


def marks_tier_name(parent: Tier) -> str:
    return f"{parent.name}_{guesses.NAME}"


class TierEditor:
    def __init__(self, tiers: Tiers) -> None:
        self.tiers, self.root = tiers, tiers.root
        self.last_id = self.root.find(f"HEADER/PROPERTY[@NAME='{_LAST_ID}']")
        # An id that is only referred to must not be given to something else.
        named = self.root.xpath(" | ".join(f"//@{name}" for name in _ID_ATTRIBUTES))
        numbers = re.findall(r"\d{1,18}", " ".join([*named, xml_files.text_of(self.last_id)]))
        self.first = self.number = max(map(int, numbers), default=0)
        self.slots = {each.get("TIME_SLOT_ID"): each for each in self.root.iter("TIME_SLOT")}
        self.slot_names = (
            name for k in count(len(self.slots) + 1) if (name := f"ts{k}") not in self.slots
        )
        self.types: dict[str, str] = {}
        self.touched: set[Tier] = set()

    def _add_at_top(self, element: Element) -> None:
        later = _ORDER[_ORDER.index(element.tag) + 1 :]
        insert(self.root, element, next((each for each in self.root if each.tag in later), None))

    def _type(self, kind: str) -> str:
        if kind not in self.types:
            name = unused_name(
                _KINDS[kind][0], self.root.xpath("LINGUISTIC_TYPE/@LINGUISTIC_TYPE_ID")
            )
            own = {"LINGUISTIC_TYPE_ID": name, "CONSTRAINTS": kind, "TIME_ALIGNABLE": "false"}
            self._add_at_top(new("LINGUISTIC_TYPE", own))
            if self.root.find(f"CONSTRAINT[@STEREOTYPE='{kind}']") is None:
                self._add_at_top(
                    new("CONSTRAINT", {"STEREOTYPE": kind, "DESCRIPTION": _KINDS[kind][1]})
                )
            self.types[kind] = name
        return self.types[kind]

    def add_tier(self, name: str, parent: Tier, kind: str) -> Tier:
        own = {"TIER_ID": name, "LINGUISTIC_TYPE_REF": self._type(kind), "PARENT_REF": parent.name}
        speaker = parent.element.get("PARTICIPANT")
        self._add_at_top(
            element := new("TIER", own | ({"PARTICIPANT": speaker} if speaker else {}))
        )
        return self.tiers.by_name.setdefault(name, Tier(element, kind, parent))

    def _slots(self, parent: Annotation, parts: int) -> list[str]:
        """The parent's own, and new ones that share its time evenly."""
        (first, last), span = parent.slots or ("", ""), self.tiers.span(parent)
        names = [next(self.slot_names) for _ in range(parts - 1)]
        for k, name in enumerate(names, 1):
            slot = self.slots[name] = new("TIME_SLOT", {"TIME_SLOT_ID": name})
            if span:
                self.tiers.times[name] = round(span[0] + (span[1] - span[0]) * k / parts)
                slot.set("TIME_VALUE", str(self.tiers.times[name]))
            insert(self.slots[last].getparent(), slot, self.slots[last])
        return [first, *names, last]

    def add(self, parent: Annotation, tier: Tier, values: Sequence[str]) -> list[Annotation]:
        is_timed = tier.kind not in (ASSOCIATION, SUBDIVISION) and parent.slots
        spans = list(pairwise(self._slots(parent, len(values)))) if is_timed and values else []
        siblings = parent.children.setdefault(tier, [])
        for k, value in enumerate(values):
            self.number += 1
            own = (
                dict(zip(SLOTS, spans[k], strict=True)) if spans else {"ANNOTATION_REF": parent.id}
            )
            own |= {"PREVIOUS_ANNOTATION": siblings[-1].id} if siblings and not spans else {}
            element = new(
                "ALIGNABLE_ANNOTATION" if spans else "REF_ANNOTATION",
                {"ANNOTATION_ID": f"a{self.number}"} | own,
            )
            element.append(new("ANNOTATION_VALUE", None, _NOT_XML.sub("\ufffd", value)))
            (holder := new("ANNOTATION")).append(element)
            insert(tier.element, holder)
            siblings.append(Annotation(element, tier, parent))
            tier.annotations.append(siblings[-1])
        self.touched |= {tier} if spans else set()
        return siblings

    def _remove(self, annotation: Annotation) -> None:
        for child in [each for own in annotation.children.values() for each in own]:
            self._remove(child)
        annotation.tier.element.remove(annotation.element.getparent())
        assert annotation.parent
        annotation.parent.children[annotation.tier].remove(annotation)

    def _set(
        self, parent: Annotation, tier: Tier, values: Sequence[str], roles: Roles
    ) -> list[Annotation] | None:
        """Make these the values under `parent`. None if that would cost the user other work."""
        old = list(parent.children.get(tier, ()))
        kept = filled(old) if len(filled(old)) == len(values) else old
        if len(kept) == len(values):
            for annotation, value in zip(kept, values, strict=True):
                if _differs(annotation.value, value):
                    annotation.element.find("ANNOTATION_VALUE").text = value
            return kept
        others = (
            t
            for t in self.tiers.by_name.values()
            if tier in t.ancestors and t not in vars(roles).values()
        )
        if any(filled(parent.under(other)) for other in others):
            return None
        for annotation in old:
            self._remove(annotation)
        return self.add(parent, tier, values)

    def fill(self, text: Annotation, roles: Roles, words: Sequence[Word], is_theirs: bool) -> None:
        """Make the tiers of `roles` say this of the sentence. Those that are missing are added."""

        def tier(role: str, parent: Tier, kind: str) -> Tier:
            if getattr(roles, role) is None:
                _, at, speaker = text.tier.name.partition("@")
                if role == "marks":
                    name = marks_tier_name(parent)
                elif is_theirs:
                    name = f"{OWN[role]}{at}{speaker}"
                else:
                    name = f"{text.tier.name}_{OWN[role]}"
                setattr(
                    roles, role, self.add_tier(unused_name(name, self.tiers.by_name), parent, kind)
                )
            return getattr(roles, role)

        def put(above: Annotation, own: Tier, values: Sequence[str]) -> list[Annotation]:
            parents = above.under(own.parent)
            found = self._set(parents[0], own, values, roles) if parents else None
            if found is None:
                warn(f"{self.tiers.path}: {own.name} stays as it is at {text.id}: tiers hang on it")
            return found or []

        placed = put(
            text.anchor, tier("words", text.tier, SUBDIVISION), [word.text for word in words]
        )
        for annotation, word in zip(placed, words, strict=False):
            if (mark := guesses.mark_of(word)) or roles.marks:
                put(annotation, tier("marks", annotation.tier, ASSOCIATION), [mark] * bool(mark))
            if word.unpaired or not (word.morphemes or roles.morphemes):
                continue
            morphemes = tier("morphemes", annotation.tier, SUBDIVISION)
            is_inline = morphemes.kind == ASSOCIATION
            forms, glosses, categories = (
                [interlinear.joined(word, part, " ")]
                if is_inline
                else interlinear.pieces(word, part)
                for part in ("form", "gloss", "category")
            )
            if (
                not is_inline
                and len(forms) != len(old := filled(annotation.under(morphemes)))
                and roles.word(annotation).morphemes[: len(forms) + 1] == word.morphemes
                and old
            ):
                continue  # an annotation with several morphemes, which are as they were
            for k, part in enumerate(put(annotation, morphemes, list(filter(None, forms)))):
                for role, values in ("glosses", glosses), ("categories", categories):
                    if values[k] or getattr(roles, role):
                        own = tier(role, morphemes, ASSOCIATION)
                        if values[k] != ".".join(
                            each.value.strip() for each in filled(part.under(own))
                        ):
                            put(part, own, [values[k]] * bool(values[k]))
        if placed and roles.note:
            put(text.anchor, roles.note, [])

    def set_line(self, text: Annotation, tier: Tier, line: str) -> None:
        """In a tier that has one annotation for a sentence."""
        assert tier.parent
        if not text.anchor.under(tier.parent):
            self.set_line(text, tier.parent, "")
        existing = text.anchor.under(tier)
        if existing:
            existing[0].element.find("ANNOTATION_VALUE").text = _NOT_XML.sub("\ufffd", line)
        else:
            self.add(text.anchor.under(tier.parent)[0], tier, [line])

    def fill_lines(self, text: Annotation, roles: Roles, sentence: Sentence) -> None:
        """As `fill`, for tiers that have a line each."""
        lines = {role: line_for(role, sentence, SAVING) for role in ("words", *PARTS)}
        lines["note"] = guesses.line_of_marks(sentence.all_tokens)
        needed = roles_in(sentence) | ({"note"} if lines["note"] else set())
        _, at, speaker = text.tier.name.partition("@")
        for role, line in lines.items():
            tier = getattr(roles, role)
            if tier is None and role in needed:
                name = marks_tier_name(text.tier) if role == "note" else OWN[role] + at + speaker
                parent = roles.morphemes if role == "categories" else text.tier
                assert parent
                tier = self.add_tier(unused_name(name, self.tiers.by_name), parent, ASSOCIATION)
                setattr(roles, role, tier)
            if tier and line != value_under(text.anchor, tier):
                self.set_line(text, tier, line)

    def finish(self) -> None:
        for tier in self.touched:  # ELAN expects a tier in the order of its times
            holders = [
                a.element.getparent()
                for a in sorted(tier.annotations, key=lambda a: self.tiers.span(a) or (0, 0))
            ]
            tier.element.extend([each for each in holders if each.getparent() is not None])
        header = self.root.find("HEADER")
        if self.number > self.first and header is not None:
            if self.last_id is None:
                insert(header, last_id := new("PROPERTY", {"NAME": _LAST_ID}))
                self.last_id = last_id
            self.last_id.text = str(self.number)

"""Adding, changing and removing tiers and annotations, within the constraints of EAF 3.0."""

import re
from collections.abc import Sequence
from itertools import count, pairwise

from segmenter.documents import xml_files
from segmenter.documents.document import unused_name
from segmenter.documents.elan.tiers import ASSOCIATION, SLOTS, SUBDIVISION, Annotation, Tier, Tiers
from segmenter.documents.xml_files import Element, insert, new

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
        self._vocabularies: dict[Tier, dict[str, str]] = {}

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

    def _new_slot(self, time: float | None, before: str) -> str:
        name = next(self.slot_names)
        slot = self.slots[name] = new("TIME_SLOT", {"TIME_SLOT_ID": name})
        if time is not None:
            self.tiers.times[name] = round(time)
            slot.set("TIME_VALUE", str(round(time)))
        insert(self.slots[before].getparent(), slot, self.slots[before])
        return name

    def _shared_slots(self, annotation: Annotation, parts: int) -> list[str]:
        """Its own, and new ones that share its time evenly."""
        (first, last), span = annotation.slots or ("", ""), self.tiers.span(annotation)
        times = [span and span[0] + (span[1] - span[0]) * k / parts for k in range(1, parts)]
        return [first, *(self._new_slot(time, last) for time in times), last]

    def _vocabulary(self, tier: Tier) -> dict[str, str]:
        """The ids of the entries of the tier's controlled vocabulary, by their values."""
        if tier not in self._vocabularies:
            path = "LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID=$name]/@CONTROLLED_VOCABULARY_REF"
            names = self.root.xpath(path, name=tier.element.get("LINGUISTIC_TYPE_REF", ""))
            path = "CONTROLLED_VOCABULARY[@CV_ID=$name]/CV_ENTRY_ML/CVE_VALUE"
            values = self.root.xpath(path, name=names[0]) if names else []
            self._vocabularies[tier] = {
                each.text: each.getparent().get("CVE_ID") for each in values
            }
        return self._vocabularies[tier]

    def set_value(self, annotation: Annotation, value: str) -> None:
        """ELAN believes a reference to a vocabulary's entry, and not the value beside it."""
        if annotation.value.strip() == value:
            return
        xml_files.set_text(annotation.element.find("ANNOTATION_VALUE"), value)
        annotation.element.attrib.pop("CVE_REF", None)
        if entry := self._vocabulary(annotation.tier).get(value):
            annotation.element.set("CVE_REF", entry)

    def _new(self, parent: Annotation, tier: Tier, value: str, slots: Sequence[str]) -> Annotation:
        self.number += 1
        place = dict(zip(SLOTS, slots, strict=True)) if slots else {"ANNOTATION_REF": parent.id}
        tag = "ALIGNABLE_ANNOTATION" if slots else "REF_ANNOTATION"
        element = new(tag, {"ANNOTATION_ID": f"a{self.number}"} | place)
        element.append(new("ANNOTATION_VALUE"))
        (holder := new("ANNOTATION")).append(element)
        insert(tier.element, holder)
        annotation = Annotation(element, tier, parent)
        self.set_value(annotation, value)
        tier.annotations.append(annotation)
        if slots:
            self.touched.add(tier)
        return annotation

    def _chain(self, parent: Annotation, tier: Tier, siblings: list[Annotation]) -> None:
        """Make these the annotations under `parent`, in this order."""
        parent.children[tier] = siblings
        for before, each in pairwise([None, *siblings]):
            if each and each.element.tag == "REF_ANNOTATION":
                if before:
                    each.element.set("PREVIOUS_ANNOTATION", before.id)
                else:
                    each.element.attrib.pop("PREVIOUS_ANNOTATION", None)

    def add(self, parent: Annotation, tier: Tier, values: Sequence[str]) -> list[Annotation]:
        """Under a parent that has none in that tier, or after those of a symbolic tier."""
        is_timed = tier.kind not in (ASSOCIATION, SUBDIVISION) and parent.slots and values
        spans = list(pairwise(self._shared_slots(parent, len(values)))) if is_timed else []
        added = [
            self._new(parent, tier, v, spans[k] if spans else ()) for k, v in enumerate(values)
        ]
        self._chain(parent, tier, [*parent.children.get(tier, ()), *added])
        return added

    def _inner_edge(self, annotation: Annotation) -> str:
        """A slot near its middle: an edge of its timed children, such as phones, if it has any."""
        timed = (a for own in annotation.children.values() for a in own if a.element.get(SLOTS[0]))
        edges = [each.element.get(SLOTS[0]) for each in timed][1:]
        return edges[len(edges) // 2] if edges else self._shared_slots(annotation, 2)[1]

    def split(self, annotation: Annotation, is_new_first: bool) -> Annotation:
        """A new annotation beside it, which takes a part of its time if it has any."""
        parent, tier, slots = annotation.parent, annotation.tier, tuple[str, ...]()
        assert parent
        if annotation.element.get(SLOTS[0]):
            start, end = annotation.slots or ("", "")
            edge = self._inner_edge(annotation)
            slots = (start, edge) if is_new_first else (edge, end)
            annotation.element.set(SLOTS[0 if is_new_first else 1], edge)
        siblings = list(parent.children[tier])
        added = self._new(parent, tier, "", slots)
        siblings.insert(siblings.index(annotation) + (0 if is_new_first else 1), added)
        holder, beside = added.element.getparent(), annotation.element.getparent()
        xml_files.remove(holder)
        insert(tier.element, holder, beside if is_new_first else beside.getnext())
        self._chain(parent, tier, siblings)
        return added

    def _drop(self, annotation: Annotation, keeps_timed: bool) -> None:
        for child in [each for own in annotation.children.values() for each in own]:
            if not (keeps_timed and child.element.get(SLOTS[0])):
                self._drop(child, keeps_timed=False)
        xml_files.remove(annotation.element.getparent())

    def remove(self, annotation: Annotation) -> None:
        """With all that refers to it. A neighbour takes over its time, and so its phones."""
        parent, tier = annotation.parent, annotation.tier
        assert parent
        siblings = list(parent.children[tier])
        index = siblings.index(annotation)
        del siblings[index]
        if siblings and annotation.element.get(SLOTS[0]):
            heir, side = (siblings[index - 1], SLOTS[1]) if index else (siblings[0], SLOTS[0])
            heir.element.set(side, annotation.element.get(side))
        self._drop(annotation, keeps_timed=bool(siblings))
        self._chain(parent, tier, siblings)

    def finish(self) -> None:
        for tier in self.touched:  # ELAN expects a tier in the order of its times
            in_order = sorted(tier.annotations, key=lambda each: self.tiers.span(each) or (0, 0))
            holders = [each.element.getparent() for each in in_order]
            holders = [each for each in holders if each.getparent() is not None]
            tails = [each.tail for each in tier.element.iterchildren("ANNOTATION")]
            tier.element.extend(holders)
            for holder, tail in zip(holders, tails, strict=False):
                holder.tail = tail
        header = self.root.find("HEADER")
        if self.number > self.first and header is not None:
            if self.last_id is None:
                insert(header, last_id := new("PROPERTY", {"NAME": _LAST_ID}))
                self.last_id = last_id
            self.last_id.text = str(self.number)

"""How one file marks its affixes, where each morpheme has a cell or an annotation of its own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from segmenter.documents.interlinear import Item, unmarked
from segmenter.documents.morph_types import with_marks_on_affixes
from segmenter.documents.sentence import MorphType, Word

PARTS = ("form", "gloss", "category")


@dataclass(frozen=True)
class MarkedParts:
    """Whether the file writes `-` with an affix's form, with its gloss and with its category."""

    form: bool = True
    gloss: bool = True
    category: bool = True

    @classmethod
    def of(cls, words: Iterable[list[Item]]) -> "MarkedParts":
        """From the items of its words. What none of them shows is as the part before it."""
        votes = {part: Counter[bool]() for part in PARTS}
        for items in words:
            if len(items) > 1:
                votes["form"][any(_has_mark(form) for form, _, _ in items)] += 1
            for form, gloss, category in items:
                for part, value in ("gloss", gloss), ("category", category):
                    if value and (_has_mark(form) or (_has_mark(value) and len(items) > 1)):
                        votes[part][_has_mark(value)] += 1
        flags = [True]
        for part in PARTS:
            flags.append(votes[part].most_common(1)[0][0] if votes[part] else flags[-1])
        return cls(*flags[1:])

    def items(self, word: Word, joins_stems: bool = False) -> list[Item]:
        """For each morpheme of a typed word."""
        items: list[Item] = []
        for each in with_marks_on_affixes(word, joins_stems).morphemes:
            gloss, category = each.gloss, each.category
            if gloss and self.gloss:
                gloss = each.lead + gloss + each.trail
            if category and self.category:
                category = each.lead + category + each.trail
            form = each.lead + each.form + each.trail
            if not self.form and len(word.morphemes) > 1 and each.type != MorphType.INFIX:
                # Only the marks can tell an infix, a clitic or a reduplicant.
                form = each.lead.strip("-") + each.form + each.trail.strip("-")
            items.append((form, gloss, category))
        return items


def _has_mark(text: str) -> bool:
    lead, _, trail = unmarked(text.strip())
    return bool(lead or trail)

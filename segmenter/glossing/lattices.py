"""Words as the parser reads them: for each stretch of letters, the morphemes that it may be."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.characters import code_points, nfc
from segmenter.documents.labels import STEM, Morph, class_of, is_stem, parts
from segmenter.documents.sentence import Morpheme
from segmenter.glossing.keys import Table, key_of
from segmenter.glossing.lessons import Analysis
from segmenter.glossing.lexicon import EDGE, Lexicon, Slot, key_of_class, key_of_morph
from segmenter.glossing.matching import NEW, How, Match, Matcher
from segmenter.glossing.translations import Language
from segmenter.jit import record

LONGEST_WORD, MOST_STEPS, MOST_SEEN = 60, 16, 10
_LONGEST_MORPHEME = 24
_NEW_LETTER = -2.5  # the log chance of each, in a stem that the user has cut and not glossed
_USUAL_ORDER = {
    Slot.EDGE: (Slot.PREFIX, Slot.STEM),
    Slot.PREFIX: (Slot.PREFIX, Slot.STEM),
    Slot.STEM: (Slot.STEM, Slot.SUFFIX, Slot.EDGE),
    Slot.SUFFIX: (Slot.SUFFIX, Slot.EDGE),
}
# Another order must have been seen in so many words, and in this share of all.
_ODD_WORDS, _ODD_SHARE = 2, 0.002
TAKEN, LEMMAS = 4, 3

# `kind` is the key of its class, `taken` those of classes that it takes, and `core` that of its
# gloss without its `tail`. `share` is its chance within its class.
MORPH = np.dtype(
    (
        np.record,
        [
            *((name, np.int64) for name in ("key", "gloss", "kind", "core", "tail", "slot")),
            *((name, bool) for name in ("is_stem", "is_new", "needs_meaning")),
            *((name, float) for name in ("count", "share", "followers", "in_class", "after_class")),
            ("taken", np.int64, TAKEN),
            ("lemmas", np.int64, LEMMAS),
            ("beginnings", np.int64, LEMMAS),
        ],
    )
)
MATCH = record(morph=np.int32, score=np.float32, how=np.int32)
EDGES = record(start=np.int32, end=np.int32, first_match=np.int32, last_match=np.int32)
STEP = record(morph=np.int32, start=np.int16, end=np.int16, how=np.int16, score=np.float32)
# No new stem may overlap the stretch from `barred` to `free_again`.
LATTICE = record(
    **dict.fromkeys(
        ("first_letter", "size", "first_edge", "last_edge", "barred", "free_again"), int
    )
)
WORD = record(
    **dict.fromkeys(
        ("key", "first_lattice", "last_lattice", "first_seen", "last_seen", "tokens"), int
    )
)
SEEN = record(**dict.fromkeys(("first_step", "last_step", "first_place", "last_place"), int))


class Query(NamedTuple):
    """A word's letters, and any morphemes that the user has cut it into."""

    letters: str
    given: tuple[Morpheme, ...] = ()
    is_parsed: bool = True


class Grammar(NamedTuple):
    """Attributes
    ----------
    morphs
        Those that the lattices have. The first is the word's edge, and then come `new_count` that
        have no form.
    may_follow : (slots, slots) bool
    """

    morphs: Array
    new_count: int
    silent: Array
    may_follow: Array
    pairs: Table
    letter_pairs: Table
    company: Table


class Lattices(NamedTuple):
    """A word has one lattice, and one more for each infix that it may hold: in that, the infix
    stands beside its stem. The edges of a lattice are in the order of their starts. `seen` has the
    analyses that the words had, with their `steps` and their `places` in the text."""

    words: Array
    lattices: Array
    letters: Array
    edges: Array
    matches: Array
    seen: Array
    steps: Array
    places: Array


def _may_follow(lexicon: Lexicon) -> Array:
    allowed = np.zeros((len(Slot), len(Slot)), bool)
    allowed[Slot.ANY, :] = allowed[:, Slot.ANY] = True
    for before, slots in _USUAL_ORDER.items():
        allowed[before, list(slots)] = True
    least = max(_ODD_WORDS, _ODD_SHARE * len(lexicon.shapes))
    for (before, after), count in lexicon.slot_pairs.items():
        allowed[before, after] |= count >= least
    return allowed


def _padded(keys: Sequence[int], size: int) -> list[int]:
    return [*keys, *[0] * size][:size]


def _fits(analysis: Analysis, given: Sequence[Morpheme]) -> bool:
    if len(analysis) != len(given):
        return False
    pairs = zip(analysis, given, strict=True)
    return all(m.form == nfc(g.form) and nfc(g.gloss or m.gloss) == m.gloss for m, g in pairs)


class Builder:
    """Gathers the lattices of some words. `morphs` has what their numbers stand for, and `spelled`
    the letters of each lattice."""

    def __init__(self, matcher: Matcher, language: Language) -> None:
        self.matcher, self.lexicon, self.language = matcher, matcher.lexicon, language
        self._new, self._copying = matcher.new_morphs(), matcher.copying_glosses()
        self.morphs = {morph: number for number, morph in enumerate([EDGE, *self._new])}
        self.spelled: list[str] = []
        self._groups: dict[str, tuple[int, int] | None] = {}
        self._rows: dict[str, list[tuple[float, ...]]] = {name: [] for name in Lattices._fields}
        self._places: list[int] = []
        self._letter_count = 0

    def _number(self, morph: Morph) -> int:
        return self.morphs.setdefault(morph, len(self.morphs))

    def _group(self, matches: Sequence[Match]) -> tuple[int, int]:
        """Their range among all matches."""
        rows = self._rows["matches"]
        rows += [(self._number(morph), score, how) for morph, score, how in matches]
        return len(rows) - len(matches), len(rows)

    def _edges(self, letters: str) -> list[tuple[int, ...]]:
        groups, edges = self._groups, list[tuple[int, ...]]()
        for start in range(len(letters)):
            for end in range(start + 1, min(start + _LONGEST_MORPHEME, len(letters)) + 1):
                stretch = letters[start:end]
                if stretch not in groups:
                    matches = self.matcher.matches(stretch)
                    groups[stretch] = self._group(matches) if matches else None
                if group := groups[stretch]:
                    edges.append((start, end, *group))
        for gloss, is_first in self._copying:
            for start, end, match in self.matcher.copies(letters, gloss, is_first):
                edges.append((start, end, *self._group([match])))
        return edges

    def _add_lattice(
        self, letters: str, edges: Sequence[tuple[int, ...]], barred: tuple[int, int] = (0, 0)
    ) -> None:
        first_edge = len(self._rows["edges"])
        self._rows["edges"] += sorted(edges)
        span = first_edge, len(self._rows["edges"])
        self._rows["lattices"].append((self._letter_count, len(letters), *span, *barred))
        self._letter_count += len(letters)
        self.spelled.append(letters)

    def _without_infixes(self, letters: str) -> Iterator[tuple[str, int, Match]]:
        """The word with an infix moved out of its stem, and where that then starts."""
        for morph, places in self.lexicon.infixes.items():
            infix = morph.form.lower()
            for found in range(1, len(letters) - len(infix)):
                if not letters.startswith(infix, found):
                    continue
                rest = letters[:found] + letters[found + len(infix) :]
                for start in sorted(found - place for place in places):
                    if 0 <= start <= len(rest):
                        yield rest[:start] + infix + rest[start:], start, Match(morph, 0, How.SEEN)

    def _add_free(self, letters: str) -> None:
        if len(letters) > LONGEST_WORD:
            self._add_given((Morpheme(letters),))
            return
        self._add_lattice(letters, self._edges(letters))
        for moved, start, match in self._without_infixes(letters):
            end = start + len(match.morph.form.lower())
            edges = [each for each in self._edges(moved) if each[1] <= start or end <= each[0]]
            self._add_lattice(moved, [*edges, (start, end, *self._group([match]))], (start, end))

    def _matches_of_given(self, morpheme: Morpheme) -> list[Match]:
        form = nfc(morpheme.form)
        if morpheme.gloss:
            return [Match(Morph(form, nfc(morpheme.gloss)), 0, How.SEEN)]
        known = [Match(morph, 0, How.SEEN) for morph in self.lexicon.by_form.get(form, ())]
        matches = self.matcher.with_other_tails(known) or self.matcher.matches(form.lower())
        if len(form) > 2 or not matches:
            matches += [Match(each, _NEW_LETTER * len(form), How.NEW) for each in self._new]
        return matches

    def _add_given(self, given: Sequence[Morpheme]) -> None:
        """A long form is cut short, since only its gloss is wanted."""
        most = LONGEST_WORD // len(given)
        forms = [nfc(each.form).lower()[:most] or "?" for each in given]
        spans = pairwise(accumulate(map(len, forms), initial=0))
        groups = (self._group(self._matches_of_given(each)) for each in given)
        edges = [(*span, *group) for span, group in zip(spans, groups, strict=True)]
        self._add_lattice("".join(forms), edges, (0, LONGEST_WORD))

    def _add_seen(self, letters: str, analysis: Analysis, places: list[int]) -> None:
        steps, start, size = self._rows["steps"], 0, len(self.spelled[-1])
        for morph, spelling in zip(
            analysis, self.lexicon.shapes[letters, analysis].spellings, strict=True
        ):
            end, score = (
                min(start + len(spelling), size),
                self.matcher.as_seen(morph, spelling).score,
            )
            steps.append((self._number(morph), start, end, How.SEEN, score))
            start = end
        self._places += places
        step_span = len(steps) - len(analysis), len(steps)
        self._rows["seen"].append((*step_span, len(self._places) - len(places), len(self._places)))

    def add(self, query: Query) -> None:
        letters, given, is_parsed = query
        first_lattice, first_seen = len(self._rows["lattices"]), len(self._rows["seen"])
        if not is_parsed:
            self._add_lattice("?", [], (0, LONGEST_WORD))
        elif given:
            self._add_given(given[:MOST_STEPS])
        else:
            self._add_free(letters or "?")
        seen = [
            (analysis, places)
            for analysis, places in self.lexicon.analyses.get(letters, {}).items()
            if len(analysis) <= MOST_STEPS and (not given or _fits(analysis, given))
        ]
        seen = sorted(seen, key=lambda pair: -len(pair[1]))[:MOST_SEEN]
        for analysis, places in seen:
            self._add_seen(letters, analysis, places)
        spans = first_lattice, len(self._rows["lattices"]), first_seen, len(self._rows["seen"])
        self._rows["words"].append((key_of(letters), *spans, sum(len(each) for _, each in seen)))

    def _facts(self, morph: Morph, novelty: float) -> tuple[object, ...]:
        """Its row of `MORPH`."""
        lexicon, kind = self.lexicon, key_of_class(morph)
        count, in_class = lexicon.counts.get(morph, 0), lexicon.class_counts.get(kind, 0)
        is_new, followers = not morph.form and morph != EDGE, lexicon.followers.get(morph, {})
        share = min((count or 0.5) / (in_class + 0.5), 1)
        if is_new:
            share = self.matcher.open_glosses.get(morph.gloss, novelty)
        elif class_of(morph).startswith(STEM):
            share *= 1 - novelty
        slots = lexicon.slots.get(morph, ())
        slot = next(iter(slots)) if len(slots) == 1 else Slot.ANY
        if morph == EDGE or is_new:
            slot = Slot.STEM if is_new else Slot.EDGE
        lemmas = self.language.lemmas_in(morph.gloss) if is_stem(morph) and not is_new else ()
        keys = key_of_morph(morph), key_of(morph.gloss), kind, *map(key_of, parts(morph.gloss))
        return (
            *(*keys, slot, is_stem(morph), is_new, is_new and parts(morph.gloss)[0] == NEW),
            *(count, share, len(followers), in_class, len(lexicon.class_followers.get(kind, ()))),
            _padded(list(dict.fromkeys(map(key_of_class, followers))) if lemmas else [], TAKEN),
            _padded([key_of(each) for each in lemmas], LEMMAS),
            _padded([self.language.beginning(each) for each in lemmas], LEMMAS),
        )

    def built(self) -> tuple[Grammar, Lattices]:
        lexicon, rows = self.lexicon, self._rows
        first, last = self._group(self.matcher.matches(""))
        matches = np.array(rows["matches"], MATCH)
        novelty = self.matcher.novelty
        morphs = np.array([self._facts(each, novelty) for each in self.morphs], MORPH)
        tables = lexicon.pairs.table, lexicon.letter_pairs.table, self.matcher.company.table
        grammar = Grammar(
            morphs, len(self._new), matches[first:last], _may_follow(lexicon), *tables
        )
        return grammar, Lattices(
            np.array(rows["words"], WORD),
            np.array(rows["lattices"], LATTICE),
            code_points("".join(self.spelled)).astype(np.int64),
            np.array(rows["edges"], EDGES),
            matches,
            np.array(rows["seen"], SEEN),
            np.array(rows["steps"], STEP),
            np.array(self._places, np.int64),
        )

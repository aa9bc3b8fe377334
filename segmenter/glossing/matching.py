"""Which morphemes some letters may be: those seen so, and those that could be spelled so."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import permutations
from typing import NamedTuple

from segmenter.documents.labels import Morph, is_stem, parts
from segmenter.glossing.analogies import Analogies
from segmenter.glossing.keys import ALONE, PairCounts
from segmenter.glossing.lexicon import Lexicon, key_of_class
from segmenter.glossing.spelling import Alternations, SoundChanges
from segmenter.glossing.translations import Language

# The gloss of a new stem, until a word of the translation takes its place.
NEW = "new"
_MOST_MATCHES, _MOST_TAILS, _MOST_OPEN = 12, 4, 2
_SHORTEST_NEAR, _LONGEST_NEAR = 4, 12
# Log chances.
_OTHER_TAIL, _ONE_LETTER_OFF, _COPY = -0.5, -5.0, -1.0


class How(IntEnum):
    """Why a morpheme fits some letters."""

    SEEN = 0
    AS_WRITTEN = 1  # its form, which no word has shown
    CHANGED = 2  # by a change that other morphemes undergo
    NEAR = 3  # one letter is off
    ANALOGY = 4
    COPY = 5  # a reduplicant
    NEW = 6


class Match(NamedTuple):
    morph: Morph
    score: float
    how: How


def _less_one_letter(letters: str) -> list[str]:
    return [letters[:k] + letters[k + 1 :] for k in range(len(letters))]


class Matcher:
    """It generalises from a lexicon as that is now, and sees what is entered later.

    Attributes
    ----------
    tails
        The labels that stems' glosses most often end in, as in `boat.[NOM]`, and none.
    novelty
        The chance that a stem is new.
    open_glosses
        Those that many rare forms share, such as a label for names, with the share of such forms.
    company
        For two classes, how often the stems that the first follows take the second too.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.stems = lexicon, list(filter(is_stem, lexicon.spellings))
        tails = Counter(parts(stem.gloss)[1] for stem in self.stems)
        least = max(2, len(self.stems) / 40)
        self.tails = [
            "",
            *(t for t, count in tails.most_common(_MOST_TAILS) if t and count > least),
        ]
        counts = [lexicon.counts[stem] for stem in self.stems]
        self.novelty = min((sum(count < 1.5 for count in counts) + 1) / (sum(counts) + 2), 0.9)
        self.open_glosses = self._open_glosses()
        self.company = self._company()
        self._affix_tails = defaultdict[str, dict[str, None]](dict)
        for morph in lexicon.spellings:
            core, tail = parts(morph.gloss)
            if "[" in tail and not is_stem(morph):
                self._affix_tails[core] |= {"": None, tail: None}
        self._by_lemma: dict[str, Morph] | None = None
        self._analogies = Analogies(lexicon.spellings)
        self._changed = self._changed_spellings()
        self._ends: set[str] = set()
        self._near = defaultdict[str, list[Morph]](list)
        for stem in self.stems:
            for spelling in lexicon.spellings[stem]:
                if _SHORTEST_NEAR <= len(spelling) <= _LONGEST_NEAR:
                    self._ends |= {spelling[:3], spelling[-3:]}
                    for letters in spelling, *_less_one_letter(spelling):
                        self._near[letters].append(stem)

    def _open_glosses(self) -> dict[str, float]:
        counts, rare = self.lexicon.counts, Counter[str]()
        totals = defaultdict[str, float](float)
        for morph in self.lexicon.spellings:
            totals[morph.gloss] += counts[morph]
            if counts[morph] < 2 and len(morph.form) > 3:
                rare[morph.gloss] += 1
        shares = {gloss: count / (totals[gloss] + 2) for gloss, count in rare.most_common(10)}
        found = [gloss for gloss, share in shares.items() if rare[gloss] >= 3 and share > 0.15]
        return {
            gloss: shares[gloss] for gloss in found[:_MOST_OPEN] if not is_stem(Morph("", gloss))
        }

    def _company(self) -> PairCounts:
        counts = defaultdict[tuple[int, int], float](float)
        for stem in self.stems:
            classes = dict.fromkeys(map(key_of_class, self.lexicon.followers.get(stem, ())))
            for pair in permutations(classes, 2):
                counts[pair] += 1 / (len(classes) - 1)
        company = PairCounts()
        for (first, second), count in counts.items():
            company.add_all([first], [second, ALONE], count)
        return company

    def _changed_spellings(self) -> dict[str, dict[Morph, float]]:
        """Those that the changes of other morphemes would give, with their log chances."""
        variants = {
            morph: sorted(counts, key=counts.__getitem__, reverse=True)
            for morph, counts in self.lexicon.spellings.items()
        }
        by_gloss = defaultdict[Morph, dict[str, None]](dict)
        for morph, spellings in variants.items():
            by_gloss[Morph("", parts(morph.gloss)[0])].update(dict.fromkeys(spellings))
        groups = {key: [each for each in group if len(each) > 1] for key, group in by_gloss.items()}
        changes = SoundChanges(list(filter(None, groups.values())))
        alternations = Alternations([each for key, each in groups.items() if not is_stem(key)])
        found = defaultdict[str, dict[Morph, float]](dict)
        for morph, spellings in variants.items():
            known = by_gloss[Morph("", parts(morph.gloss)[0])]
            for spelling in (each for each in spellings[:3] if len(each) > 1):
                others = [
                    *changes.of(spelling),
                    *(() if is_stem(morph) else alternations.of(spelling)),
                ]
                for letters, score in others:
                    if letters not in known:
                        found[letters][morph] = max(score, found[letters].get(morph, -math.inf))
        return found

    def as_seen(self, morph: Morph, letters: str) -> Match:
        """For letters that are among its spellings."""
        count = self.lexicon.spellings[morph][letters]
        score = math.log((count + 0.3) / (self.lexicon.counts[morph] + 0.6))
        return Match(morph, score, How.SEEN if count else How.AS_WRITTEN)

    def _near_stems(self, letters: str) -> list[Morph]:
        """One letter more, less or other leaves a stem's first or last three letters as they are,
        if it is long; that is quick to test."""
        if not _SHORTEST_NEAR <= len(letters) <= _LONGEST_NEAR:
            return []
        if len(letters) > 6 and letters[:3] not in self._ends and letters[-3:] not in self._ends:
            return []
        found = filter(None, map(self._near.get, [letters, *_less_one_letter(letters)]))
        return [stem for stems in found for stem in stems]

    def matches(self, letters: str) -> list[Match]:
        """Infixes are not among them, since they stand only inside a stem."""
        counts = self.lexicon.counts
        found = {m: self.as_seen(m, letters) for m in self.lexicon.by_letters.get(letters, ())}
        if letters in self._changed:
            for morph, score in self._changed[letters].items():
                found.setdefault(
                    morph, Match(morph, score - math.log1p(counts[morph]) / 2, How.CHANGED)
                )
        for morph, score in self._analogies.of(letters):
            found.setdefault(morph, Match(morph, score, How.ANALOGY))
        for morph in self._near_stems(letters):
            score = _ONE_LETTER_OFF - math.log1p(counts[morph]) / 2
            found.setdefault(morph, Match(morph, score, How.NEAR))
        if not found:
            return []
        ranked = [match for morph, match in found.items() if morph not in self.lexicon.infixes]
        ranked.sort(key=lambda each: -each.score - math.log(counts.get(each.morph) or 1))
        return self.with_other_tails(ranked[:_MOST_MATCHES])

    def with_other_tails(self, matches: Sequence[Match]) -> list[Match]:
        """`boat` may be `boat.[NOM]` where nothing follows it, and the reverse."""
        if len(self.tails) == 1 and not self._affix_tails:
            return list(matches)
        found = {each.morph: each for each in matches}
        for morph, score, how in matches:
            core, tail = parts(morph.gloss)
            tails = self.tails if is_stem(morph) else self._affix_tails.get(core, ())
            if tail in tails:
                for other in (Morph(morph.form, core + each) for each in tails):
                    found.setdefault(other, Match(other, score + _OTHER_TAIL, how))
        return list(found.values())

    def stem_meaning(self, lemma: str, language: Language) -> Morph | None:
        """The commonest stem whose gloss has that lemma."""
        if self._by_lemma is None:
            ranked = sorted(self.stems, key=self.lexicon.counts.__getitem__)
            self._by_lemma = {
                each: stem for stem in ranked for each in language.lemmas_in(stem.gloss)
            }
        return self._by_lemma.get(lemma)

    def new_morphs(self) -> list[Morph]:
        """What a stretch that is in no lexicon may be. They have no form."""
        glosses = [*(NEW + tail for tail in self.tails), *self.open_glosses]
        return [Morph("", gloss) for gloss in glosses]

    def copying_glosses(self) -> list[tuple[str, bool]]:
        """Those of reduplicants, each with whether it stands before what it copies. An affix that
        only happens to be like its neighbour has few forms that are."""
        forms = Counter(morph.gloss for morph in self.lexicon.spellings)
        found = self.lexicon.copies.items()
        return [key for key, copies in found if len(copies) >= max(2, forms[key[0]] / 2)]

    def copies(self, letters: str, gloss: str, is_first: bool) -> Iterator[tuple[int, int, Match]]:
        """Each stretch of a word that may be such a reduplicant."""
        sizes = Counter(map(len, self.lexicon.copies[gloss, is_first]))
        for size in range(1, len(letters) // 2 + 1):
            score = _COPY + math.log((sizes[size] + 0.3) / (sizes.total() + 1))
            for start in range(len(letters) - 2 * size + 1):
                copy = letters[start : start + size]
                if letters.startswith(copy, start + size) and (size > 1 or sizes[size]):
                    first = start if is_first else start + size
                    yield first, first + size, Match(Morph(copy, gloss), score, How.COPY)

"""What the glossed words say of morphemes: their spellings, their order and their marks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from segmenter.documents.labels import STEM, Morph, class_of, is_stem, parts
from segmenter.documents.sentence import Morpheme
from segmenter.glossing.analogies import Analogies
from segmenter.glossing.spelling import Letters, SoundChanges, letters_of, spelled

Analysis = tuple[Morph, ...]
EDGE = Morph("", "\0edge")
_DISCOUNT = 0.75
_TAILS, _MOST_MATCHES, _MOST_ONWARD = 4, 12, 6


def _weight(tokens: int) -> float:
    """Nearer to counting types than tokens, since new words are like rare ones."""
    return 1 + math.log(tokens) if tokens else 0.0


class Lexicon:
    """Attributes
    ----------
    analyses
        For each word's letters, where in the text it had each analysis.
    spellings
        For each morpheme, how often it was spelled in each way.
    """

    def __init__(self) -> None:
        self.analyses = defaultdict[str, dict[Analysis, list[int]]](dict)
        self.spellings = defaultdict[Morph, dict[str, float]](dict)
        self.counts, self.class_counts = (
            defaultdict[Morph, float](float),
            defaultdict[str, float](float),
        )
        self.following = defaultdict[Morph, dict[Morph, float]](dict)
        self.class_following = defaultdict[str, dict[str, float]](dict)
        self.by_letters, self.by_form = (
            defaultdict[str, list[Morph]](list),
            defaultdict[str, list[Morph]](list),
        )
        self._scores: dict[tuple[Morph, Morph], float] = {}
        self._onward: dict[tuple[Morph, str], list[tuple[float, Morph]]] = {}
        self._matches: dict[str, list[tuple[Morph, float]]] = {}

    def add(self, letters: str, analysis: Analysis, places: list[int]) -> None:
        own = self.analyses[letters].setdefault(analysis, [])
        weight = _weight(len(own) + len(places)) - _weight(len(own))
        own[:] = sorted(own + places)
        for morph, spelling in zip(
            analysis, spelled(letters, tuple(m.form for m in analysis)), strict=True
        ):
            self.enter(morph, spelling, weight)
        self.counts[EDGE] += weight
        self.class_counts[EDGE.gloss] += weight
        for before, after in pairwise((EDGE, *analysis, EDGE)):
            pairs, classes = self.following[before], self.class_following[class_of(before)]
            pairs[after] = pairs.get(after, 0) + weight
            classes[class_of(after)] = classes.get(class_of(after), 0) + weight

    def enter(self, morph: Morph, spelling: str, weight: float) -> None:
        """Also for a dictionary's entry, which says nothing of order."""
        for cache in self._scores, self._onward, self._matches:
            cache.clear()
        spellings = self.spellings[morph]
        if not spellings:
            self.by_form[morph.form].append(morph)
        for each in dict.fromkeys((spelling, letters_of(morph.form))):
            if each not in spellings:
                spellings[each] = 0.0
                self.by_letters[each].append(morph)
        spellings[spelling] += weight
        self.counts[morph] += weight
        self.class_counts[class_of(morph)] += weight

    @cached_property
    def stems(self) -> list[Morph]:
        return list(filter(is_stem, self.spellings))

    @cached_property
    def letters(self) -> Letters:
        return Letters(
            spelling for stem in self.stems for spelling, n in self.spellings[stem].items() if n
        )

    @cached_property
    def analogies(self) -> Analogies:
        return Analogies(self.spellings)

    @cached_property
    def novelty(self) -> float:
        """The chance that a stem is new."""
        counts = [self.counts[stem] for stem in self.stems]
        return min((sum(count < 1.5 for count in counts) + 1) / (sum(counts) + 2), 0.99)

    @cached_property
    def tails(self) -> list[str]:
        """The commonest that stems have, and none."""
        counts = Counter(parts(stem.gloss)[1] for stem in self.stems)
        return [
            "",
            *(t for t, n in counts.most_common(_TAILS) if t and n > max(2, len(self.stems) / 40)),
        ]

    @cached_property
    def _changed(self) -> dict[str, dict[Morph, float]]:
        """Spellings that the sound changes of other morphemes would give."""
        variants = {
            m: sorted(own, key=lambda s: -own[s])
            for m, own in self.spellings.items()
            if len(m.form) > 1
        }
        changes, found = (
            SoundChanges([own for own in variants.values() if len(own[0]) > 1]),
            defaultdict[str, dict[Morph, float]](dict),
        )
        for morph, own in variants.items():
            for letters, log_chance in (change for each in own[:3] for change in changes.of(each)):
                if letters not in own:
                    found[letters][morph] = max(log_chance, found[letters].get(morph, -math.inf))
        return found

    def matches(self, letters: str) -> list[tuple[Morph, float]]:
        """The morphemes that may be spelled so, each with the log chance that it is."""
        if (known := self._matches.get(letters)) is not None:
            return known
        found = {
            m: chance - math.log1p(self.counts[m]) / 2
            for m, chance in self._changed.get(letters, {}).items()
        }
        for morph in self.by_letters.get(letters, ()):
            found[morph] = math.log(
                (self.spellings[morph][letters] + 0.3) / (self.counts[morph] + 0.6)
            )
        for morph, score in self.analogies.of(letters) if len(letters) > 2 else ():
            found.setdefault(morph, score)
        likeliest = sorted(
            found.items(), key=lambda item: -item[1] - math.log(self.counts.get(item[0], 1))
        )
        return self._matches.setdefault(letters, self.with_other_tails(likeliest[:_MOST_MATCHES]))

    def onward(self, before: Morph, letters: str) -> list[tuple[float, Morph]]:
        """The best of the `matches` after a morpheme, with their whole scores."""
        if (known := self._onward.get((before, letters))) is None:
            scored = [
                (own + self.score(before, morph), morph) for morph, own in self.matches(letters)
            ]
            known = self._onward[before, letters] = sorted(scored, reverse=True)[:_MOST_ONWARD]
        return known

    def with_other_tails(self, matches: Iterable[tuple[Morph, float]]) -> list[tuple[Morph, float]]:
        """`boat` may be `boat.[NOM]` where nothing follows it, and the reverse."""
        found = dict(matches)
        for morph, log_chance in list(found.items()) * (len(self.tails) > 1):
            core, tail = parts(morph.gloss)
            for other in self.tails if tail in self.tails and is_stem(morph) else ():
                found.setdefault(Morph(morph.form, core + other), log_chance - 0.5)
        return list(found.items())

    def class_score(self, before: Morph, kind: str) -> float:
        """The chance of a class after a morpheme's own."""
        own, total = (
            self.class_following.get(class_of(before), {}),
            self.class_counts.get(class_of(before), 0),
        )
        alone = (self.class_counts.get(kind, 0) + 0.5) / (4 * self.counts.get(EDGE, 0) + 5)
        spare = 0.3 * len(own) + 0.5
        return (own.get(kind, 0) + spare * alone) / (total + spare)

    def score(self, before: Morph, after: Morph) -> float:
        """A bigram of morphemes that backs off to one of classes. A new stem has no form."""
        if (known := self._scores.get((before, after))) is None:
            kind, own = class_of(after), self.following.get(before, {})
            share = (self.counts.get(after) or 0.5) / (self.class_counts.get(kind, 0) + 0.5)
            if kind.startswith(STEM):
                share = share * (1 - self.novelty) if after.form else self.novelty
            spare, total = (
                _DISCOUNT * len(own) + 1,
                sum(own.values()) if before != EDGE else self.counts[EDGE],
            )
            lower = spare * self.class_score(before, kind) * min(share, 1)
            known = math.log((max(own.get(after, 0) - _DISCOUNT, 0) + lower) / (total + 1))
            self._scores[before, after] = known
        return known

    @cached_property
    def _company(self) -> dict[str, Counter[str]]:
        """For each class, those that follow the stems which it follows."""
        found = defaultdict[str, Counter[str]](Counter)
        for stem in self.stems:
            kinds = list(dict.fromkeys(map(class_of, self.following.get(stem, ()))))
            for first in kinds:
                found[first].update(
                    {second: 1 / (len(kinds) - 1) for second in kinds if second != first}
                )
        return found

    def suits(self, stem: Morph, after: Morph) -> float:
        """How much likelier `after` is with stems that take what this one takes, as a log."""
        kind, usual = class_of(after), self.class_score(stem, class_of(after))
        shares = [
            1.0
            if own == kind
            else (self._company[own][kind] + 2 * usual) / (self._company[own].total() + 2)
            for own in dict.fromkeys(map(class_of, self.following.get(stem, ())))
        ]
        return math.log((sum(shares) + usual / 2) / (len(shares) + 0.5) / usual)


class Conventions:
    """How the user marks each morpheme's boundaries, and its part of speech."""

    def __init__(self) -> None:
        self._seen = defaultdict[tuple[str, object], Counter[str]](Counter)

    def add(self, morphemes: tuple[Morpheme, ...]) -> None:
        for index, each in enumerate(morphemes):
            morph = Morph(each.form, each.gloss or "")
            values = {"category": each.category}
            values |= {"lead": each.lead} if index or each.lead else {}
            values |= {"trail": each.trail} if index < len(morphemes) - 1 or each.trail else {}
            following = morphemes[index + 1].gloss if index < len(morphemes) - 1 else None
            for part, value in values.items():
                for key in (
                    (morph, (class_of(morph), following), class_of(morph))
                    if value is not None
                    else ()
                ):
                    self._seen[part, key][str(value)] += 1

    def usual(self, part: str, morph: Morph, following: str | None) -> str:
        keys = morph, (class_of(morph), following), class_of(morph)
        counts = next((self._seen[part, key] for key in keys if (part, key) in self._seen), None)
        return counts.most_common(1)[0][0] if counts else ""

"""One cut and one meaning for each new stem, over all the sentences that are glossed together.

The chooser sees one sentence at a time. This is inference too, and checks nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from segmenter.glossing.candidates import Candidate

# What a parse's chance with another meaning counts, in choosing the affixes beside a stem.
_OTHER_MEANINGS = 0.2


class Offer(NamedTuple):
    """A candidate with a new stem that needs a meaning."""

    candidate: Candidate
    stem: str
    chance: float


class Novel(NamedTuple):
    """A token whose likeliest candidate has such a stem. `word` is the number of its letters."""

    sentence: int
    word: int
    offers: Sequence[Offer]


def _cuts(tokens: Sequence[Novel]) -> dict[int, str]:
    """For each word, the stem that its own tokens and those of other words speak for most."""
    by_word = defaultdict[int, dict[str, float]](lambda: defaultdict(float))
    for token in tokens:
        for offer in token.offers:
            by_word[token.word][offer.stem] += offer.chance
    in_words = defaultdict[str, float](float)
    for stems in by_word.values():
        total = sum(stems.values())
        for stem in stems:
            stems[stem] /= total
            in_words[stem] += stems[stem]

    def merit(stems: dict[str, float], stem: str) -> float:
        return stems[stem] * (1 + min(in_words[stem] - stems[stem], 1))

    return {word: max(stems, key=lambda s: merit(stems, s)) for word, stems in by_word.items()}


def _meanings(tokens: Sequence[Novel], cuts: dict[int, str]) -> dict[str, tuple[str | None, float]]:
    """For each stem, its meaning and that one's share of its votes. The surest stems choose first,
    and no two stems of a sentence get the same."""
    votes = defaultdict[tuple[str, str | None], float](float)
    totals, sentences = defaultdict[str, float](float), defaultdict[str, set[int]](set)
    for token in tokens:
        stem = cuts[token.word]
        sentences[stem].add(token.sentence)
        for offer in token.offers:
            if offer.stem == stem:
                votes[stem, offer.candidate.meaning] += offer.chance
                totals[stem] += offer.chance
    found: dict[str, tuple[str | None, float]] = {}
    taken = defaultdict[str, set[int]](set)
    for (stem, meaning), count in sorted(votes.items(), key=lambda item: -item[1]):
        if stem in found or (meaning and taken[meaning.lower()] & sentences[stem]):
            continue
        found[stem] = meaning, count / totals[stem]
        if meaning:
            taken[meaning.lower()] |= sentences[stem]
    return found


def settled(tokens: Sequence[Novel]) -> list[tuple[Candidate, float] | None]:
    """For each token, its candidate and the chance of that; or None if it lacks its word's stem."""
    cuts = _cuts(tokens)
    meanings, found = _meanings(tokens, cuts), list[tuple[Candidate, float] | None]()
    for token in tokens:
        stem, by_parse = cuts[token.word], defaultdict[int, float](float)
        meaning, share = meanings.get(stem, (None, 0.0))
        for offer in token.offers:
            if offer.stem == stem:
                weight = 1.0 if offer.candidate.meaning == meaning else _OTHER_MEANINGS
                by_parse[offer.candidate.parse] += weight * offer.chance
        if not by_parse:
            found.append(None)
            continue
        candidate = Candidate(max(by_parse, key=by_parse.__getitem__), meaning)
        chance = sum(
            each.chance for each in token.offers if each.candidate.parse == candidate.parse
        )
        found.append((candidate, chance * share))
    return found

"""What segmenting, glossing and tagging have in common, and how they follow one another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol, Self

from segmenter.corpus.lines import checked
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError


class Proposal(NamedTuple):
    """A sentence as a component has filled it, with the chance that each token is right."""

    sentence: Sentence
    probabilities: list[float]

    @property
    def expected_errors(self) -> float:
        return sum(1 - each for each in self.probabilities)


class Component(Protocol):
    """Fills some `levels` of sentences, and leaves alone what a person has written."""

    @property
    def levels(self) -> list[str]: ...

    @property
    def is_trained(self) -> bool: ...

    def learn(self, sentences: Iterable[Sentence]) -> Self:
        """From what is checked in them."""

    @property
    def proposals(self) -> list[Proposal]:
        """For the sentences that it learnt from."""

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        """Those of them that would teach most: each one's index, and its expected errors."""

    def fill(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Other sentences."""


def as_sentences(given: Iterable[str | Sentence]) -> list[Sentence]:
    return list(map(Sentence.of, checked("sentences", given, "sentences")))


def most_doubtful(proposals: Sequence[Proposal], count: int) -> list[tuple[int, float]]:
    errors = [(row, each.expected_errors) for row, each in enumerate(proposals)]
    doubtful = [pair for pair in errors if pair[1] > 0]
    return sorted(doubtful, key=lambda pair: -pair[1])[:count]


class Analyser:
    """Components in a row, each of which works on what those before it have filled.

    >>> Analyser(Segmenter.universal(), Glosser()).learn(sentences).proposals  # doctest: +SKIP

    One that is trained already, such as a loaded model, is applied and does not learn.
    """

    def __init__(self, *components: Component) -> None:
        if not components or not all(_is_component(each) for each in components):
            raise InputError("an Analyser takes components, such as Segmenter(), Glosser()")
        self.components = components
        self._learners = [each for each in components if not each.is_trained]
        self._proposals: list[Proposal] | None = None

    @property
    def levels(self) -> list[str]:
        return list(dict.fromkeys(level for each in self.components for level in each.levels))

    @property
    def is_trained(self) -> bool:
        return all(each.is_trained for each in self.components)

    def learn(self, sentences: Iterable[str | Sentence]) -> Self:
        proposals = [Proposal(each, []) for each in as_sentences(sentences)]
        for component in self.components:
            given = [each.sentence for each in proposals]
            if any(component is each for each in self._learners):
                later = component.learn(given).proposals
            else:
                later = [Proposal(each, []) for each in component.fill(given)]
            proposals = list(map(_after, proposals, later))
        self._proposals = proposals
        return self

    @property
    def proposals(self) -> list[Proposal]:
        """A token's probability is the product of those that the learning components gave it."""
        if self._proposals is None:
            raise InputError("there are no proposals before learn() is called")
        return self._proposals

    @property
    def sentences(self) -> list[Sentence]:
        return [replace(each.sentence) for each in self.proposals]

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        """The components' choices in turn."""
        rankings = [each.to_correct(count) for each in self._learners]
        ranked = sorted((k, row) for own in rankings for k, (row, _) in enumerate(own))
        rows = list(dict.fromkeys(row for _, row in ranked))[:count]
        return [(row, self.proposals[row].expected_errors) for row in rows]

    def fill(self, sentences: Iterable[str | Sentence]) -> list[Sentence]:
        filled = as_sentences(sentences)
        for component in self.components:
            filled = component.fill(filled)
        return filled


def _is_component(given: object) -> bool:
    """Its class is asked, since a property of an untrained model may raise."""
    return all(hasattr(type(given), name) for name in ("learn", "fill", "is_trained"))


def _after(earlier: Proposal, later: Proposal) -> Proposal:
    count = len(later.sentence.all_tokens)
    chances = [each.probabilities for each in (earlier, later) if len(each.probabilities) == count]
    products = [1.0] * count
    for own in chances:
        products = [a * b for a, b in zip(products, own, strict=True)]
    return Proposal(later.sentence, products)

"""Going on from a checkpoint of version 1, whose labels belong to the units of that release."""

from collections.abc import Iterable
from dataclasses import asdict

from segmenter.arrays import Array
from segmenter.corpus.rules import TextRules
from segmenter.corpus.scripts import Trait
from segmenter.mcmc.checkpoint import edition_of
from segmenter.storage import PathLike


class _Version1Rules(TextRules):
    """Combining marks and invisible characters were letters like any other."""

    def is_unit(self, piece: str) -> bool:
        return True

    def _attach_marks(self, known: Array, traits: Array) -> None:
        pass

    def _punctuation_traits(self) -> tuple[int, int]:
        return Trait.PUNCTUATION | Trait.TSHEG, 0

    def _whole_words(self, text: str) -> Iterable[tuple[int, int]]:
        return ()


def as_it_began(checkpoint: PathLike, rules: TextRules, repeats: str) -> tuple[TextRules, str]:
    """The rules and the usual `repeats` of the run that is saved at `checkpoint`."""
    if edition_of(checkpoint) == 1:
        return _Version1Rules(**asdict(rules)), "keep"
    return rules, repeats

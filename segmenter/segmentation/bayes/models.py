"""The models of how words follow one another."""

from dataclasses import dataclass

from segmenter.errors import (
    InputError,
    check_flag,
    check_positive,
    check_probability,
    is_number,
)
from segmenter.mcmc.options import Option


@dataclass(frozen=True)
class DirichletProcess(Option):
    """Independent words from DP(G0, s); after each, the sentence ends with probability `gamma`.

    `beta` is the probability that a new word stops after each unit.
    """

    gamma: float = 0.2
    beta: float = 0.5
    s: float = 1.0

    def __post_init__(self) -> None:
        check_probability("model.gamma", self.gamma)
        check_probability("model.beta", self.beta)
        check_positive("model.s", self.s)


@dataclass(frozen=True)
class PitmanYorBigram(Option):
    """A Pitman-Yor process for each previous word, backing off to a shared one and then to G0.

    With `resample`, the discounts and strengths are only where their chains start. A discount
    of 0 stays 0, which gives Goldwater's hierarchical Dirichlet process.
    """

    beta: float = 0.5
    unigram_discount: float = 0.5
    unigram_strength: float = 100.0
    bigram_discount: float = 0.5
    bigram_strength: float = 10.0
    resample: bool = True

    def __post_init__(self) -> None:
        check_probability("model.beta", self.beta)
        check_flag("model.resample", self.resample)
        for level in ("unigram", "bigram"):
            check_positive(f"model.{level}_strength", getattr(self, f"{level}_strength"))
            discount = getattr(self, f"{level}_discount")
            if not (is_number(discount) and 0 <= discount < 1):
                raise InputError(
                    f"model.{level}_discount must be at least 0 and below 1, not {discount!r}"
                )


WordModel = DirichletProcess | PitmanYorBigram

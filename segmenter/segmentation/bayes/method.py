"""Segmenting by a Markov chain: start it, run it, decode it and freeze it."""

from dataclasses import dataclass

import numpy as np

from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.mcmc.estimates import Samples
from segmenter.mcmc.loop import Loop
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.options import Base
from segmenter.segmentation.bayes.chain import WordChain, WordModel
from segmenter.segmentation.bayes.frozen import freeze
from segmenter.segmentation.bayes.samplers import Sampler
from segmenter.segmentation.bayes.starts.inits import Init, StartContext
from segmenter.segmentation.methods import Method, Problem, Solution

MAX_LATTICE_CORPUS = 20_000_000


@dataclass(frozen=True)
class ChainMethod(Method):
    model: WordModel
    sampler: Sampler
    base: Base
    init: Init
    word_weight: float

    def __post_init__(self) -> None:
        self.sampler.check(self.model)

    @property
    def skips_repeats(self) -> bool:
        return self.init.searches

    def check_size(self, characters: int) -> None:
        self.sampler.check_size(characters)
        if (self.sampler.has_lattice or self.init.searches) and characters > MAX_LATTICE_CORPUS:
            raise InputError(
                f"sampler=blocked and init=em are limited to {MAX_LATTICE_CORPUS:,} characters: "
                "train on a part, then use mode=apply"
            )

    def sample(self, problem: Problem) -> Loop:
        corpus, notes = problem.corpus, problem.plan.notes
        measure = BaseMeasure(corpus, self.base, self.model.beta, problem.words, self.word_weight)

        def start(rng: np.random.Generator, resuming: bool) -> WordChain:
            context = StartContext(self.model, measure, self.sampler, problem.progress)
            bits = np.ones(len(corpus), bool) if resuming else self.init(context, rng)
            notes.setdefault("candidates", context.candidates)
            return self.sampler.chain(self.model, measure, corpus.constrain(bits), rng)

        def describe(samples: Samples) -> Record:
            assert isinstance(samples.chain, WordChain)
            return problem.score(samples.chain.labels, samples.chain.types)

        return problem.plan.run(start, describe)

    def solve(self, problem: Problem) -> Solution:
        loop = self.sample(problem)
        chain = loop.chain
        assert isinstance(chain, WordChain)
        chain.jump_to(problem.corpus.constrain(problem.plan.decode(loop.samples)), loop.rng)
        drawn = chain.hyperparameter_record() if self.model.resamples_given_words else {}
        return Solution(
            chain.labels,
            freeze(chain),
            loop.samples.marginals(),
            {"log_joint": chain.log_joint(), **drawn, **loop.summary()},
            loop.history,
            problem.plan.notes["candidates"],
        )

"""Finding words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from segmenter import storage
from segmenter.api.estimator import CHECKPOINT_SECONDS, Estimator, check_kind, like_input
from segmenter.api.scoring import RunScorer, spaced
from segmenter.arrays import Arrays
from segmenter.corpus.lines import Line, blocks, checked
from segmenter.corpus.text import Text, TextRules, check_separator
from segmenter.errors import InputError, check_probability
from segmenter.mcmc.chain import Record
from segmenter.mcmc.checkpoint import Checkpoint
from segmenter.mcmc.estimates import MinimumBayesRisk, Samples
from segmenter.mcmc.loop import Callback
from segmenter.segmentation import supervision
from segmenter.segmentation.bayes.bases.measure import BaseMeasure
from segmenter.segmentation.bayes.bases.options import Base, LearnedBase, UniformBase
from segmenter.segmentation.bayes.chain import WordChain
from segmenter.segmentation.bayes.frozen import FrozenModel, freeze
from segmenter.segmentation.bayes.models import DirichletProcess, PitmanYorBigram, WordModel
from segmenter.segmentation.bayes.samplers import BlockedSampler, PointwiseSampler, Sampler
from segmenter.segmentation.bayes.starts.em_init import EMInit
from segmenter.segmentation.bayes.starts.inits import Init, Progress, RandomInit, StartContext
from segmenter.segmentation.result import Segmentation
from segmenter.segmentation.supervision import Segmented
from segmenter.storage import Header, PathLike

MAX_BLOCKED_CORPUS = 20_000_000


@dataclass(kw_only=True)
class Segmenter(Estimator):
    """Learns words from text without spaces. docs/api.md describes every argument.

    >>> model = Segmenter(iterations=10).fit(["thedog", "thecat"])
    >>> model.result.lines, model.segment(["thebird"])  # doctest: +SKIP
    """

    model: WordModel = DirichletProcess()
    base: Base = UniformBase()
    init: Init = RandomInit()
    sampler: Sampler | None = None
    spaces: str = "fixed"
    digraphs: Sequence[str] = ()
    punctuation: bool = False
    separator: str | None = None
    word_weight: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        check_kind("model", self.model, WordModel, "DirichletProcess()")
        check_kind("base", self.base, Base, "UnigramBase()")
        check_kind("init", self.init, Init, "RandomInit()")
        check_kind("sampler", self._sampler, Sampler, "BlockedSampler()")
        self._sampler.check(self.model)
        check_probability("supervision.word_weight", self.word_weight)
        check_separator(self._separator)
        self._result: Segmentation | None = None
        self._frozen: FrozenModel | None = None

    @classmethod
    def best(cls, **changes: Any) -> "Segmenter":
        """The most accurate preset, `experiment=best`, with any arguments changed."""
        preset: dict[str, Any] = {
            "model": PitmanYorBigram(),
            "base": LearnedBase(),
            "init": EMInit(),
            "sampler": BlockedSampler(type_moves_every=5),
            "decode": MinimumBayesRisk(),
            "iterations": 30,
        }
        return cls(**preset | changes)

    @property
    def _sampler(self) -> Sampler:
        pointwise = isinstance(self.model, DirichletProcess)
        return self.sampler or (PointwiseSampler() if pointwise else BlockedSampler())

    @property
    def _rules(self) -> TextRules:
        return TextRules(self.spaces, self.digraphs, self.punctuation)

    @property
    def _separator(self) -> str:
        default = self._rules.separator
        return default if self.separator is None else self.separator

    @property
    def result(self) -> Segmentation:
        """The segmentation of the text that `fit` was given."""
        if self._result is None:
            raise InputError("only fit() gives a result; for a loaded model, call segment()")
        return self._result

    @property
    def _trained(self) -> FrozenModel:
        if self._frozen is None:
            raise InputError("there is no model before fit() is called")
        return self._frozen

    def fit(
        self,
        lines: Iterable[Line],
        *,
        gold: Iterable[Line] | None = None,
        supervised: Iterable[Segmented] | None = None,
        words: Iterable[Line] | None = None,
        callback: Callback | None = None,
        progress: Progress | None = None,
        checkpoint: PathLike | None = None,
        checkpoint_seconds: float = CHECKPOINT_SECONDS,
    ) -> "Segmenter":
        """Sample a segmentation of `lines`. `gold` is used for the scores and nothing else."""
        lines = list(checked("lines", lines))
        gold = None if gold is None else spaced("gold", gold)
        supervised = [] if supervised is None else list(checked("supervised", supervised))
        words = [] if words is None else list(checked("words", words))
        if self.spaces == "symbol" and (gold is not None or supervised):
            raise InputError(
                "gold and supervised sentences mark words by spaces, so spaces cannot be symbols"
            )
        text = self._parse(lines, supervised)
        corpus, free = supervision.supervise(text, supervised, self._rules)
        listed = supervision.word_list(words, self._rules, corpus.alphabet)
        corpus = replace(corpus, alphabet=listed.alphabet)
        measure = BaseMeasure(corpus, self.base, self.model.beta, listed, self.word_weight)
        score = RunScorer(text, free, measure, gold)
        saver = None
        if checkpoint is not None:
            fingerprint = corpus.fingerprint() + listed.fingerprint()
            saver = Checkpoint(checkpoint, checkpoint_seconds, fingerprint, self._settings())
        notes = saver.notes if saver else {}

        def start(rng: np.random.Generator, resuming: bool) -> WordChain:
            context = StartContext(
                self.model, measure, self._sampler, progress or (lambda *_: None)
            )
            bits = np.ones(len(corpus), bool) if resuming else self.init(context, rng)
            notes.setdefault("candidates", context.candidates)
            return self._sampler.chain(self.model, measure, corpus.constrain(bits), rng)

        def describe(samples: Samples) -> Record:
            assert isinstance(samples.chain, WordChain)
            return score(samples.chain.labels, samples.chain.types)

        loop = self._run(start, describe, callback, saver)
        chain = loop.chain
        assert isinstance(chain, WordChain)
        chain.jump_to(self.decode(loop.samples), loop.rng)
        metrics = {
            "log_joint": chain.log_joint(),
            **score(chain.labels, chain.types),
            **loop.summary(),
        }
        size = len(text.corpus)
        self._frozen = freeze(chain)
        self._result = Segmentation(
            metrics,
            loop.history,
            notes["candidates"],
            text,
            chain.labels[:size],
            loop.samples.marginals()[:size],
            self._separator,
        )
        return self

    def _parse(self, lines: list[Line], supervised: list[Segmented]) -> Text:
        heavy = isinstance(self._sampler, BlockedSampler) or isinstance(self.init, EMInit)
        if heavy and sum(map(len, lines)) > MAX_BLOCKED_CORPUS:
            raise InputError(
                f"sampler=blocked and init=em are limited to {MAX_BLOCKED_CORPUS:,} characters: "
                "train on a part, then use mode=apply"
            )
        if self.digraphs and supervised:
            lines = supervision.keep_words_apart(lines, supervised)
        text = Text.parse(lines, self._rules)
        if not len(text.corpus):
            raise InputError("there is no text to segment")
        return text

    @overload
    def segment(self, lines: Sequence[Line]) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def segment(self, lines: Iterable[Line]) -> Iterator[str]: ...
    def segment(self, lines: Iterable[Line]) -> Iterable[str]:
        """Segment new lines by Viterbi with the frozen model.

        A list gives a list. A file or generator gives an iterator, which needs bounded memory.
        """
        frozen, rules, separator = self._trained, self._rules, self._separator
        texts = (
            Text.parse(block, rules, frozen.alphabet) for block in blocks(checked("lines", lines))
        )
        return like_input(
            lines,
            (
                line
                for text in texts
                for line in text.render(frozen.segment(text.corpus), separator)
            ),
        )

    def save(self, path: PathLike) -> None:
        """Write the frozen model, for `segmenter.load`."""
        header, arrays = self._trained.contents()
        storage.write(
            path, "model", {"task": "segment", "settings": self._settings(), **header}, arrays
        )

    @classmethod
    def _from_contents(cls, header: Header, arrays: Arrays) -> "Segmenter":
        loaded = cls(**cls._arguments(header["settings"]))
        loaded._frozen = FrozenModel.from_contents(header, arrays)
        return loaded

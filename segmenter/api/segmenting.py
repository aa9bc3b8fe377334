"""Finding words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

from segmenter import storage
from segmenter.api.estimator import CHECKPOINT_SECONDS, Estimator, check_kind, like_input
from segmenter.api.scoring import RunScorer, spaced
from segmenter.arrays import Arrays
from segmenter.corpus.lines import Line, blocks, checked
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text, check_separator
from segmenter.errors import InputError, check_choice, check_probability
from segmenter.mcmc.checkpoint import edition_of
from segmenter.mcmc.estimates import MinimumBayesRisk
from segmenter.mcmc.loop import Callback
from segmenter.segmentation import supervision
from segmenter.segmentation.bayes.bases.options import Base, LearnedBase, UniformBase
from segmenter.segmentation.bayes.frozen import FrozenModel
from segmenter.segmentation.bayes.models import DirichletProcess, PitmanYorBigram
from segmenter.segmentation.bayes.samplers import BlockedSampler, Sampler
from segmenter.segmentation.bayes.starts.em_init import EMInit
from segmenter.segmentation.bayes.starts.inits import Init, RandomInit
from segmenter.segmentation.cues import chain
from segmenter.segmentation.cues.method import CueModel
from segmenter.segmentation.methods import (
    Method,
    Problem,
    Progress,
    SegmentationModel,
    TrainedModel,
    unobserved,
)
from segmenter.segmentation.repeats import solve_once
from segmenter.segmentation.result import Segmentation
from segmenter.segmentation.supervision import Segmented
from segmenter.storage import Header, PathLike

_IMPLIED = ("punctuation", "rules", "letters", "unspaced")


@dataclass(kw_only=True)
class Segmenter(Estimator):
    """Learns words from text without spaces. docs/api.md describes every argument.

    >>> model = Segmenter(iterations=10).fit(["thedog", "thecat"])
    >>> model.result.lines, model.segment(["thebird"])  # doctest: +SKIP
    """

    model: SegmentationModel = DirichletProcess()
    base: Base = UniformBase()
    init: Init = RandomInit()
    sampler: Sampler | None = None
    spaces: str = "fixed"
    digraphs: Sequence[str] = ()
    punctuation: bool = False
    rules: Sequence[str] = ()
    patterns: Sequence[str] = ()
    letters: Sequence[str] = ()
    repeats: str | None = None
    separator: str | None = None
    word_weight: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        check_kind("model", self.model, SegmentationModel, "DirichletProcess()")
        check_kind("base", self.base, Base, "UnigramBase()")
        check_kind("init", self.init, Init, "RandomInit()")
        check_kind("sampler", self.sampler, Sampler | None, "BlockedSampler()")
        check_probability("supervision.word_weight", self.word_weight)
        check_separator(self.output_separator)
        if self.repeats is not None:
            check_choice("data.repeats", self.repeats, ("keep", "skip"))
        self._method()
        self._implied = TextRules()
        self._result: Segmentation | None = None
        self._trained_model: TrainedModel | None = None

    @classmethod
    def universal(cls, **changes: Any) -> "Segmenter":
        """The most accurate preset, `experiment=universal`, with any arguments changed."""
        preset: dict[str, Any] = {
            "model": CueModel(),
            "base": chain.BASE,
            "sampler": chain.SAMPLER,
            "decode": MinimumBayesRisk(),
            "iterations": chain.ITERATIONS,
        }
        return cls(**preset | changes)

    @classmethod
    def best(cls, **changes: Any) -> "Segmenter":
        """`experiment=best`, which has seen no other text, with any arguments changed."""
        preset: dict[str, Any] = {
            "model": PitmanYorBigram(),
            "base": LearnedBase(),
            "init": EMInit(),
            "sampler": BlockedSampler(type_moves_every=5),
            "decode": MinimumBayesRisk(),
            "iterations": 30,
        }
        return cls(**preset | changes)

    def _method(self) -> Method:
        return self.model.method(
            base=self.base, init=self.init, sampler=self.sampler, word_weight=self.word_weight
        )

    @property
    def _own_rules(self) -> TextRules:
        return TextRules(
            self.spaces, self.digraphs, self.punctuation, self.rules, self.patterns, self.letters
        )

    @property
    def text_rules(self) -> TextRules:
        """The rules in force: those that were set, and those that `fit` found the text to need."""
        return self._own_rules.completed(self._implied)

    @property
    def output_separator(self) -> str:
        """What marks a boundary in the output: `separator`, or else its default."""
        default = self._own_rules.separator
        return default if self.separator is None else self.separator

    @property
    def result(self) -> Segmentation:
        """The segmentation of the text that `fit` was given."""
        if self._result is None:
            raise InputError("only fit() gives a result; for a loaded model, call segment()")
        return self._result

    @property
    def _trained(self) -> TrainedModel:
        if self._trained_model is None:
            raise InputError("there is no model before fit() is called")
        return self._trained_model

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
        """Find the words of `lines`. `gold` is used for the scores and nothing else."""
        lines = list(checked("lines", lines))
        gold = None if gold is None else spaced("gold", gold)
        supervised = [] if supervised is None else list(checked("supervised", supervised))
        words = [] if words is None else list(checked("words", words))
        if self.spaces == "symbol" and (gold is not None or supervised):
            raise InputError(
                "gold and supervised sentences mark words by spaces, so spaces cannot be symbols"
            )
        method = self._method()
        method.check_size(sum(map(len, lines)))
        implied = method.implied_rules(
            [line if isinstance(line, str) else "".join(map(str, line)) for line in lines]
        )
        # A run that version 1 began goes on as it would have there.
        plain = checkpoint is not None and edition_of(checkpoint) == 1
        rules = replace(self._own_rules.completed(implied), plain=plain)
        text = self._parse(lines, supervised, rules)
        corpus, free = supervision.supervise(text, supervised, rules)
        listed = supervision.word_list(words, rules, corpus.alphabet)
        corpus = replace(corpus, alphabet=listed.alphabet)
        score = RunScorer(text, free, corpus, gold)
        plan = self._plan(
            callback,
            checkpoint,
            checkpoint_seconds,
            lambda: corpus.fingerprint() + listed.fingerprint(),
        )
        problem = Problem(corpus, listed, plan, score, progress or unobserved, rules)
        once = (
            method.skips_repeats and not plain if self.repeats is None else self.repeats == "skip"
        )
        found = solve_once(method, problem) if once else method.solve(problem)
        probabilities = (
            found.labels.astype(float) if found.probabilities is None else found.probabilities
        )
        size = len(text.corpus)
        self._trained_model, self._implied = found.model, implied
        self._result = Segmentation(
            score(found.labels) | found.metrics,
            found.history,
            found.candidates,
            text,
            found.labels[:size],
            probabilities[:size],
            self.output_separator,
        )
        return self

    def _parse(self, lines: list[Line], supervised: list[Segmented], rules: TextRules) -> Text:
        if self.digraphs and supervised:
            lines = supervision.keep_words_apart(lines, supervised)
        text = Text.parse(lines, rules)
        if not len(text.corpus):
            raise InputError("there is no text to segment")
        return text

    @overload
    def segment(self, lines: Sequence[Line], separator: str | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def segment(self, lines: Iterable[Line], separator: str | None = None) -> Iterator[str]: ...
    def segment(self, lines: Iterable[Line], separator: str | None = None) -> Iterable[str]:
        """Segment new lines with the trained model.

        A list gives a list. A file or generator gives an iterator, which needs bounded memory.
        """
        check_separator(separator)
        trained, rules, separator = (
            self._trained,
            self.text_rules,
            separator or self.output_separator,
        )
        texts = (
            Text.parse(block, rules, trained.alphabet) for block in blocks(checked("lines", lines))
        )
        return like_input(
            lines,
            (
                line
                for text in texts
                for line in text.render(trained.segment(text.corpus), separator)
            ),
        )

    def save(self, path: PathLike) -> None:
        """Write the trained model, for `segmenter.load`."""
        header, arrays = self._trained.contents()
        implied = {name: getattr(self._implied, name) for name in _IMPLIED}
        own = {"task": "segment", "kind": self._trained.kind, "settings": self._settings()}
        storage.write(path, "model", own | {"implied": implied} | header, arrays)

    @classmethod
    def _from_contents(cls, header: Header, arrays: Arrays) -> "Segmenter":
        loaded = cls(**cls._arguments(header["settings"]))
        loaded._trained_model = TrainedModel.kinds[
            header.get("kind", FrozenModel.kind)
        ].from_contents(header, arrays)
        loaded._implied = TextRules(**header.get("implied", {}))
        return loaded

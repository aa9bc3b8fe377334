"""Finding words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, overload

from segmenter import storage
from segmenter.api.drafts import Drafts
from segmenter.api.estimator import (
    CHECKPOINT_SECONDS,
    Estimator,
    check_kind,
    like_input,
    warn_of_unknown,
)
from segmenter.api.fitting import Fitting
from segmenter.api.knowledge import Knowledge, Words
from segmenter.api.notebook import ShownSegmentation, observers
from segmenter.api.scoring import spaced
from segmenter.api.trained import Trained
from segmenter.arrays import Array, Arrays
from segmenter.corpus.lines import Line, blocks, checked
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text, check_separator
from segmenter.errors import InputError, check_choice, check_flag, check_probability
from segmenter.mcmc.checkpoint import edition_of
from segmenter.mcmc.estimates import MinimumBayesRisk
from segmenter.mcmc.loop import Callback
from segmenter.segmentation.bayes.bases.options import Base, LearnedBase, UniformBase
from segmenter.segmentation.bayes.models import DirichletProcess, PitmanYorBigram
from segmenter.segmentation.bayes.samplers import BlockedSampler, Sampler
from segmenter.segmentation.bayes.starts.em_init import EMInit
from segmenter.segmentation.bayes.starts.inits import Init, RandomInit
from segmenter.segmentation.changes import Changes, changes
from segmenter.segmentation.cues import chain
from segmenter.segmentation.cues.method import CueModel
from segmenter.segmentation.methods import (
    Method,
    Progress,
    SegmentationModel,
)
from segmenter.segmentation.supervision import Segmented, phrases_in
from segmenter.segmentation.teaching.phrases import rephrased
from segmenter.storage import Header, PathLike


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
    whole_words: bool = False
    morphemes: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_kind("model", self.model, SegmentationModel, "DirichletProcess()")
        check_kind("base", self.base, Base, "UnigramBase()")
        check_kind("init", self.init, Init, "RandomInit()")
        check_kind("sampler", self.sampler, Sampler | None, "BlockedSampler()")
        check_probability("supervision.word_weight", self.word_weight)
        check_flag("supervision.whole_words", self.whole_words)
        check_flag("morphemes", self.morphemes)
        check_separator(self.output_separator)
        if self.repeats is not None:
            check_choice("data.repeats", self.repeats, ("keep", "skip"))
        self._method()
        self._result: ShownSegmentation | None = None
        self._fitting: Fitting | None = None
        self._state: Trained | None = None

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
        return self._own_rules.completed(self._state.implied if self._state else TextRules())

    @property
    def output_separator(self) -> str:
        """What marks a boundary in the output: `separator`, or else its default."""
        default = self._own_rules.separator
        return default if self.separator is None else self.separator

    @property
    def result(self) -> ShownSegmentation:
        """The segmentation of the text that `fit` was given."""
        if self._result is None:
            raise InputError("only fit() gives a result; for a loaded model, call segment()")
        return self._result

    @property
    def _trained(self) -> Trained:
        if self._state is None:
            raise InputError("there is no model before fit() is called")
        return self._state

    def fit(
        self,
        lines: Iterable[Line],
        *,
        gold: Iterable[Line] | None = None,
        supervised: Iterable[Segmented] | None = None,
        words: Words | None = None,
        phrases: Iterable[Line] = (),
        callback: Callback | None = None,
        progress: Progress | bool | None = None,
        checkpoint: PathLike | None = None,
        checkpoint_seconds: float = CHECKPOINT_SECONDS,
        draft: PathLike | None = None,
    ) -> "Segmenter":
        """Find the words of `lines`. `gold` is used for the scores and nothing else."""
        known = Knowledge.of(supervised, words, phrases)
        fitting = Fitting(
            self,
            list(checked("lines", lines)) or known.as_text(self.morphemes),
            None if gold is None else spaced("gold", gold),
            Drafts.load(draft),
            checkpoint is not None and edition_of(checkpoint) == 1,
        )
        with observers(progress, callback, self.iterations) as (on_progress, on_record):
            planner = partial(self._plan, on_record, checkpoint, checkpoint_seconds)
            self._result, self._state = fitting.learn(known, planner, on_progress)
        self._fitting = fitting
        if draft is not None and fitting.drafts.log_odds:
            fitting.drafts.save(draft)
        return self

    def correct(
        self, sentences: Iterable[Segmented] = (), words: Words = (), phrases: Iterable[Line] = ()
    ) -> Changes:
        """Learn from more corrected sentences, words or phrases, and bring `result` up to date."""
        before, planner = self.result, partial(self._plan, None, None, CHECKPOINT_SECONDS)
        assert self._fitting
        self._result, self._state = self._fitting.learn(
            Knowledge.of(sentences, words, phrases), planner
        )
        return changes(before.lines, self._result.lines, self.output_separator)

    def preview(self, phrases: Iterable[Line]) -> Changes:
        """What `correct` would change if it were given these phrases."""
        result = self.result
        parsed = phrases_in(
            spaced("phrases", phrases), self.text_rules, result._text.corpus.alphabet
        )
        after = rephrased(result._text, result._labels, result.corrected, parsed)
        return changes(result.separated(" "), result._text.render(after, " "), " ")

    def add_words(self, words: Words, whole: bool = False) -> "Segmenter":
        """Make `segment` favour these words or, if `whole`, cut them out wherever they stand."""
        known, model, rules = Knowledge.of(None, words), self._trained.words, self.text_rules
        if known.words and not whole:
            model = model.with_words(known.word_list(rules, model.alphabet, self.word_weight))
        self._state = self._trained.knowing(model, known.whole_words(rules, whole))
        return self

    @overload
    def segment(  # type: ignore[overload-overlap]
        self, lines: Sequence[Line], separator: str | None = None, *, morphemes: bool = False
    ) -> list[str]: ...
    @overload
    def segment(
        self, lines: Iterable[Line], separator: str | None = None, *, morphemes: bool = False
    ) -> Iterator[str]: ...
    def segment(
        self, lines: Iterable[Line], separator: str | None = None, *, morphemes: bool = False
    ) -> Iterable[str]:
        """Segment new lines with the trained model.

        A collection gives a list. A file or generator gives an iterator, in bounded memory.
        """
        check_separator(separator)
        trained, mark = self._trained, separator or self.output_separator

        def render(text: Text, words: Array) -> list[str]:
            if morphemes:
                return text.render_morphemes(
                    words, trained.morpheme_labels(text.corpus, words), mark
                )
            return text.render(words, mark)

        return self._apply(lines, render)

    def tokenize(self, lines: Iterable[Line]) -> Any:
        """As `segment`, but each line gives its tokens, with their `text`, `start` and `end`."""
        return self._apply(lines, lambda text, words: text.tokens(words, self.spaces == "symbol"))

    def _apply(self, lines: Iterable[Line], write: Callable[[Text, Array], list[Any]]) -> Any:
        trained, rules = self._trained, self.text_rules
        given, alphabet = checked("lines", lines), trained.words.alphabet

        def results() -> Iterator[Any]:
            for number, block in enumerate(blocks(given)):
                text = Text.parse(block, rules, alphabet)
                if number == 0:
                    warn_of_unknown("units", text.corpus.units >= len(alphabet), 0.2)
                yield from write(text, trained.word_labels(text.corpus))

        return like_input(lines, results())

    def save(self, path: PathLike) -> None:
        """Write the trained model, for `segmenter.load`."""
        header, arrays = self._trained.contents()
        own = {"task": "segment", "settings": self._settings()}
        storage.write(path, "model", own | header, arrays)

    @classmethod
    def _from_contents(cls, header: Header, arrays: Arrays) -> "Segmenter":
        loaded = cls(**cls._arguments(header["settings"]))
        loaded._state = Trained.from_contents(header, arrays)
        return loaded

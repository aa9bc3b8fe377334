"""Finding words."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, overload

from segmenter.api.components import Proposal, as_sentences
from segmenter.api.estimator import (
    CHECKPOINT_SECONDS,
    Estimator,
    check_kind,
    like_input,
    warn_of_unknown,
)
from segmenter.api.learning import Learning, as_knowledge
from segmenter.api.notebook import ShownSegmentation, observers
from segmenter.api.scoring import spaced, warn_of_spaces
from segmenter.api.tokenizers import SpacyTokenizer
from segmenter.arrays import Array, Arrays
from segmenter.corpus.lines import SHORT_LINE, Line, blocks, check_separator, checked
from segmenter.corpus.rules import TextRules
from segmenter.corpus.scripts import mixes_scripts
from segmenter.corpus.text import Text, Token
from segmenter.corpus.units import Known
from segmenter.documents.marks import Notation, Segmented
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError, check_choice, check_flag, check_integer, check_probability
from segmenter.learning import supervision
from segmenter.learning.items import Correction, Item, Phrase, WordEntries, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.near_misses import warn_of_near_misses
from segmenter.learning.phrases import rephrased
from segmenter.mcmc.estimates import MinimumBayesRisk
from segmenter.mcmc.loop import Callback
from segmenter.reuse import reused
from segmenter.segmentation.bayes.bases.options import Base, LearnedBase, UniformBase
from segmenter.segmentation.bayes.models import DirichletProcess, PitmanYorBigram
from segmenter.segmentation.bayes.samplers import BlockedSampler, Sampler
from segmenter.segmentation.bayes.starts.em_init import EMInit
from segmenter.segmentation.bayes.starts.inits import Init, RandomInit
from segmenter.segmentation.cues import chain
from segmenter.segmentation.cues.method import CueModel
from segmenter.segmentation.methods import Method, Progress, SegmentationModel, unobserved
from segmenter.stages import writing
from segmenter.stages.analysis import Analysis, Planner
from segmenter.stages.changes import Changes, changes
from segmenter.stages.drafts import Drafts
from segmenter.stages.levels import AtSpaces, MorphemeStage, WordStage, has_its_spaces
from segmenter.stages.old_checkpoints import as_it_began
from segmenter.stages.relearning import as_text, relearned, warn_of_lasting, with_list
from segmenter.stages.scoring import Gold, gold_levels
from segmenter.stages.searching import search_tokens
from segmenter.stages.short_texts import ShortTexts
from segmenter.stages.trained import TrainedStages
from segmenter.stages.users_words import UsersWords, corrected_words
from segmenter.storage import Header, PathLike

# Settings that a draft does not depend on.
_LATER_SETTINGS = ("separator", "word_weight", "whole_words", "morphemes")


@dataclass(kw_only=True)
class Segmenter(Learning[Changes], Estimator):
    """Learns words from text without spaces. docs/api.md describes every argument.

    >>> model = Segmenter(iterations=10).fit(["thedog", "thecat"])
    >>> model.result.lines, model.segment(["thebird"])  # doctest: +SKIP
    """

    task: ClassVar[str] = "segment"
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
        self._forget()
        self._result: ShownSegmentation | None = None
        self._analysis: Analysis | None = None
        self._state: TrainedStages | None = None
        self._prepared: tuple[TrainedStages, object, Known] | None = None
        self._gathered_words: UsersWords | None = None
        self._short_texts: tuple[Known, ShortTexts] | None = None
        self._loaded: tuple[TrainedStages, Knowledge] | None = None
        self._notation = Notation((), self.morphemes, self.output_separator)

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
        model = self.model.with_morphemes()[0] if self.morphemes else self.model
        return model.method(
            base=self.base, init=self.init, sampler=self.sampler, word_weight=self.word_weight
        )

    @property
    def takes_phrases(self) -> bool:
        return WordStage.of(self._method(), False).learner is not None

    @property
    def _rule_settings(self) -> tuple[Any, ...]:
        return self.spaces, self.digraphs, self.punctuation, self.rules, self.patterns, self.letters

    @property
    def _own_rules(self) -> TextRules:
        return TextRules(*self._rule_settings)

    def _ready(self) -> tuple[TrainedStages, Known]:
        """The trained model, and its alphabet under the rules: prepared until either changes."""
        trained, settings, own = self._trained, self._rule_settings, self._prepared
        if own is None or own[0] is not trained or own[1] != settings:
            rules = self._own_rules.completed(trained.implied)
            if "foreign" in rules.rules:  # which would tear a word such as T恤
                mixed = filter(mixes_scripts, dict.fromkeys(corrected_words(self.knowledge)))
                rules = replace(rules, whole=(*rules.whole, *mixed))
            known = Known(trained.words.alphabet, rules)
            own = self._prepared = trained, deepcopy(settings), known
        return trained, own[2]

    def _users_words(self) -> UsersWords:
        """Gathered when they are first needed, and kept until the record changes."""
        known, words = self.knowledge, self._gathered_words
        if words is None or words.knowledge is not known:
            words = self._gathered_words = UsersWords(known)
        return words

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
    def _trained(self) -> TrainedStages:
        if self._state is None:
            raise InputError("there is no model before fit() is called")
        return self._state

    @property
    def levels(self) -> list[str]:
        """What the model finds: `words`, and perhaps `morphemes`."""
        if self._state is None:
            return ["words", "morphemes"] if self.morphemes else ["words"]
        return list(self._state.models)

    @property
    def is_trained(self) -> bool:
        return self._state is not None

    def learn(self, sentences: Iterable[str | Sentence]) -> "Segmenter":
        return self.fit(as_sentences(sentences))

    @property
    def proposals(self) -> list[Proposal]:
        """As `result.sentences`, but a word that was given with an analysis keeps it."""
        result, proposals = self.result, []
        rows = zip(result._sentences, result.sentences, result.word_probabilities, strict=True)
        for given, found, chances in rows:
            sentence = writing.with_work_of(given, found)
            count = len(sentence.all_tokens)
            proposals.append(
                Proposal(sentence, chances if len(chances) == count else [1.0] * count)
            )
        return proposals

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        return self.result.to_correct(count)

    def fill(self, sentences: Iterable[str | Sentence]) -> list[Sentence]:
        given = as_sentences(sentences)
        return list(map(writing.with_work_of, given, self.analyse(given)))

    def fit(
        self,
        lines: Iterable[Line | Sentence],
        y: object = None,
        *,
        gold: Iterable[Line | Sentence] | None = None,
        supervised: Iterable[Segmented] | None = None,
        words: WordEntries | None = None,
        phrases: Iterable[Line] = (),
        knowledge: Knowledge | PathLike | None = None,
        callback: Callback | None = None,
        progress: Progress | bool | None = None,
        checkpoint: PathLike | None = None,
        checkpoint_seconds: float = CHECKPOINT_SECONDS,
        draft: PathLike | None = None,
    ) -> "Segmenter":
        """Find the words of `lines`. `gold` is used for the scores and nothing else, and `y`,
        which scikit-learn's pipelines pass, for nothing."""
        sentences = reused("sentences", lines, lambda: [*map(Sentence.of, checked("lines", lines))])
        notation = Notation(
            [each.text for each in sentences], self.morphemes, self.output_separator
        )
        known = as_knowledge(knowledge).adding(self._items(notation, supervised, words, phrases))
        sentences = sentences or [as_text(each.sentence) for each in known.in_force(Correction)]
        analysis = self._prepare(sentences, gold, Drafts.load(draft), checkpoint)
        with self._lock, observers(progress, callback, self.iterations) as (on_progress, on_record):
            planner = partial(self._plan, on_record, checkpoint, checkpoint_seconds)
            self._run(analysis, known, Knowledge(), planner, on_progress)
            self._analysis, self._notation = analysis, notation
        if draft is not None:
            self.save_draft(draft)
        return self

    def save_draft(self, path: PathLike) -> None:
        """For `fit(draft=path)` on an edited text, whose other lines then stay as they are now."""
        with self._lock:
            if self._analysis and self._analysis.drafts.drafts:
                self._analysis.drafts.save(path)

    def _prepare(
        self,
        sentences: list[Sentence],
        marked: Iterable[Line | Sentence] | None,
        drafts: Drafts,
        checkpoint: PathLike | None,
    ) -> Analysis:
        method, texts = self._method(), [sentence.text for sentence in sentences]
        method.check_size(reused("size", sentences, lambda: sum(map(len, sentences))))
        implied = reused("rules", (type(method), texts), lambda: method.implied_rules(texts))
        rules = self._own_rules.completed(implied)
        usual_repeats = "skip" if method.skips_repeats else "keep"
        is_resumed = checkpoint is not None and os.path.exists(checkpoint)
        if checkpoint is not None:
            rules, usual_repeats = as_it_began(checkpoint, rules, usual_repeats)
        repeats = self.repeats or usual_repeats
        gold: Gold = {}
        if marked is not None:
            gold = reused(
                "gold",
                (marked, texts, self.morphemes),
                lambda: gold_levels(spaced("gold", marked), texts, self.morphemes),
            )
        stages = [WordStage.of(method, repeats == "skip"), *self.model.later_stages()]
        has_spaces = False
        if self.spaces == "fixed":
            has_spaces = reused("has its spaces", texts, lambda: has_its_spaces(texts))
        if self.morphemes:
            stages[0] = WordStage(AtSpaces()) if has_spaces else stages[0]
            inner = MorphemeStage(text_has_spaces=has_spaces)
            own = self.model.with_morphemes()[1]
            stages.insert(1, replace(inner, method=own, learner=None) if own else inner)
        elif self.spaces == "fixed" and not is_resumed:  # it was warned when it began
            facts = texts, gold.get("words"), has_spaces
            reused("warned of spaces", facts, lambda: warn_of_spaces(*facts))
        settings = {k: value for k, value in self._settings().items() if k not in _LATER_SETTINGS}
        return Analysis(sentences, gold, stages, rules, self.word_weight, settings, drafts)

    def _run(
        self,
        analysis: Analysis,
        known: Knowledge,
        before: Knowledge,
        planner: Planner,
        progress: Progress,
    ) -> None:
        if known.in_force(Phrase) and not self.takes_phrases:
            raise InputError("supervision.phrases needs experiment=universal")
        outcome = analysis.run(known, planner, progress)
        if new := set(outcome.unmatched).difference(before.in_force(Correction)):
            missing = [each.sentence.text for each in outcome.unmatched if each in new]
            total = len(known.in_force(Correction)) - len(before.in_force(Correction))
            warn_of_near_misses(missing, max(total, len(missing)), outcome.text.lines)
        self._result = ShownSegmentation.of(analysis, outcome, self.output_separator)
        numbers = [number for number, item in known if isinstance(item, Phrase)]
        self._knowledge = known.with_items(dict(zip(numbers, outcome.phrases, strict=True)))
        self._state = outcome.trained

    def _items(
        self,
        notation: Notation,
        sentences: Iterable[Segmented] | None,
        words: WordEntries | None,
        phrases: Iterable[Line],
    ) -> list[Item]:
        given = notation.read(() if sentences is None else checked("supervised", sentences))
        lists = [] if words is None else [WordList.of(words, self.whole_words)]
        return [*map(Correction, given), *lists, *_phrases(phrases)]

    def correct(
        self,
        sentences: Iterable[Segmented] = (),
        words: WordEntries = (),
        phrases: Iterable[Line] = (),
    ) -> Changes:
        """Learn from more corrected sentences, words or phrases, and bring `result` up to date."""
        items = self._items(self._notation, sentences, words, phrases)
        return self._change(lambda known: known.adding(items))

    def _relearn(self, known: Knowledge) -> Changes:
        if self._analysis is None:
            return self._teach_loaded(known)
        before, planner = self.result, partial(self._plan, None, None, CHECKPOINT_SECONDS)
        self._run(self._analysis, known, self.knowledge, planner, unobserved)
        return changes(before.lines, self.result.lines, self.output_separator)

    def _teach_loaded(self, known: Knowledge) -> Changes:
        """It has no text, so the changes are those to the corrected sentences."""
        self._loaded = self._loaded or (self._trained, self.knowledge)
        lines = [
            as_text(each.sentence).line
            for each in {*known.corrections()} ^ {*self.knowledge.corrections()}
        ]
        before = self.segment(lines := sorted(lines, key="".join))
        self._state = relearned(*self._loaded, known, self.text_rules, self.word_weight)
        warn_of_lasting(self._loaded[1], self.knowledge, known)
        self._knowledge = known
        return changes(before, self.segment(lines), self.output_separator)

    def preview(self, phrases: Iterable[Line]) -> Changes:
        """What `correct` would change if it were given these phrases."""
        result = self.result
        text, labels = result._text, result._labels["words"]
        parsed = supervision.phrases_in(_phrases(phrases), self.text_rules, text.corpus.alphabet)
        after = rephrased(text, labels, result.corrected, parsed)
        return changes(result.separated(" "), text.render(after, " "), " ")

    def add_words(self, words: WordEntries, whole: bool = False) -> "Segmenter":
        """Make `segment` favour these words or, if `whole`, cut them out wherever they stand."""
        added = WordList.of(words, whole)
        with self._lock:
            if self._analysis is None:  # what `take_back` returns to
                self._loaded = self._loaded or (self._trained, self.knowledge)
            self._state = with_list(self._trained, added, self.text_rules, self.word_weight)
            self._knowledge = self.knowledge.adding([added])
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
        return self.marked(lines, "morphemes" if morphemes else "words", separator)

    def marked(self, lines: Iterable[Line], level: str, separator: str | None = None) -> Any:
        """As `segment`, with the boundaries of all `levels` down to that one."""
        check_separator(separator)
        if level not in self._trained.models:
            raise InputError(f"this model has no {level}: train it with {level}=true")
        mark = separator or self.output_separator
        return self._apply(
            lines,
            level != "words",
            lambda _, text, found: writing.marked_lines(text, found, level, mark),
        )

    def tokenize(self, lines: Iterable[Line], *, search: bool = False) -> Any:
        """As `segment`, but each line gives its tokens, with their `text`, `start` and `end`. For a
        `search` index, the likely words within and across those are added."""
        symbols = self.spaces == "symbol"

        def tokens(_: object, text: Text, found: dict[str, Array]) -> list[list[Token]]:
            if search:
                model, words = self._trained.words, self._users_words()
                return search_tokens(text, found["words"], model, self.text_rules, words)
            return text.tokens(found["words"], symbols)

        return self._apply(lines, False, tokens)

    def transform(self, lines: Iterable[Line]) -> list[list[str]]:
        """The words of each line."""
        symbols = self.spaces == "symbol"
        return list(
            self._apply(lines, False, lambda _, text, found: text.words(found["words"], symbols))
        )

    def __call__(self, text: str, *, search: bool = False) -> list[str]:
        """The words of one text. `search` is as for `tokenize`."""
        if search:
            return [token.text for token in self.tokenize([text], search=True)[0]]
        if type(text) is not str or len(text) > SHORT_LINE:
            return self.transform([text])[0]
        trained, known = self._ready()
        if self._short_texts is None or self._short_texts[0] is not known:
            self._short_texts = known, ShortTexts(trained, known)
        if words := self._short_texts[1].words(text):
            return words
        parsed = Text.continuing([text], known)
        _warn_of_strangers(trained, parsed)
        labels = trained.labels(parsed, known.rules, False, self._users_words)["words"]
        return parsed.words(labels, self.spaces == "symbol")[0]

    def alternatives(self, text: Line, count: int = 5) -> list[tuple[list[str], float]]:
        """The likeliest ways to cut one text, each with its probability."""
        check_integer("count", count, 1, 1000)
        trained, known = self._ready()
        parsed = Text.continuing(list(checked("lines", [text])), known)
        found = trained.alternatives(parsed, known.rules, count, self._users_words)
        symbols = self.spaces == "symbol"
        return [(parsed.words(labels, symbols)[0], p) for labels, p in found]

    def spacy_tokenizer(self, vocab: Any) -> SpacyTokenizer:
        """For ``nlp.tokenizer = model.spacy_tokenizer(nlp.vocab)``."""
        return SpacyTokenizer(self, vocab)

    def __sklearn_clone__(self) -> "Segmenter":
        """Still trained, since a vectorizer is cloned with its tokenizer, and never fits that."""
        return copy(self)

    def analyse(self, lines: Iterable[Line | Sentence]) -> Any:
        """As `segment`, but each line gives a `Sentence`, with its words and their morphemes."""
        return self._apply(
            lines, True, lambda given, *rest: writing.analysed([*map(Sentence.of, given)], *rest)
        )

    def _apply(
        self,
        lines: Iterable[Any],
        all_levels: bool,
        write: Callable[[list[Any], Text, dict[str, Array]], list[Any]],
    ) -> Any:
        (trained, known), given = self._ready(), checked("lines", lines)

        def results() -> Iterator[Any]:
            for number, block in enumerate(blocks(given)):
                own = [each.line if type(each) is Sentence else each for each in block]
                text = Text.continuing(own, known)
                if number == 0:
                    _warn_of_strangers(trained, text)
                found = trained.labels(text, known.rules, all_levels, self._users_words)
                yield from write(block, text, found)

        return like_input(lines, results())

    def _contents(self) -> tuple[Header, Arrays]:
        header, arrays = self._trained.contents()
        return header, arrays | self._knowledge_arrays()

    def _restore(self, header: Header, arrays: Arrays) -> None:
        self._state = TrainedStages.from_contents(header, arrays)
        self._restore_knowledge(arrays)


def _warn_of_strangers(trained: TrainedStages, text: Text) -> None:
    if text.corpus.alphabet is not trained.words.alphabet:
        warn_of_unknown("units", trained.words.unknown(text.corpus), 0.2)


def _phrases(lines: Iterable[Line]) -> list[Phrase]:
    sentences = Notation().read(spaced("phrases", lines))
    return [Phrase(tuple(word.text for word in each.all_tokens)) for each in sentences]

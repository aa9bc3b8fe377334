"""Cutting words into morphemes, and glossing each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from segmenter.api.components import Proposal
from segmenter.api.estimator import Saved, like_input
from segmenter.api.glossed import Glossing
from segmenter.api.learning import Learning, as_knowledge
from segmenter.arrays import Arrays
from segmenter.corpus.characters import is_punctuation
from segmenter.corpus.lines import checked
from segmenter.documents.sentence import Morpheme, Sentence, Word, as_given, identify
from segmenter.errors import InputError, check_flag, warn
from segmenter.glossing import chooser, features, review, scores
from segmenter.glossing.chooser import Weights
from segmenter.glossing.concordance import Concordance
from segmenter.glossing.lessons import Lesson
from segmenter.glossing.model import Glossed, GlossModel
from segmenter.glossing.translations import Language
from segmenter.learning import knowledge_file
from segmenter.learning.items import Correction, Dictionary, Item, Renaming
from segmenter.learning.knowledge import Knowledge
from segmenter.mcmc.chain import Record
from segmenter.project.corrections import Corrected, Corrector
from segmenter.segmentation.methods import Progress, unobserved
from segmenter.storage import Header, PathLike, expect

# The weights are outgrown once there are this many times the glossed sentences that they saw.
_GROWTH = 1.2
# With fewer glossed sentences than this, training is so quick that `correct` does it at once.
_QUICK = 12
_AFTER_ALL = 10**9  # the place of a new sentence
LARGEST_TEXT = 10_000_000  # characters
# Weights of another edition were for other features. They are trained anew on loading.
_EDITION = 2


@dataclass(kw_only=True)
class Glosser(Learning[None], Saved):
    """Learns from the sentences that are glossed, and proposes morphemes and glosses for the rest.

    >>> model = Glosser().fit(read_sentences("texts/"))  # doctest: +SKIP
    """

    task: ClassVar[str] = "gloss"
    translations: bool = True

    def __post_init__(self) -> None:
        check_flag("model.translations", self.translations)
        self._forget()
        self._corrector = Corrector([])
        self._result: Glossing | None = None
        self._extra: list[Sentence] = []  # corrections that are for none of the sentences
        self._trained_on = 0  # how many glossed sentences the weights have seen
        self._has_learnt_since = False

    @property
    def result(self) -> Glossing:
        if self._result is None:
            raise InputError("there is no model before fit() is called")
        return self._result

    def _as_read(self, sentence: Sentence) -> Sentence:
        return sentence if self.translations else replace(sentence, translation=None)

    def _sentences(self, given: Iterable[str | Sentence]) -> list[Sentence]:
        sentences, size = [], 0
        for each in checked("sentences", given, "sentences"):
            text_or_sentence = each if isinstance(each, str | Sentence) else " ".join(each)
            sentences.append(self._as_read(Sentence.of(text_or_sentence)))
            size += len(sentences[-1].text)
            if size > LARGEST_TEXT:
                raise InputError(
                    f"the glosser takes at most {LARGEST_TEXT:,} characters at once: give it a "
                    "part of the texts"
                )
        return sentences

    def fit(
        self,
        sentences: Iterable[str | Sentence],
        *,
        lexicon: Iterable[Morpheme] = (),
        knowledge: Knowledge | PathLike | None = None,
        progress: Progress = unobserved,
    ) -> "Glosser":
        """`sentences` are as `read_sentences` gives them. `lexicon` adds morphemes with glosses."""
        known = as_knowledge(knowledge)
        if entries := tuple((morpheme, ()) for morpheme in lexicon):
            known = known.adding([Dictionary(entries)])
        sources = identify(self._sentences(sentences))
        _warn_of_unpaired(sources)
        with self._lock:
            corrector = Corrector(sources)
            self._build(corrector, corrector.applied(known), None, progress)
        if not (self.result.lessons or self.knowledge.entries()):
            warn(
                "no sentence is glossed yet, so words are not cut, and their glosses come from the "
                "translations alone: gloss a few, name their tiers in data.tiers, or give a lexicon"
            )
        return self

    def _build(
        self,
        corrector: Corrector,
        corrected: Corrected,
        weights: Weights | None,
        progress: Progress = unobserved,
    ) -> None:
        """Count the lexicon anew and, unless it has its `weights`, train those."""
        taught = [*corrected.sentences, *map(self._as_read, corrected.extra)]
        lessons = list(filter(None, map(Lesson.of, taught, range(len(taught)))))
        entries = corrected.knowledge.entries()
        if self._result is not None and corrector is self._corrector:
            concordance = self._result.model.concordance
        else:
            translations = [each.translation for each in taught if each.translation]
            concordance = Concordance(corrector.sources, Language.of(translations))
        total = max(len(lessons), 1)
        model = GlossModel(
            lessons, entries, concordance, weights, lambda done: progress("learning", done, total)
        )
        progress("learning", total, total)
        self._result = Glossing(model, corrected.sentences, lessons)
        self._corrector, self._extra = corrector, corrected.extra
        self._knowledge = corrected.knowledge
        self._has_learnt_since = weights is not None
        if weights is None:
            self._trained_on = len(lessons)

    def reread(self, sentences: Iterable[Sentence], knowledge: Knowledge) -> None:
        """As `fit`, for texts that have been edited a little: the weights stay until `refit`."""
        with self._lock:
            corrector = Corrector(identify(self._sentences(sentences)))
            self._build(corrector, corrector.applied(knowledge), self.result.model.weights)

    def propose(self, sentence: Sentence, row: int | None = None) -> Glossed:
        """As `analyse`, for another version of the sentence that `fit` had in that row."""
        place = _AFTER_ALL if row is None else row
        return self.result.model.gloss([self._as_read(sentence)], [place])[0]

    def correct(
        self, sentences: Iterable[Sentence] = (), renamed: dict[str, str] | None = None
    ) -> None:
        """Learn from more glossed sentences at once, or give glosses new names everywhere."""
        items: list[Item] = list(map(Correction.of_glossed, self._sentences(sentences)))
        items += [Renaming(old, new) for old, new in (renamed or {}).items()]
        self._change(lambda known: known.adding(items))

    def _added_lessons(self, corrected: Corrected) -> list[Lesson] | None:
        """None if anything that was learnt has changed, since that cannot be subtracted."""
        result = self.result
        if (
            corrected.extra != self._extra
            or corrected.knowledge.entries() != self.knowledge.entries()
        ):
            return None
        pairs = enumerate(zip(result.given, corrected.sentences, strict=True))
        changed = [row for row, (old, new) in pairs if old is not new and old != new]
        if any(Lesson.of(result.given[row], row) for row in changed):
            return None
        return [lesson for row in changed if (lesson := Lesson.of(corrected.sentences[row], row))]

    def _relearn(self, known: Knowledge) -> None:
        result, corrected = self.result, self._corrector.applied(known)
        added = self._added_lessons(corrected)
        if added is None:
            self._build(self._corrector, corrected, result.model.weights)
        else:
            result.model.learn(added)
            lessons = result.lessons + added
            self._result = Glossing(result.model, corrected.sentences, lessons)
            self._knowledge = corrected.knowledge
            self._has_learnt_since = self._has_learnt_since or bool(added)
        if self.is_outgrown and len(self.result.lessons) < _QUICK:
            self.refit()

    @property
    def is_outgrown(self) -> bool:
        """Whether so much has been glossed since the weights were trained that `refit` pays."""
        return len(self.result.lessons) > _GROWTH * self._trained_on

    def refit(self, progress: Progress = unobserved) -> "Glosser":
        """Train in full on all that it knows. `correct` only adds to the lexicon, to be quick."""
        with self._lock:
            if self._has_learnt_since:
                corrected = self._corrector.applied(self.knowledge)
                self._build(self._corrector, corrected, None, progress)
        return self

    def analyse(self, sentences: Iterable[str | Sentence]) -> Any:
        """For each new sentence, the `sentence` filled in and its tokens' `alternatives`."""
        given = self._sentences(sentences)
        return self.result.model.gloss(given, [_AFTER_ALL] * len(given))

    def gloss(self, sentences: Iterable[str | Sentence]) -> Any:
        """New sentences, with what they lack filled in."""
        return like_input(sentences, (each.sentence for each in self.analyse(sentences)))

    def score(self, gold: Sequence[Sentence], morphemes: bool = False) -> Record:
        """On sentences whose analyses are hidden, or with `morphemes` only their glosses."""
        found = self.analyse(hidden(each, morphemes) for each in gold)
        accuracies = scores.accuracies([each.sentence for each in found], gold)
        return accuracies | scores.of_alternatives(found, gold)

    @property
    def levels(self) -> list[str]:
        return ["morphemes", "glosses"]

    @property
    def is_trained(self) -> bool:
        return self._result is not None

    def learn(self, sentences: Iterable[str | Sentence]) -> "Glosser":
        return self.fit(sentences)

    @property
    def proposals(self) -> list[Proposal]:
        return [Proposal(each.sentence, each.probabilities) for each in self.result]

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        return self.result.to_correct(count)

    def fill(self, sentences: Iterable[str | Sentence]) -> list[Sentence]:
        return list(self.gloss(sentences))

    def _checked_sources(self) -> list[Sentence]:
        """The lexicon is counted again from these, so that a loaded model can go on learning."""
        given = [each.sentence for each in self.knowledge.items if isinstance(each, Correction)]
        corrected = {row for each in given for row in self._corrector.rows_for(each)}
        kept = []
        for row, sentence in enumerate(self._corrector.sources):
            if row in corrected:
                kept.append(replace(sentence, tokens=tuple(map(as_given, sentence.all_tokens))))
            elif Lesson.of(sentence, row):
                kept.append(_only_checked(sentence))
        return [replace(each, speaker=None, note="") for each in kept]

    def _contents(self) -> tuple[Header, Arrays]:
        weights, arrays = self.refit().result.model.weights, self._knowledge_arrays()
        sources = Knowledge(tuple(map(Correction, self._checked_sources())))
        arrays["sentences"] = np.frombuffer(knowledge_file.packed(sources), np.uint8)
        for name, values in weights._asdict().items():
            used = np.flatnonzero(values).astype(np.int32)
            arrays[f"{name}.indices"] = used
            arrays[f"{name}.weights"] = values[used]
        return {"features": _EDITION}, arrays

    def _restore(self, header: Header, arrays: Arrays) -> None:
        weights = _weights_in(arrays) if header.get("features") == _EDITION else None
        sources = knowledge_file.unpacked(expect(arrays["sentences"], np.uint8, (None,)).tobytes())
        self._restore_knowledge(arrays)
        corrector = Corrector([each.sentence for each in sources.in_force(Correction)])
        self._build(corrector, corrector.applied(self.knowledge), weights)
        self._has_learnt_since, self._trained_on = False, len(self.result.lessons)


def _weights_in(arrays: Arrays) -> Weights:
    sizes = features.SIZE, 2**chooser.CROSSED_BITS
    weights = Weights(*(np.zeros(size, np.float32) for size in sizes))
    for name, values in weights._asdict().items():
        used = expect(arrays[f"{name}.indices"], np.int32, (None,), 0, len(values) - 1)
        values[used] = expect(arrays[f"{name}.weights"], np.float32, used.shape, -1e3, 1e3)
    return weights


def _warn_of_unpaired(sentences: Sequence[Sentence]) -> None:
    if rows := review.unpaired(sentences):
        first = sentences[rows[0]]
        warn(
            f"in {len(rows)} sentences, such as {first.label} ({first.text[:40]!r}), morphemes and "
            "glosses do not pair up: they stay as they are, and only their paired words are learnt"
        )


def _only_checked(sentence: Sentence) -> Sentence:
    """If any word has no analysis of a person's, that word goes, and with it the translation."""
    given = [as_given(replace(word, pending=None)) for word in sentence.all_tokens]
    words = [w for w in given if w.morphemes or w.unpaired or w.gloss or is_punctuation(w.text)]
    if sentence.unpaired or len(words) == len(given):
        return replace(sentence, tokens=tuple(given))
    text = " ".join(word.text for word in words)
    return replace(sentence, text=text, tokens=tuple(words), translation=None)


def hidden(sentence: Sentence, morphemes: bool = False) -> Sentence:
    """Without its analysis, or with only the forms of its `morphemes`."""

    def hide(word: Word) -> Word:
        shown = word.morphemes if morphemes else ()
        forms = tuple(Morpheme(each.form, lead=each.lead, trail=each.trail) for each in shown)
        return replace(word, morphemes=forms, unpaired=None, pending=None, gloss=None)

    return replace(sentence, tokens=tuple(map(hide, sentence.all_tokens)), unpaired=None)

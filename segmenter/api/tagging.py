"""Tagging parts of speech."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import ClassVar, overload

import numpy as np

from segmenter.api.components import Proposal, as_sentences, most_doubtful
from segmenter.api.estimator import (
    CHECKPOINT_SECONDS,
    Estimator,
    check_kind,
    like_input,
    warn_of_unknown,
)
from segmenter.arrays import Array, Arrays, offsets_of
from segmenter.corpus.characters import nfc
from segmenter.corpus.lines import blocks, checked, strings
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError, check_choice
from segmenter.mcmc.chain import Record
from segmenter.mcmc.estimates import MinimumBayesRisk, Samples
from segmenter.mcmc.loop import Callback
from segmenter.report.notebook import overview
from segmenter.storage import Header, PathLike
from segmenter.tagging import scores
from segmenter.tagging.hmm import HiddenMarkovModel, Tables
from segmenter.tagging.model import UNTAGGED, TaggingModel, TaggingTables, Trellis
from segmenter.tagging.trigram import TrigramModel

Tokens = Sequence[str]

MAX_CELLS = 200_000_000


@dataclass(frozen=True)
class Tagging:
    """The decoded output of `Tagger.sample`, its scores, and a record for each iteration."""

    metrics: Record
    tags: list[list[str]] = field(repr=False)
    history: list[Record] = field(repr=False)
    _words: list[list[str]] = field(repr=False)

    def _repr_html_(self) -> str:
        pairs = zip(self._words, self.tags, strict=True)
        return overview(self.metrics, (" ".join(map("{}/{}".format, *pair)) for pair in pairs))


@dataclass(kw_only=True)
class Tagger(Estimator):
    """A supervised HMM, decoded by Gibbs sampling or exactly. A sentence is a list of words."""

    task: ClassVar[str] = "tag"
    model: TaggingModel = HiddenMarkovModel()
    tagset: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_kind("model", self.model, TaggingModel, f"{TrigramModel.__name__}()")
        if self.tagset is not None:
            check_choice("tagset", self.tagset, ("upos", "xpos"))
        self._tables: TaggingTables | None = None
        self._learnt_from: list[Sentence] = []

    @property
    def _trained(self) -> TaggingTables:
        if self._tables is None:
            raise InputError("there is no model before fit() is called")
        return self._tables

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags, in the order of the columns of `marginals`."""
        return self._trained.tags

    def fit(self, sentences: Iterable[Sequence[tuple[str, str | None]]]) -> "Tagger":
        """Estimate the probabilities from sentences of (word, tag) pairs. A tag may be None."""
        sentences = list(checked("sentences", sentences, "sentences"))
        for pair in chain.from_iterable(sentences):
            match pair:
                case (str(), str() | None):
                    continue
            raise InputError(
                f"a sentence is a list of (word, tag) strings, and cannot hold {pair!r:.60}"
            )
        self._tables = self.model.estimate(sentences)
        return self

    @property
    def levels(self) -> list[str]:
        return ["tags"]

    @property
    def is_trained(self) -> bool:
        return self._tables is not None

    def learn(self, sentences: Iterable[str | Sentence]) -> "Tagger":
        """From the words whose `tag` is no guess."""
        given = as_sentences(sentences)
        pairs = [[(w.text, None if w.tag_guessed else w.tag) for w in s.all_tokens] for s in given]
        self.fit(each for each in pairs if any(tag for _, tag in each))
        self._learnt_from = given
        return self

    @property
    def proposals(self) -> list[Proposal]:
        filled, proposals = self.fill(self._learnt_from), []
        texts = [[word.text for word in each.all_tokens] for each in filled]
        for sentence, table in zip(filled, self.marginals(texts), strict=True):
            chances = [
                float(row[self.tags.index(str(word.tag))]) if word.tag_guessed else 1.0
                for word, row in zip(sentence.all_tokens, table, strict=True)
            ]
            proposals.append(Proposal(sentence, chances))
        return proposals

    def to_correct(self, count: int = 100) -> list[tuple[int, float]]:
        return most_doubtful(self.proposals, count)

    def fill(self, sentences: Iterable[str | Sentence]) -> list[Sentence]:
        """With a `tag` for each token that has no checked one."""
        given, filled = as_sentences(sentences), []
        texts = [[word.text for word in each.all_tokens] for each in given]
        for sentence, tags in zip(given, self.viterbi(texts), strict=True):
            words = (
                word
                if word.tag and not word.tag_guessed
                else replace(word, tag=tag, tag_guessed=True)
                for word, tag in zip(sentence.all_tokens, tags, strict=True)
            )
            filled.append(replace(sentence, tokens=tuple(words)))
        return filled

    def sample(
        self,
        sentences: Iterable[Tokens],
        *,
        gold: Iterable[Sequence[str | None]] | None = None,
        callback: Callback | None = None,
        checkpoint: PathLike | None = None,
        checkpoint_seconds: float = CHECKPOINT_SECONDS,
    ) -> Tagging:
        """Tag by Gibbs sampling. The `gold` tags are used for the scores and nothing else."""
        sentences = list(checked("sentences", sentences, "sentences"))
        if sum(map(len, sentences)) * len(self.tags) > MAX_CELLS:
            raise InputError(
                f"sampling is limited to {MAX_CELLS:,} words times tags: use mode=apply"
            )
        trellis, truth, inference = self._trellis(sentences), None, self._trained.inference
        if not len(trellis.words):
            raise InputError("there are no words to tag")
        if gold is not None:
            gold = list(checked("gold", gold, "sentences"))
            for tags in gold:
                strings(
                    "gold", tags if isinstance(tags, str) else [tag or "" for tag in tags], "tags"
                )
            if list(map(len, gold)) != list(map(len, sentences)):
                raise InputError("gold must have one tag for each word")
            truth = self._trained.tag_ids(gold)
        plan = self._plan(
            callback,
            checkpoint,
            checkpoint_seconds,
            lambda: hashlib.sha256(b"".join(array.tobytes() for array in trellis)).hexdigest(),
        )

        def describe(samples: Samples) -> Record:
            if truth is None:
                return {}
            record = {"accuracy": scores.accuracy(samples.chain.labels, truth)}
            if isinstance(self.decode, MinimumBayesRisk):
                record["mbr_accuracy"] = scores.accuracy(samples.majority(), truth)
            return record

        loop = plan.run(lambda rng, _: inference.chain(trellis, rng), describe)
        labels, sampled = self.decode(loop.samples), loop.samples.marginals()
        if sampled.ndim == 1:
            sampled = np.column_stack((1 - sampled, sampled))
        metrics = scores.against_exact(inference, trellis, labels, sampled, truth) | loop.summary()
        if truth is not None:
            scored, unknown = truth != UNTAGGED, self._unknown(sentences)
            metrics |= scores.on_unknown_words((labels == truth)[scored], unknown[scored])
        return Tagging(
            metrics, list(self._name(labels, sentences)), loop.history, list(map(list, sentences))
        )

    @overload
    def viterbi(self, sentences: Sequence[Tokens]) -> list[list[str]]: ...  # type: ignore[overload-overlap]
    @overload
    def viterbi(self, sentences: Iterable[Tokens]) -> Iterator[list[str]]: ...
    def viterbi(self, sentences: Iterable[Tokens]) -> Iterable[list[str]]:
        """The most probable tags. A list gives a list; a generator gives an iterator."""
        given, decode = (
            checked("sentences", sentences, "sentences"),
            self._trained.inference.viterbi,
        )

        def tagged() -> Iterator[list[str]]:
            for number, block in enumerate(blocks(given, 20_000)):
                labels = decode(self._trellis(block))
                if number == 0:
                    warn_of_unknown("words", self._unknown(block[:20]), 0.75)
                yield from self._name(labels, block)

        return like_input(sentences, tagged())

    def marginals(self, sentences: Iterable[Tokens]) -> list[Array]:
        """For each sentence, ``P(y_t = y | x)`` by forward-backward, as (words, tags)."""
        sentences = list(checked("sentences", sentences, "sentences"))
        return np.split(
            self._trained.inference.marginals(self._trellis(sentences)),
            offsets_of(map(len, sentences))[1:],
        )[:-1]

    def knows(self, word: str) -> bool:
        """Whether the word was in the training sentences."""
        return nfc(word) in self._trained.word_ids

    def _unknown(self, sentences: Sequence[Tokens]) -> Array:
        return np.array([not self.knows(word) for words in sentences for word in words], bool)

    def _trellis(self, sentences: Sequence[Tokens]) -> Trellis:
        return self._trained.trellis([strings("sentences", words, "words") for words in sentences])

    def _name(self, labels: Array, sentences: Sequence[Tokens]) -> Iterator[list[str]]:
        names = np.array(self.tags, object)[labels].tolist()
        return (
            names[start:end] for start, end in pairwise(offsets_of(map(len, sentences)).tolist())
        )

    def _contents(self) -> tuple[Header, Arrays]:
        header, arrays = self._trained.contents()
        return {"kind": self._trained.kind} | header, arrays

    def _restore(self, header: Header, arrays: Arrays) -> None:
        kind = TaggingTables.kinds[header.get("kind", Tables.kind)]
        self._tables = kind.from_contents(header, arrays)

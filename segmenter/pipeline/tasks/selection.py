"""Judging a run: its objective, and its distance from a target type/token ratio."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import nfc
from segmenter.corpus.lines import read_lines
from segmenter.documents.plain import spaced_sentences
from segmenter.documents.tagged import word_tag_lines
from segmenter.errors import (
    InputError,
    check_choice,
    check_flag,
    check_integer,
    check_probability,
    warn,
)
from segmenter.mcmc.chain import Record
from segmenter.pipeline.config import MINIMISED, Config
from segmenter.pipeline.data.corpora import CORPORA, locate
from segmenter.pipeline.run.files import TEST

_SCORES = [
    f"{name}_{part}"
    for name in ("token", "type", "boundary_all", "boundary_noedge")
    for part in ("precision", "recall", "fscore")
]
_SCORES += ["adjusted_rand_index", "unknown_accuracy"]
_SCORES += ["morpheme_accuracy", "segmentation_accuracy"]
_HELD_OUT = [TEST + name for name in ("bpa", *_SCORES) if not name.endswith("accuracy")]
_DEFAULTS = ("ratio_gap", "test_token_fscore", "bpa", "accuracy", "word_accuracy", "log_joint")
_REFERENCES = {"sample": "sample", "brent": "brent", "cbt": "cbt_spaces", "ewt_text": "ewt_text"}


def expected_types(counts: Iterable[int], tokens: int) -> float:
    """The types left when each token is kept with the chance that leaves `tokens` of them."""
    values = np.fromiter(counts, np.int64)
    return float((1 - (1 - tokens / values.sum()) ** values).sum())


class Judge:
    """Reads and checks `objective` and `select` before the run, and applies them after it."""

    def __init__(self, config: Config) -> None:
        self.chosen, select = config.objective, config.select
        if self.chosen in _HELD_OUT:
            if not (config.data.test or config.data.hold_out):
                raise InputError(f"objective={self.chosen} needs data.test or data.hold_out")
        elif self.chosen is not None:
            check_choice(
                "objective", self.chosen, dict.fromkeys([*_DEFAULTS, *MINIMISED, *_SCORES])
            )
        self.ratio, self.tokens, self.lowercase = (
            select.ratio,
            select.tokens,
            select.lowercase,
        )
        check_flag("select.lowercase", self.lowercase)
        if self.ratio is not None:
            check_probability("select.ratio", self.ratio)
            if select.reference:
                raise InputError("give select.ratio or select.reference, not both")
        if self.tokens is not None:
            check_integer("select.tokens", self.tokens, 1)
        self.reference, self._reference_lines = None, set()
        if select.reference:
            lines = list(_reference_lines(select.reference, config.data.encoding))
            self.reference = self._folded(Counter(word for line in lines for word in line.split()))
            self._reference_lines = set(map(bare, lines))
        if self.chosen == "ratio_gap" and not self.has_target:
            raise InputError("objective=ratio_gap needs select.ratio or select.reference")

    def check_scored(self, record: Record) -> None:
        """Spare the user a whole run whose objective needs gold that is not there."""
        if self.chosen in ("bpa", "accuracy", *_SCORES):
            self.objective(record)

    def check_apart(self, lines: Sequence[str]) -> None:
        """A reference that is the text itself gives away part of the answer."""
        if self._reference_lines:
            own = set(map(bare, lines)) - {""}
            if 2 * len(own & self._reference_lines) > min(len(own), len(self._reference_lines)):
                warn(
                    "select.reference holds the text's own sentences, so their gold leaks into "
                    "the ranking: use another text"
                )

    def _folded(self, lexicon: Counter[str]) -> list[int]:
        folded: Counter[str] = Counter()
        for word, count in lexicon.items():
            folded[nfc(word.lower() if self.lowercase else word)] += count
        return list(folded.values())

    @property
    def has_target(self) -> bool:
        return self.ratio is not None or self.reference is not None

    def ratio_metrics(self, lexicon: Counter[str]) -> Record:
        """The ratio falls as a text grows, so the longer side is thinned to the shorter."""
        if not self.has_target:
            return {}
        own = self._folded(lexicon)
        tokens = min(sum(own), sum(self.reference or own), self.tokens or sum(own))
        matched = expected_types(own, tokens) / tokens
        if self.reference:
            target = expected_types(self.reference, tokens) / tokens
        else:
            assert self.ratio is not None
            target = self.ratio
        return {
            "matched_tokens": tokens,
            "matched_ratio": matched,
            "target_ratio": target,
            "ratio_gap": abs(math.log(matched / target)),
        }

    def objective(self, metrics: Record) -> str | None:
        if self.chosen is not None and self.chosen not in metrics:
            raise InputError(
                f"objective={self.chosen} was not measured: this run has {', '.join(metrics)}"
            )
        return self.chosen or next((key for key in _DEFAULTS if key in metrics), None)


def _reference_lines(reference: str, encoding: str) -> Iterable[str]:
    if reference not in CORPORA:
        return spaced_sentences(read_lines(reference, encoding), reference)
    check_choice("select.reference, unless it is a file,", reference, _REFERENCES)
    path = locate(_REFERENCES[reference])["path"]
    if reference == "ewt_text":
        return (
            " ".join(word for word, _ in pairs) for pairs in word_tag_lines(read_lines(path), path)
        )
    return _reference_lines(path, "utf-8")

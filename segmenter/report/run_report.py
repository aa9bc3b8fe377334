"""The report of one run."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from segmenter.corpus.characters import graphemes
from segmenter.mcmc.chain import Record
from segmenter.mcmc.convergence import diagnose
from segmenter.report import mistakes
from segmenter.report.by_word import frequency_panel
from segmenter.report.charts import Panel, Series, images
from segmenter.report.excerpts import EXCERPT_SIZE, SegmentedText, TaggedText
from segmenter.report.interlinear import GlossedText
from segmenter.report.labels import is_percentage, label
from segmenter.report.pages import render
from segmenter.report.traces import mixing_panels
from segmenter.report.verdicts import on_mixing

_SEGMENTS, _SENTENCES, _MISTAKES, _LONGEST = 200, 20, 15, 15
_SENTENCE_PIECES, _WORDS_IN_CONTEXT, _CONTEXTS = 200, 15, 3
_CURVES = {
    "scores, %": (
        "bpa",
        "token_fscore",
        "type_fscore",
        "boundary_noedge_fscore",
        "accuracy",
        "mbr_accuracy",
    ),
    "labels changed (NBC)": ("nbc",),
    "word types": ("types",),
    "log joint": ("log_joint",),
    "tau": ("tau",),
    "gamma and beta": ("gamma", "beta"),
    "s": ("s",),
    "acceptance rate, %": ("acceptance_rate",),
}


def render_run(
    name: str,
    parameters: dict[str, str],
    metrics: Record,
    history: list[Record],
    text: SegmentedText | TaggedText | GlossedText,
    test: SegmentedText | None = None,
) -> str:
    panels = _curves(history, metrics)
    if isinstance(text, TaggedText):
        template, details = "tagging.html", _tagging(text)
    elif isinstance(text, GlossedText):
        template, details = "glossing.html", text.details()
    else:
        template, details = "segmentation.html", _segmentation(text, panels)
        details |= {"by_word": None, "is_held_out": test is not None}
        if words := (test or text).by_word:
            details["by_word"] = words.shown()
            panels.append(frequency_panel({"found": words}))
    return render(
        template,
        title=name,
        parameters=parameters,
        metrics=metrics,
        charts=images(panels),
        verdict=on_mixing(diagnose([history])),
        **details,
    )


def render_curves(history: list[Record], metrics: Record) -> str:
    return render("charts.html", charts=images(_curves(history, metrics)))


def _curves(history: list[Record], metrics: Record) -> list[Panel]:
    panels = []
    for title, keys in _CURVES.items():
        series = []
        for key in keys:
            scale = 100 if is_percentage(key) else 1
            # Nothing has changed at iteration 0, which would only distort the curve.
            points = [r for r in history if key in r and (r["iteration"] or key != "nbc")]
            if points:
                x = [record["iteration"] for record in points]
                series.append(Series(label(key), x, [scale * record[key] for record in points]))
                if (exact := metrics.get(f"viterbi_{key}")) is not None:
                    level = [scale * exact] * 2
                    series.append(Series("Viterbi", [x[0], x[-1]], level, "dotted", "black"))
        if series:
            panels.append(Panel(title, "iteration", series))
    return panels + mixing_panels([([history], None)])


def _segmentation(text: SegmentedText, panels: list[Panel]) -> dict[str, Any]:
    found, gold = text.excerpt
    lexicons = {"found": found.lexicon}
    if gold:
        lexicons["gold"] = gold.lexicon
    panels += _lexicon_panels(lexicons)
    commonest = (text.lexicon or lexicons["found"]).most_common(_SEGMENTS)
    return {
        "excerpt": len(found.sentences)
        if sum(map(len, text.lines)) > EXCERPT_SIZE or not text.lexicon
        else None,
        "segments": [
            (word.replace(" ", "␣"), n, not gold or word in lexicons["gold"])
            for word, n in commonest
        ],
        "sentences": [
            mistakes.marked(words, truth)[:_SENTENCE_PIECES]
            for words, truth in zip(
                text.first_sentences(_SENTENCES), (gold or found).sentences, strict=False
            )
        ],
        "contexts": _contexts(found.sentences, lexicons["found"]),
        "parses": text.parses,
        "morphemes": list(islice(filter(str.strip, text.morphemes or ()), _SENTENCES)),
        "mistakes": {kind: found[:_MISTAKES] for kind, found in text.mistakes.items()},
    }


def _contexts(sentences: list[list[str]], lexicon: Counter[str]) -> list[tuple[str, str, str]]:
    """A few tokens, with their neighbours, of words from the commonest down to rare ones."""
    ranked = [word for word, count in lexicon.most_common() if count > 1 and word[0].isalpha()]
    ranks = np.geomspace(1, max(len(ranked), 1), _WORDS_IN_CONTEXT).astype(int) - 1
    shown: dict[str, list[tuple[str, str, str]]] = {ranked[k]: [] for k in ranks if ranked}
    wanted = set(shown)
    for words in sentences:
        if wanted.isdisjoint(words):
            continue
        for k, word in enumerate(words):
            if word in wanted:
                left, right = words[max(k - 5, 0) : k], words[k + 1 : k + 6]
                shown[word].append((" ".join(left)[-60:], word, " ".join(right)[:60]))
                if len(shown[word]) == _CONTEXTS:
                    wanted.remove(word)
    return list(chain.from_iterable(shown.values()))


def _lexicon_panels(lexicons: dict[str, Counter[str]]) -> list[Panel]:
    lengths, ranks = [], []
    for name, lexicon in lexicons.items():
        counts = np.array(list(lexicon.values()))
        sizes = [
            min(len(word) if word.isascii() else len(graphemes(word)), _LONGEST) for word in lexicon
        ]
        shares = 100 * np.bincount(sizes, counts, _LONGEST + 1)[1:] / counts.sum()
        lengths.append(Series(name, range(1, _LONGEST + 1), shares.tolist(), "line and points"))
        ranks.append(Series(name, range(1, len(counts) + 1), np.sort(counts)[::-1].tolist()))
    return [
        Panel("word lengths, % of tokens", f"characters ({_LONGEST}: or more)", lengths),
        Panel("frequency by rank", "rank", ranks, logarithmic=True),
    ]


def _tagging(text: TaggedText) -> dict[str, Any]:
    def confusions(truth: Sequence[Sequence[str | None]] | None) -> list[mistakes.Mistake] | None:
        return (
            None if truth is None else mistakes.confusions(text.words, text.tags, truth, _MISTAKES)
        )

    truth: Sequence[Sequence[str | None]] = text.gold or text.tags
    sentences = zip(text.words[:_SENTENCES], text.tags, truth, strict=False)
    return {
        "sentences": [
            list(zip(*sentence, strict=True))[:_SENTENCE_PIECES] for sentence in sentences
        ],
        "confusions": confusions(text.gold),
        "disagreements": confusions(text.viterbi),
    }

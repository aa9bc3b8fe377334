"""What a job does: train, apply or evaluate, for either task."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import tee, zip_longest
from pathlib import Path
from typing import TypeVar

from segmenter import Segmenter, Tagger, evaluate, load
from segmenter.corpus import tagged
from segmenter.corpus.alignment import check_same_text
from segmenter.corpus.formats import Sentence
from segmenter.corpus.text import nfc
from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.mcmc.loop import Callback
from segmenter.pipeline import outputs, settings
from segmenter.pipeline.inputs import Inputs
from segmenter.pipeline.selection import Judge
from segmenter.pipeline.settings import Config
from segmenter.report.excerpts import EXCERPT_SIZE, SegmentedText, TaggedText
from segmenter.segmentation.inits import Progress

CHECKPOINT = "checkpoint.npz"
_Item = TypeVar("_Item")


@dataclass
class Task:
    """What a mode is given."""

    config: Config
    folder: Path
    judge: Judge
    callback: Callback
    progress: Progress


@dataclass
class Outcome:
    metrics: Record
    text: SegmentedText | TaggedText
    history: list[Record] = field(default_factory=list)
    candidates: list[Record] = field(default_factory=list)


def perform(task: Task) -> Outcome:
    config = task.config
    if config["mode"] == "apply":
        model = load(config["model_path"])
        settings.check_task(config, isinstance(model, Tagger))
        _refuse_target(task)
        return (
            _apply_tagger(task, model)
            if isinstance(model, Tagger)
            else _apply_segmenter(task, model)
        )
    tagging = settings.is_tagging(config)
    settings.check_task(config, tagging)
    if config["mode"] == "evaluate":
        return _evaluate_tags(task) if tagging else _evaluate_words(task)
    return _train_tagger(task) if tagging else _train_segmenter(task)


def _refuse_target(task: Task) -> None:
    if task.judge.has_target:
        raise InputError("select.ratio and select.reference are for mode=train and mode=evaluate")


def _known(values: list[_Item | None]) -> list[_Item] | None:
    """Gold is there for every sentence or for none."""
    return [value for value in values if value is not None] or None


def _train_segmenter(task: Task) -> Outcome:
    model, inputs = settings.build_segmenter(task.config), Inputs(task.config)
    sentences = list(inputs.sentences())
    gold = _known([sentence.gold for sentence in sentences])
    result = model.fit(
        [sentence.line for sentence in sentences],
        gold=gold,
        supervised=inputs.supervised(),
        words=inputs.words(),
        callback=task.callback,
        progress=task.progress,
        checkpoint=task.folder / CHECKPOINT,
        checkpoint_seconds=task.config["checkpoint"]["seconds"],
    ).result
    outputs.write_segmentation(task.folder, result)
    model.save(task.folder / "model.npz")
    text = SegmentedText(
        result.lines, gold, model._separator, model.spaces == "symbol", result.lexicon
    )
    return Outcome(
        result.metrics | task.judge.ratio_metrics(result.lexicon),
        text,
        result.history,
        result.candidates,
    )


def _train_tagger(task: Task) -> Outcome:
    model, inputs = settings.build_tagger(task.config), Inputs(task.config)
    if not inputs.data["test"]:
        raise InputError(
            "model=hmm data=file needs data.test=FILE, the text to tag, besides data.path"
        )
    model.fit(inputs.training_tags())
    test = list(inputs.to_tag())
    words, gold = [words for words, _ in test], _known([tags for _, tags in test])
    result = model.sample(
        words,
        gold=gold,
        callback=task.callback,
        checkpoint=task.folder / CHECKPOINT,
        checkpoint_seconds=task.config["checkpoint"]["seconds"],
    )
    outputs.write_text(task.folder / "tagged.txt", map(tagged.format_tagged, words, result.tags))
    model.save(task.folder / "model.npz")
    return Outcome(
        result.metrics, TaggedText(words, result.tags, gold, model.viterbi(words)), result.history
    )


def _kept(
    items: Iterable[_Item], kept: list[_Item], size: Callable[[_Item], int | None]
) -> Iterator[_Item]:
    """Pass items on. Keep the first for the report, and all whose size is None for scoring."""
    total = 0
    for item in items:
        if total < EXCERPT_SIZE:
            kept.append(item)
            total += size(item) or 0
        yield item


def _apply_segmenter(task: Task, model: Segmenter) -> Outcome:
    data = task.config["data"]
    if data["digraphs"] and list(data["digraphs"]) != list(model.digraphs):
        raise InputError(
            f"data.digraphs differs from the model's own, {list(model.digraphs)}: leave it out"
        )
    if data["spaces"] != "fixed" and (data["spaces"] == "symbol") != (model.spaces == "symbol"):
        raise InputError(
            f"data.spaces={data['spaces']} does not suit a model whose spaces are {model.spaces}"
        )
    model.punctuation = data["punctuation"] or model.punctuation
    model.separator = task.config["separator"] or model.separator
    sentences, ahead = tee(Inputs(task.config, streaming=True).sentences())
    pairs = zip(model.segment(sentence.line for sentence in ahead), sentences, strict=True)
    kept: list[tuple[str, Sentence]] = []
    pairs_kept = _kept(
        pairs, kept, lambda pair: len(pair[0]) + 50 if pair[1].gold is None else None
    )
    outputs.write_lines(task.folder / "segmented.txt", (line for line, _ in pairs_kept))
    gold = _known([sentence.gold for _, sentence in kept])
    text = SegmentedText(
        [line for line, _ in kept], gold, model._separator, model.spaces == "symbol"
    )
    if gold is None:
        return Outcome({}, text)
    return Outcome(
        evaluate(text.spaced(), gold, units=[sentence.line for _, sentence in kept]), text
    )


def _tag_accuracy(text: TaggedText) -> Record:
    if text.gold is None:
        return {}
    right = [
        nfc(tag) == nfc(truth)
        for tags, gold in zip(text.tags, text.gold, strict=True)
        for tag, truth in zip(tags, gold, strict=True)
    ]
    return {"accuracy": sum(right) / len(right)}


def _apply_tagger(task: Task, model: Tagger) -> Outcome:
    sentences, ahead = tee(Inputs(task.config, streaming=True).to_tag())
    pairs = zip(model.viterbi(words for words, _ in ahead), sentences, strict=True)
    kept: list[tuple[list[str], tuple[list[str], list[str] | None]]] = []
    pairs_kept = _kept(pairs, kept, lambda pair: 20 * len(pair[0]) if pair[1][1] is None else None)
    outputs.write_text(
        task.folder / "tagged.txt",
        (tagged.format_tagged(words, tags) for tags, (words, _) in pairs_kept),
    )
    text = TaggedText(
        [words for _, (words, _) in kept],
        [tags for tags, _ in kept],
        _known([gold for _, (_, gold) in kept]),
    )
    return Outcome(_tag_accuracy(text), text)


def _evaluate_words(task: Task) -> Outcome:
    inputs, path = Inputs(task.config), task.config["predicted"]
    sentences = list(inputs.sentences())
    gold = _known([sentence.gold for sentence in sentences])
    if gold is None:
        raise InputError(
            "mode=evaluate needs gold: data.spaces=gold, or a data.format that marks words"
        )
    lines = list(inputs.lines(path))
    separator = str(task.config["separator"] or " ")
    predicted = SegmentedText(lines, gold, separator).spaced()
    check_same_text(predicted, path, gold, "the gold")
    metrics = evaluate(predicted, gold, units=[sentence.line for sentence in sentences])
    lexicon = Counter(word for line in predicted for word in nfc(line).split())
    text = SegmentedText(
        list(filter(str.strip, predicted)), list(filter(str.strip, gold)), lexicon=lexicon
    )
    return Outcome(metrics | task.judge.ratio_metrics(lexicon), text)


def _evaluate_tags(task: Task) -> Outcome:
    inputs, path = Inputs(task.config), task.config["predicted"]
    test = list(inputs.to_tag())
    words, gold = [words for words, _ in test], _known([tags for _, tags in test])
    if gold is None:
        raise InputError("mode=evaluate needs gold tags: data.format=tagged or conllu")
    predicted = list(tagged.word_tag_lines(inputs.lines(path), path))
    for number, (found, wanted) in enumerate(zip_longest(predicted, words, fillvalue=()), 1):
        if [nfc(word) for word, _ in found] != list(map(nfc, wanted)):
            raise InputError(
                f"{path}, sentence {number} lacks the gold's words: {' '.join(wanted)[:60]!r}"
            )
    text = TaggedText(words, [[tag for _, tag in sentence] for sentence in predicted], gold)
    return Outcome(_tag_accuracy(text), text)

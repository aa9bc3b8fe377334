"""mode=apply: stream new text through a saved model."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import Any, TypeVar

from segmenter import Segmenter, Tagger, evaluate, read_lines
from segmenter.corpus import tagged
from segmenter.corpus.formats import Sentence
from segmenter.errors import InputError
from segmenter.pipeline.data import supervision
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.modes.task import Outcome, Task, known, word_level
from segmenter.pipeline.run import outputs, writing
from segmenter.pipeline.settings import text_rules
from segmenter.report.excerpts import EXCERPT_SIZE, MARK, SegmentedText, TaggedText

_Item = TypeVar("_Item")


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


def apply_segmenter(task: Task, model: Segmenter) -> Outcome:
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
    added = text_rules(task.config)
    for name in "rules", "patterns", "letters":
        setattr(model, name, [*getattr(model.text_rules, name), *getattr(added, name)])
    if task.config["supervision"]["words"]:
        model.add_words(supervision.words(task.config), task.config["supervision"]["whole_words"])
        model.save(task.folder / "model.npz")
    if task.config["morphemes"] and not model.morphemes:
        raise InputError("this model has no morphemes: train it with morphemes=true")
    separator = task.config["separator"] or model.output_separator
    inputs = Inputs(task.config | {"morphemes": model.morphemes}, streaming=True)
    sentences, ahead = tee(inputs.sentences())
    pairs = zip(model.segment((sentence.line for sentence in ahead), MARK), sentences, strict=True)
    kept: list[tuple[str, Sentence]] = []
    pairs_kept = _kept(
        pairs, kept, lambda pair: len(pair[0]) + 50 if pair[1].gold is None else None
    )
    writing.write_lines(
        task.folder / "segmented.txt", (line.replace(MARK, separator) for line, _ in pairs_kept)
    )
    if model.morphemes:
        again = (sentence.line for sentence in inputs.sentences())
        found = model.segment(again, separator, morphemes=True)
        writing.write_lines(task.folder / "morphemes.txt", found)
    if inputs.document:
        morphemes = read_lines(task.folder / "morphemes.txt") if model.morphemes else None
        lines = read_lines(task.folder / "segmented.txt")
        outputs.write_document(task.folder, inputs.document, lines, morphemes)
    marked = known([sentence.gold for _, sentence in kept])
    gold = word_level(marked, model.morphemes)
    text = SegmentedText([line for line, _ in kept], gold, separator, model.spaces == "symbol")
    if gold is None:
        return Outcome({}, text)
    scored: dict[str, Any] = {
        "units": [sentence.line for _, sentence in kept],
        "digraphs": model.digraphs,
    }
    if marked and model.morphemes:
        found = model.segment(scored["units"], " ", morphemes=True)
        return Outcome(evaluate(found, marked, morphemes=True, **scored), text)
    return Outcome(evaluate(text.spaced(), gold, **scored), text)


def apply_tagger(task: Task, model: Tagger) -> Outcome:
    sentences, ahead = tee((inputs := Inputs(task.config, streaming=True)).to_tag())
    pairs = zip(model.viterbi(words for words, _ in ahead), sentences, strict=True)
    kept: list[tuple[list[str], tuple[list[str], list[str | None] | None]]] = []
    pairs_kept = _kept(pairs, kept, lambda pair: 20 * len(pair[0]) if pair[1][1] is None else None)
    writing.write_text(
        task.folder / "tagged.txt",
        (tagged.format_tagged(words, tags) for tags, (words, _) in pairs_kept),
    )
    outputs.write_conllu(task.folder, inputs, model.tags)
    text = TaggedText(
        [words for _, (words, _) in kept],
        [tags for tags, _ in kept],
        known([gold for _, (_, gold) in kept]),
    )
    return Outcome(text.scores(model.knows), text)

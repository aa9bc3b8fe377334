"""mode=train: sample, then write the output and the model."""

import shutil
from pathlib import Path

from segmenter import read_lines
from segmenter.corpus import tagged
from segmenter.corpus.alignment import bare
from segmenter.errors import InputError
from segmenter.pipeline import settings
from segmenter.pipeline.data import supervision
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.data.study import Study
from segmenter.pipeline.data.supervision import CORRECTIONS, PHRASES
from segmenter.pipeline.modes.task import Outcome, Task, known, word_level
from segmenter.pipeline.run import outputs, writing
from segmenter.pipeline.run.files import CHECKPOINT, DRAFT
from segmenter.report.excerpts import MARK, SegmentedText, TaggedText
from segmenter.segmentation.changes import changes
from segmenter.storage import replacing

_ENOUGH = 20


def train_segmenter(task: Task) -> Outcome:
    config, folder = task.config, task.folder
    model, study = settings.build_segmenter(config), Study.of(config)
    task.judge.check_apart(["".join(line) for line in study.lines])
    if config["revise"]:
        before = read_lines(Path(config["revise"], "segmented.txt"))
        with replacing(folder / DRAFT) as partial:
            shutil.copyfile(Path(config["revise"], DRAFT), partial)
    result = study.fit(
        model,
        callback=task.callback,
        progress=task.progress,
        checkpoint=folder / CHECKPOINT,
        checkpoint_seconds=config["checkpoint"]["seconds"],
        draft=folder / DRAFT,
    ).result
    separator, marked = model.output_separator, result.separated(MARK)
    lines = [line.replace(MARK, separator) for line in marked]
    morphemes, remark = result.morphemes if model.morphemes else None, ""
    outputs.write_segmentation(folder, result, lines, morphemes)
    if study.document:
        outputs.write_document(folder, study.document, lines, morphemes)
    if study.corrections:
        writing.write_lines(folder / CORRECTIONS, supervision.as_lines(config, study.corrections))
    if study.phrases:
        writing.write_lines(folder / PHRASES, study.phrases)
    if config["revise"]:
        if list(map(bare, before)) != list(map(bare, lines)) and not separator.strip():
            remark = "The text itself has changed since that run."
        elif len(before) == len(lines):
            outputs.write_changes(folder, found := changes(before, lines, separator))
            remark = str(found)
    if "estimated_token_fscore" in result.metrics and len(study.corrections) < _ENOUGH:
        remark += f"\nThe estimate rests on fewer than {_ENOUGH} sentences, and may be far off."
    model.save(folder / "model.npz")
    gold = word_level(study.gold, model.morphemes)
    text = SegmentedText(
        marked,
        gold,
        separator,
        model.spaces == "symbol",
        result.lexicon,
        morphemes,
        result.corrected,
    )
    metrics = result.metrics | task.judge.ratio_metrics(result.lexicon)
    return Outcome(metrics, text, result.history, result.candidates, remark.strip())


def train_tagger(task: Task) -> Outcome:
    model, inputs = settings.build_tagger(task.config), Inputs(task.config)
    if not inputs.data["test"]:
        raise InputError(
            "a tagger with data=file needs data.test=FILE, the text to tag, besides data.path"
        )
    model.fit(inputs.training_tags())
    test = list(inputs.to_tag())
    words, gold = [words for words, _ in test], known([tags for _, tags in test])
    result = model.sample(
        words,
        gold=gold,
        callback=task.callback,
        checkpoint=task.folder / CHECKPOINT,
        checkpoint_seconds=task.config["checkpoint"]["seconds"],
    )
    writing.write_text(task.folder / "tagged.txt", map(tagged.format_tagged, words, result.tags))
    outputs.write_conllu(task.folder, inputs, model.tags)
    model.save(task.folder / "model.npz")
    return Outcome(
        result.metrics, TaggedText(words, result.tags, gold, model.viterbi(words)), result.history
    )

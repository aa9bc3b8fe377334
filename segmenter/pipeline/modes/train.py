"""mode=train: sample, then write the output and the model."""

from segmenter.corpus import tagged
from segmenter.errors import InputError
from segmenter.pipeline import settings
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.modes.task import CHECKPOINT, Outcome, Task, known
from segmenter.pipeline.run import outputs
from segmenter.report.excerpts import MARK, SegmentedText, TaggedText


def train_segmenter(task: Task) -> Outcome:
    model, inputs = settings.build_segmenter(task.config), Inputs(task.config)
    sentences = list(inputs.sentences())
    gold = known([sentence.gold for sentence in sentences])
    task.judge.check_apart(["".join(sentence.line) for sentence in sentences])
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
    separator, marked = model.output_separator, result.separated(MARK)
    outputs.write_segmentation(
        task.folder, result, [line.replace(MARK, separator) for line in marked]
    )
    model.save(task.folder / "model.npz")
    text = SegmentedText(marked, gold, separator, model.spaces == "symbol", result.lexicon)
    return Outcome(
        result.metrics | task.judge.ratio_metrics(result.lexicon),
        text,
        result.history,
        result.candidates,
    )


def train_tagger(task: Task) -> Outcome:
    model, inputs = settings.build_tagger(task.config), Inputs(task.config)
    if not inputs.data["test"]:
        raise InputError(
            "model=hmm data=file needs data.test=FILE, the text to tag, besides data.path"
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
    outputs.write_text(task.folder / "tagged.txt", map(tagged.format_tagged, words, result.tags))
    model.save(task.folder / "model.npz")
    return Outcome(
        result.metrics, TaggedText(words, result.tags, gold, model.viterbi(words)), result.history
    )

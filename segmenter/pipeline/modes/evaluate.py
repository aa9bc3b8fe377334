"""mode=evaluate: score a file of predictions against the gold."""

from collections import Counter
from itertools import zip_longest

from segmenter import evaluate
from segmenter.corpus import tagged
from segmenter.corpus.alignment import check_same_text
from segmenter.corpus.characters import nfc, words_of
from segmenter.corpus.hyphens import levels_in
from segmenter.errors import InputError
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.modes.task import Outcome, Task, known
from segmenter.report.excerpts import SegmentedText, TaggedText


def evaluate_words(task: Task) -> Outcome:
    inputs, path = Inputs(task.config), task.config["predicted"]
    sentences = list(inputs.sentences())
    gold = known([sentence.gold for sentence in sentences])
    if gold is None:
        raise InputError(
            "mode=evaluate needs gold: data.spaces=gold, or a data.format that marks words"
        )
    separator = task.config["separator"] or " "
    if separator.strip() and any(separator in line for line in gold):
        raise InputError(f"separator {separator!r} cannot mark boundaries: the text holds it too")
    predicted = [line.replace(separator, " ") for line in inputs.predicted(path)]
    units, morphemes = [sentence.line for sentence in sentences], task.config["morphemes"]
    marked, truth = predicted, gold
    if morphemes:
        texts = list(map("".join, units))
        predicted, gold = ([each.words for each in levels_in(s, texts)] for s in (marked, truth))
    check_same_text(predicted, path, gold, "the gold")
    task.judge.check_apart(gold)
    digraphs = task.config["data"]["digraphs"]
    metrics = evaluate(marked, truth, units=units, digraphs=digraphs, morphemes=morphemes)
    lexicon = Counter(word for line in predicted for word in words_of(line))
    text = SegmentedText(
        list(filter(str.strip, predicted)), list(filter(str.strip, gold)), lexicon=lexicon
    )
    return Outcome(metrics | task.judge.ratio_metrics(lexicon), text)


def evaluate_tags(task: Task) -> Outcome:
    inputs, path = Inputs(task.config), task.config["predicted"]
    test = list(inputs.to_tag())
    words, gold = [words for words, _ in test], known([tags for _, tags in test])
    if gold is None:
        raise InputError("mode=evaluate needs gold tags: data.format=tagged or conllu")
    predicted = list(tagged.word_tag_lines(inputs.predicted(path), path))
    for number, (found, wanted) in enumerate(zip_longest(predicted, words, fillvalue=()), 1):
        if [nfc(word) for word, _ in found] != list(map(nfc, wanted)):
            raise InputError(
                f"{path}, sentence {number} lacks the gold's words: {' '.join(wanted)[:60]!r}"
            )
    text = TaggedText(words, [[str(tag) for _, tag in sentence] for sentence in predicted], gold)
    return Outcome(text.scores(), text)

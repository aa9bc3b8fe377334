"""The task of tagging parts of speech."""

from itertools import tee, zip_longest
from pathlib import Path

from segmenter import PointwiseSampler, RandomInit, Tagger
from segmenter.corpus.characters import nfc
from segmenter.corpus.lines import stream_lines
from segmenter.documents import tagged
from segmenter.errors import InputError
from segmenter.pipeline import settings
from segmenter.pipeline.config import Config
from segmenter.pipeline.data import leaks
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.run import writing
from segmenter.pipeline.tasks.task import Outcome, Task, keeping, known
from segmenter.report.excerpts import TaggedText


class Tagging(Task):
    @staticmethod
    def build(config: Config) -> Tagger:
        if settings.option(config, "init") != RandomInit():
            raise InputError("a tagger starts from random tags: init=random, without init.p")
        if settings.option(config, "sampler") != PointwiseSampler():
            raise InputError("a tagger has one sampler: sampler=pointwise")
        return Tagger(**settings.chain_arguments(config), tagset=config.data.tagset)

    def train(self) -> Outcome:
        model, inputs = self.build(self.config), Inputs(self.config)
        if not inputs.data.test:
            raise InputError(
                "a tagger with data=file needs data.test=FILE, the text to tag, besides data.path"
            )
        training = inputs.training_tags()
        model.fit(training)
        test = list(inputs.to_tag())
        words, gold = [words for words, _ in test], known(tags for _, tags in test)
        learnt = ("".join(word for word, _ in sentence) for sentence in training)
        remark = ""
        if gold and leaks.holds(learnt, map("".join, words)):
            remark = "data.path holds the sentences of data.test, so they are not scored."
            gold = None
        result = model.sample(words, gold=gold, **self.chain_keywords)
        writing.write_text(self.out / "tagged.txt", map(tagged.format_tagged, words, result.tags))
        self._write_conllu(inputs, model)
        model.save(self.out / "model.npz")
        text = TaggedText(words, result.tags, gold, model.viterbi(words))
        return Outcome(result.metrics, text, result.history, remark=remark)

    def apply(self, model: Tagger) -> Outcome:
        inputs = Inputs(self.config, streaming=True)
        inputs.data.tagset = inputs.data.tagset or _column(model)
        sentences, ahead = tee(inputs.to_tag())
        pairs = zip(model.viterbi(words for words, _ in ahead), sentences, strict=True)
        kept: list[tuple[list[str], tuple[list[str], list[str | None] | None]]] = []
        passed = keeping(
            pairs, kept, lambda pair: 20 * len(pair[0]) if pair[1][1] is None else None
        )
        rows = (tagged.format_tagged(words, tags) for tags, (words, _) in passed)
        writing.write_text(self.out / "tagged.txt", rows)
        self._write_conllu(inputs, model)
        words, gold = [words for _, (words, _) in kept], known(gold for _, (_, gold) in kept)
        text = TaggedText(words, [tags for tags, _ in kept], gold)
        return Outcome(text.scores(model.knows), text)

    def evaluate(self) -> Outcome:
        inputs, path = Inputs(self.config), str(self.config.predicted)
        test = list(inputs.to_tag())
        words, gold = [words for words, _ in test], known(tags for _, tags in test)
        if gold is None:
            raise InputError("mode=evaluate needs gold tags: data.format=tagged or conllu")
        predicted = list(tagged.word_tag_lines(inputs.predicted(path), path))
        for number, (found, wanted) in enumerate(zip_longest(predicted, words, fillvalue=()), 1):
            if [nfc(word) for word, _ in found] != list(map(nfc, wanted)):
                raise InputError(
                    f"{path}, sentence {number} lacks the gold's words: {' '.join(wanted)[:60]!r}"
                )
        text = TaggedText(words, [[str(tag) for _, tag in each] for each in predicted], gold)
        return Outcome(text.scores(), text)

    def _write_conllu(self, inputs: Inputs, model: Tagger) -> None:
        """The tags of tagged.txt in a copy of the input, if it is CoNLL-U and can be reread."""
        path, form, _ = inputs.file_to_tag
        if form == "conllu" and Path(path).is_file():
            tagset = _column(model) if inputs.tagset == "none" else inputs.tagset
            found = (
                row.rpartition("\t")[2] for row in stream_lines(self.out / "tagged.txt") if row
            )
            lines = tagged.retagged(inputs.lines(path), found, tagset)
            writing.write_lines(self.out / "tagged.conllu", lines)


def _column(model: Tagger) -> str:
    """That of its training file or, if that had none, the one that its tags fit."""
    return model.tagset or ("upos" if tagged.UPOS.issuperset(model.tags) else "xpos")

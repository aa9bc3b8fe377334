"""The task of glossing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from segmenter import Glosser, Segmenter, load, read_sentences
from segmenter.api.glossing import hidden
from segmenter.corpus.alignment import check_same_text
from segmenter.documents import interlinear
from segmenter.documents.document import Findings
from segmenter.documents.sentence import Sentence, identify
from segmenter.errors import InputError, warn
from segmenter.glossing import review, scores
from segmenter.glossing.model import Glossed, starred
from segmenter.pipeline import settings
from segmenter.pipeline.config import Config
from segmenter.pipeline.data import leaks, supervision
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.data.record import RecordFiles
from segmenter.pipeline.run import writing
from segmenter.pipeline.tasks import outputs
from segmenter.pipeline.tasks.task import NOTHING_NEW, Outcome, Task
from segmenter.report.interlinear import GlossedText
from segmenter.stages.changes import changes
from segmenter.stages.levels import has_its_spaces

_UNCERTAIN = 200


def _is_glossed(sentence: Sentence) -> bool:
    return any(m.gloss and not m.guessed for word in sentence.tokens or () for m in word.morphemes)


def sentences_of(inputs: Inputs, config: Config, known: Sequence[Sentence] = ()) -> list[Sentence]:
    """With their ids and, where the text has no spaces, the words that a segmenter finds."""
    sentences = identify(
        replace(e.sentence, text=e.gold) if e.gold else e.sentence for e in inputs.examples()
    )
    path = config.argument("model", "segmenter")
    rows = [
        k
        for k, each in enumerate(sentences)
        if not _is_glossed(each) and len(each.all_tokens) <= len(each.text.split())
    ]
    cut, texts = (
        [each for each in (*known, *sentences) if _is_glossed(each)],
        [sentences[k].text for k in rows],
    )
    longest = max((len(word.text) for each in cut for word in each.all_tokens), default=20)
    if not path and (
        has_its_spaces(texts)
        or 4 * sum(len(w) > longest for t in texts for w in t.split()) <= len(texts)
    ):
        return sentences
    given = [[word.text for word in each.all_tokens] for each in cut]
    model = load(path) if path else Segmenter.universal().fit(texts, supervised=given)
    if model.task != "segment":
        raise InputError(f"model.segmenter must be a model that finds words, which {path} is not")
    for row, found in zip(
        rows, model.analyse(texts) if path else model.result.sentences, strict=True
    ):
        sentences[row] = replace(
            sentences[row],
            tokens=tuple(replace(w, morphemes=(), guessed=True) for w in found.all_tokens),
        )
    return sentences


class Glossing(Task):
    @staticmethod
    def build(config: Config) -> Glosser:
        return Glosser(translations=settings.option(config, "model").translations)

    def train(self) -> Outcome:
        model, inputs = self.build(self.config), Inputs(self.config)
        sentences = sentences_of(inputs, self.config)
        test = inputs.of_test()
        tested = sentences_of(test, self.config, sentences) if test else []
        reader = supervision.Reader(self.config, sentences)
        earlier, knowledge = supervision.knowledge(reader)
        if any(map(_is_glossed, tested)):
            taught = [each.text for each in sentences if _is_glossed(each)]
            corrected = [each.sentence.text for each in knowledge.corrections()]
            gold = list(filter(_is_glossed, tested))
            leaks.check_apart("data.path", taught, gold)
            leaks.check_apart("supervision.sentences", corrected, gold)
        result = model.fit(sentences, knowledge=knowledge, progress=self.place.progress).result
        model.save(self.out / "model.npz")
        RecordFiles.inside(self.out, reader).save(knowledge)
        self._write_reviews(model, sentences)
        if test and self.config.revise and inputs.has_copies:
            own = Findings([starred(each) for each in result.sentences])
            outputs.write_copies(self.place, inputs, "glossed_training", own)
        outcome = (
            self._test(model, test, tested) if test else self._finish(inputs, list(result), None)
        )
        outcome.metrics = (result.sizes if test else result.metrics) | outcome.metrics
        if self.config.revise:
            before, after = (
                self._gloss_lines(folder / "glossed.txt")
                for folder in (Path(self.config.revise), self.out)
            )
            found = changes(before, after, " ", edited=len(before) != len(after))
            outputs.write_changes(self.out, found)
            outcome.remark = str(found)
            if earlier == knowledge and not found.lines:
                warn(f"{NOTHING_NEW}: name supervision.sentences or .lexicon")
        return outcome

    @staticmethod
    def _gloss_lines(path: Path) -> list[str]:
        return [interlinear.line_of(each, "gloss") for each in read_sentences(path, "toolbox")]

    def apply(self, model: Glosser) -> Outcome:
        if path := self.config.supervision.lexicon:
            model.relearn(
                model.knowledge.adding([supervision.Reader(self.config).dictionary(path)])
            )
            model.save(self.out / "model.npz")
        inputs = Inputs(self.config)
        sentences = sentences_of(
            inputs, self.config, [each.sentence for each in model.result._lessons]
        )
        if all(_is_glossed(each) for each in sentences if each.text.strip()):
            return self._test(model, inputs, sentences)
        return self._finish(inputs, model.analyse(sentences), None)

    def _test(self, model: Glosser, inputs: Inputs, sentences: list[Sentence]) -> Outcome:
        """What is glossed there is gold: the model is not shown it, and the copies keep it."""
        given = self.config.argument("model", "given") == "morphemes"
        found = model.analyse(
            hidden(each, given) if _is_glossed(each) else each for each in sentences
        )
        return self._finish(inputs, found, sentences if any(map(_is_glossed, sentences)) else None)

    def _finish(self, inputs: Inputs, found: list[Glossed], gold: list[Sentence] | None) -> Outcome:
        plain = [each.sentence for each in found]
        writing.write_text(
            self.out / "glossed.txt",
            (interlinear.record(each) for each in plain if each.text.strip()),
        )
        if inputs.has_copies:
            own = [
                None if gold and _is_glossed(gold[k]) else starred(each)
                for k, each in enumerate(plain)
            ]
            outputs.write_copies(self.place, inputs, "glossed", Findings(own))
        rows = (
            (
                each.sentence.id,
                place,
                own[0].word.text,
                rank,
                *(interlinear.joined(word, part) for part in ("form", "gloss")),
                round(chance, 4),
            )
            for each in found
            for place, own in enumerate(each.alternatives, 1)
            for rank, (word, chance) in enumerate(own, 1)
            if own[0].probability < 1 and (rank == 1 or chance > 0.005)
        )
        columns = "id", "position", "word", "rank", "morphemes", "glosses", "probability"
        writing.write_table(self.out / "alternatives.csv", columns, rows)
        doubts = (
            (k + 1, round(found[k].expected_errors, 3), plain[k].text, plain[k].id)
            for k in review.most_instructive(found, _UNCERTAIN)
        )
        writing.write_table(
            self.out / "uncertain.csv", ("line", "expected_errors", "sentence", "id"), doubts
        )
        metrics = (
            scores.accuracies(plain, gold) | scores.of_alternatives(found, gold) if gold else {}
        )
        chances = [
            [own[0].probability if own else 0 for own in each.alternatives] for each in found
        ]
        return Outcome(metrics, GlossedText(plain, gold, chances))

    def _write_reviews(self, model: Glosser, sentences: list[Sentence]) -> None:
        result, texts = model.result, {each.place: each.sentence for each in model.result._lessons}
        entries = (
            (e.form, " ".join(e.variants), e.gloss, e.tokens, texts[e.sentences[0]].text)
            for e in result.morphemes
        )
        writing.write_table(
            self.out / "lexicon.csv", ("form", "variants", "gloss", "count", "example"), entries
        )
        columns = "kind", "subject", "usually", "usual_count", "here", "count", "id", "sentence"
        odd = (
            (*each[:-1], texts[each.sentence].id, texts[each.sentence].text)
            for each in result.disagreements
        )
        writing.write_table(self.out / "disagreements.csv", columns, odd)
        if rows := review.unpaired(sentences):
            lines = (
                (
                    sentences[k].id,
                    sentences[k].text,
                    *(interlinear.line_of(sentences[k], p) for p in ("form", "gloss")),
                )
                for k in rows
            )
            writing.write_table(
                self.out / "unpaired.csv", ("id", "sentence", "morphemes", "glosses"), lines
            )

    def evaluate(self) -> Outcome:
        inputs, path = Inputs(self.config), str(self.config.predicted)
        gold = [
            each.sentence
            for each in (inputs.of_test() or inputs).examples()
            if each.sentence.text.strip()
        ]
        found = read_sentences(
            path, encoding=inputs.data.predicted_encoding or inputs.data.encoding
        )
        check_same_text(
            [each.text for each in found], path, [each.text for each in gold], "the gold"
        )
        if not any(map(_is_glossed, gold)):
            raise InputError("mode=evaluate needs gold: sentences that are glossed")
        return Outcome(scores.accuracies(found, gold), GlossedText(found, gold))

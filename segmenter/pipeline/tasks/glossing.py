"""The task of glossing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from segmenter import Glosser, Segmenter, load, read_sentences
from segmenter.api.glossing import hidden
from segmenter.api.unspaced import with_words
from segmenter.corpus.alignment import check_same_text
from segmenter.documents import interlinear
from segmenter.documents.document import GLOSSING, Layout, morphemes_in
from segmenter.documents.sentence import Guess, Sentence, Word, identify
from segmenter.errors import InputError, warn
from segmenter.glossing import review, scores
from segmenter.glossing.model import Glossed, starred
from segmenter.learning.knowledge import Knowledge
from segmenter.pipeline import settings
from segmenter.pipeline.config import Config, listed
from segmenter.pipeline.data import leaks
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.run import writing
from segmenter.pipeline.tasks import outputs, supervision
from segmenter.pipeline.tasks.supervision import Teacher
from segmenter.pipeline.tasks.task import NOTHING_NEW, Outcome, Task
from segmenter.project.corrections import Corrector
from segmenter.report.interlinear import GlossedText
from segmenter.stages.changes import changes

_UNCERTAIN = 200
_UNLIKELY = 0.005  # alternatives below this are not written


def sentences_of(inputs: Inputs) -> list[Sentence]:
    """With their ids. A glosser is shown the words, even where those are gold to a segmenter."""
    return identify(
        replace(sentence, text=gold.text) if gold else sentence
        for sentence, gold in inputs.examples()
    )


def word_finder(config: Config) -> Segmenter | None:
    """The model that `model.segmenter` names."""
    if not (path := config.argument("model", "segmenter")):
        return None
    if not isinstance(model := load(path), Segmenter):
        raise InputError(f"model.segmenter must be a model that finds words, which {path} is not")
    return model


def _layout(model: Glosser) -> Layout:
    entries = (entry for entry, _ in model.knowledge.entries())
    return replace(GLOSSING, known=[*entries, *morphemes_in(model.result.given)])


def _check_apart(sentences: list[Sentence], knowledge: Knowledge, tested: list[Sentence]) -> None:
    if gold := [each for each in tested if each.is_glossed]:
        taught = [each.text for each in sentences if each.is_glossed]
        corrected = [each.sentence.text for each in knowledge.corrections()]
        leaks.check_apart("data.path", taught, gold)
        leaks.check_apart("supervision.sentences", corrected, gold)


def _alternatives(found: Sequence[Glossed]) -> Iterator[tuple[object, ...]]:
    for each in found:
        for place, ranked in enumerate(each.alternatives, 1):
            for rank, (word, chance) in enumerate(ranked, 1):
                if _is_new_guess(word) and (rank == 1 or chance > _UNLIKELY):
                    lines = (interlinear.joined(word, part) for part in ("form", "gloss"))
                    yield each.sentence.id, place, word.text, rank, *lines, round(chance, 4)


def _is_new_guess(word: Word) -> bool:
    return not word.pending and any(each.guessed & ~Guess.CATEGORY for each in word.morphemes)


class Glossing(Task):
    @staticmethod
    def build(config: Config) -> Glosser:
        return Glosser(translations=settings.option(config, "model").translations)

    def train(self) -> Outcome:
        model, inputs = self.build(self.config), Inputs(self.config)
        sentences, finder = sentences_of(inputs), word_finder(self.config)
        earlier, knowledge = Teacher(self.config, "gloss", inputs, sentences).knowledge(self.place)
        corrected = [each.sentence for each in knowledge.corrections()]
        sentences = with_words(sentences, finder, corrected)
        test = inputs.of_test()
        tested = with_words(sentences_of(test), finder, sentences) if test else []
        _check_apart(sentences, knowledge, tested)
        result = model.fit(sentences, knowledge=knowledge, progress=self.place.progress).result
        model.save(self.out / "model.npz")
        supervision.save(model.knowledge, self.out)
        self._write_reviews(model, sentences)
        outputs.write_pending(self.out, result.given)
        outputs.write_look_alikes(self.out, sentences)
        if test is None:
            outcome = self._finish(model, inputs, list(result), None)
            outcome.metrics = result.metrics | outcome.metrics
        else:
            if self.config.revise and inputs.has_copies:
                filled = list(map(starred, result.sentences))
                outputs.write_copies(self.place, inputs, "glossed_training", filled, _layout(model))
            outcome = self._test(model, test, tested)
            outcome.metrics = result.sizes | outcome.metrics
        if self.config.revise:
            outcome.remark = self._compare(Path(self.config.revise), earlier == knowledge)
        return outcome

    def _compare(self, revised: Path, knows_no_more: bool) -> str:
        before = self._gloss_lines(revised / "glossed.txt")
        after = self._gloss_lines(self.out / "glossed.txt")
        found = changes(before, after, " ", edited=len(before) != len(after))
        outputs.write_changes(self.out, found)
        if knows_no_more and not found.lines:
            warn(f"{NOTHING_NEW}: name supervision.sentences or .lexicon")
        return str(found)

    @staticmethod
    def _gloss_lines(path: Path) -> list[str]:
        return [interlinear.line_of(each, "gloss") for each in read_sentences(path, "toolbox")]

    def apply(self, model: Glosser) -> Outcome:
        if paths := listed(self.config.supervision.lexicon):
            dictionaries = map(supervision.reader_for(self.config).dictionary, paths)
            model.relearn(model.knowledge.adding(dictionaries))
            model.save(self.out / "model.npz")
        inputs = Inputs(self.config)
        sentences, known = sentences_of(inputs), [each.sentence for each in model.result.lessons]
        is_gold = all(each.is_glossed for each in sentences if each.text.strip())
        if not is_gold:
            teacher = Teacher(self.config, "gloss", inputs, sentences)
            work = teacher.with_snapshot(Knowledge(), self.place)
            sentences = Corrector(sentences).applied(work).sentences
        sentences = with_words(sentences, word_finder(self.config), known)
        if is_gold:
            return self._test(model, inputs, sentences)
        outputs.write_pending(self.out, sentences)
        return self._finish(model, inputs, model.analyse(sentences), None)

    def _test(self, model: Glosser, inputs: Inputs, sentences: list[Sentence]) -> Outcome:
        """What is glossed there is gold: the model is not shown it, and the copies keep it."""
        given = self.config.argument("model", "given") == "morphemes"
        found = model.analyse(hidden(s, given) if s.is_glossed else s for s in sentences)
        has_gold = any(each.is_glossed for each in sentences)
        return self._finish(model, inputs, found, sentences if has_gold else None)

    def _finish(
        self, model: Glosser, inputs: Inputs, found: list[Glossed], gold: list[Sentence] | None
    ) -> Outcome:
        filled = [each.sentence for each in found]
        records = (interlinear.record(each) for each in filled if each.text.strip())
        writing.write_text(self.out / "glossed.txt", records)
        if inputs.has_copies:
            written = [
                None if gold and gold[row].is_glossed else starred(each)
                for row, each in enumerate(filled)
            ]
            outputs.write_copies(self.place, inputs, "glossed", written, _layout(model))
        columns = "id", "position", "word", "rank", "morphemes", "glosses", "probability"
        writing.write_table(self.out / "alternatives.csv", columns, _alternatives(found))
        doubts = (
            (row + 1, round(found[row].expected_errors, 3), filled[row].text, filled[row].id)
            for row in review.most_instructive(found, _UNCERTAIN)
        )
        writing.write_table(
            self.out / "uncertain.csv", ("line", "expected_errors", "sentence", "id"), doubts
        )
        metrics = {}
        if gold:
            metrics = scores.accuracies(filled, gold) | scores.of_alternatives(found, gold)
        return Outcome(metrics, GlossedText(filled, gold, [each.probabilities for each in found]))

    def _write_reviews(self, model: Glosser, sentences: list[Sentence]) -> None:
        result = model.result
        taught = {each.place: each.sentence for each in result.lessons}
        entries = (
            (e.form, " ".join(e.variants), e.gloss, e.tokens, taught[e.sentences[0]].text, e.type)
            for e in result.morphemes
        )
        writing.write_table(
            self.out / "lexicon.csv",
            ("form", "variants", "gloss", "count", "example", "type"),
            entries,
        )
        columns = "kind", "subject", "usually", "usual_count", "here", "count", "id", "sentence"
        disagreements = (
            (*each[:-1], taught[each.sentence].id, taught[each.sentence].text)
            for each in result.disagreements
        )
        writing.write_table(self.out / "disagreements.csv", columns, disagreements)
        if unpaired := [sentences[row] for row in review.unpaired(sentences)]:
            lines = (
                (s.id, s.text, interlinear.line_of(s, "form"), interlinear.line_of(s, "gloss"))
                for s in unpaired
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
        if not any(each.is_glossed for each in gold):
            raise InputError("mode=evaluate needs gold: sentences that are glossed")
        return Outcome(scores.accuracies(found, gold), GlossedText(found, gold))

"""The task of finding words."""

import json
import shutil
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import compress, tee
from pathlib import Path
from typing import Any, cast

from segmenter import Segmenter, Sentence, corpus_stats, evaluate, read_lines
from segmenter.corpus.alignment import check_same_text, is_filled
from segmenter.corpus.characters import words_of
from segmenter.corpus.rules import TextRules
from segmenter.documents.document import Example, Layout
from segmenter.documents.marks import levels, levels_in
from segmenter.errors import InputError, warn
from segmenter.learning.knowledge import Knowledge
from segmenter.pipeline import settings
from segmenter.pipeline.config import Config
from segmenter.pipeline.data import leaks
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.data.portions import how_many
from segmenter.pipeline.run import writing
from segmenter.pipeline.run.files import DRAFT, TEST
from segmenter.pipeline.run.revising import copy_draft
from segmenter.pipeline.tasks import outputs, supervision
from segmenter.pipeline.tasks.supervision import Teacher
from segmenter.pipeline.tasks.task import NOTHING_NEW, Outcome, Task, keeping, known
from segmenter.report.excerpts import MARK, SegmentedText
from segmenter.reuse import reused
from segmenter.stages.changes import changes
from segmenter.stages.writing import with_work_of

_ENOUGH = 20
_NEEDS_GOLD = "needs gold: data.spaces=gold, or a data.format that marks words"


def _word_level(gold: list[str] | None, morphemes: bool) -> list[str] | None:
    return [levels(line).words for line in gold] if gold and morphemes else gold


def _gold_lines(examples: Iterable[Example]) -> list[str] | None:
    """With spaces between their words, as the scorers take them."""
    return known(each.gold.text if each.gold else None for each in examples)


def _is_filled(example: Example) -> bool:
    return is_filled(example.sentence.text)


def _keeping_edits(given: Sentence, found: Sentence) -> Sentence:
    """A person's cuts in an earlier copy stand in the very fields that are written again."""
    has_cuts = any(word.cut_by_person or word.pending for word in given.tokens or ())
    return with_work_of(given, found) if has_cuts else found


def _placed(outcome: Outcome, inputs: Inputs | None) -> Outcome:
    """With what the inputs know of its sentences and words."""
    if inputs and inputs.places:
        cast(SegmentedText, outcome.text).places = inputs.places
        taken = sum(place is not None for place in inputs.places)
        outcome.metrics = outcome.metrics | {"sentences": taken}
    for text in outcome.text, outcome.test:
        if inputs and inputs.transcriber and isinstance(text, SegmentedText):
            text.by_word.spell(inputs.transcriber.spellings)
    return outcome


class Segmenting(Task):
    @staticmethod
    def build(config: Config) -> Segmenter:
        data = config.data
        return Segmenter(
            **settings.chain_arguments(config),
            base=settings.option(config, "base"),
            init=settings.option(config, "init"),
            sampler=settings.option(config, "sampler"),
            spaces="symbol" if data.spaces == "symbol" else "fixed",
            digraphs=data.digraphs,
            punctuation=data.punctuation,
            rules=data.rules,
            patterns=data.patterns,
            letters=data.letters,
            repeats=data.repeats,
            word_weight=config.supervision.word_weight,
            whole_words=config.supervision.whole_words,
            separator=config.separator,
            morphemes=config.morphemes,
        )

    def train(self) -> Outcome:
        config, model = self.config, self.build(self.config)
        inputs, examples = self._read() if Inputs.are_named(config) else (None, [])
        test = self._held_out(inputs)
        tested_sentences = []
        if test and config.data.test:
            tested_sentences = [each.sentence for each in test.examples()]
            texts = [each.sentence.text for each in examples]
            leaks.check_apart("data.path", texts, tested_sentences)
        part = config.supervision.gold_part
        if inputs and part is not None and settings.trains_on_gold(config):
            taught = how_many("supervision.gold_part", part, sum(map(_is_filled, examples)))
            outcome = self._train_on_gold(model, inputs, examples, taught, test is not None)
        else:
            outcome = self._train(model, inputs, examples, tested_sentences)
        if test:
            tested = self._segment(model, test, TEST)
            outcome.metrics = outcome.metrics | {TEST + k: v for k, v in tested.metrics.items()}
            outcome.metrics["sentences"] = sum(map(_is_filled, examples))
            outcome.test = cast(SegmentedText, tested.text)
        return _placed(outcome, inputs)

    def _read(self) -> tuple[Inputs, list[Example]]:
        def read() -> tuple[Inputs, list[Example]]:
            inputs = Inputs(self.config)
            return inputs, list(inputs.examples())

        hashes = self.place.input_hashes
        if "data.path" not in hashes:
            return read()  # a pipe, or a file that is missing
        return reused("examples", (self.config.data, self.config.morphemes, hashes), read)

    def _held_out(self, inputs: Inputs | None) -> Inputs | None:
        """Read before the training, so that a fault in it costs no time."""
        data = self.config.data
        if inputs is None:
            for key in ("test", "hold_out", "size", "shuffle"):
                if getattr(data, key) is not None:
                    raise InputError(f"data.{key} needs data.path=FILE, a text to learn from")
            return None
        # The text to learn from need not have gold, but this is here for its gold.
        hidden = data.spaces == "fixed" and not self.config.morphemes
        test = inputs.of_test("gold" if hidden else None)
        if test and not any(_gold_lines(test.examples()) or ()):
            raise InputError(f"data.{'test' if data.test else 'hold_out'} {_NEEDS_GOLD}")
        return test

    def _train_on_gold(
        self, model: Segmenter, inputs: Inputs, examples: list[Example], count: int, has_test: bool
    ) -> Outcome:
        """The rest is new text to the model, even a sentence that the first part has too."""
        rows = [row for row, each in enumerate(examples) if _is_filled(each)]
        if not any(_gold_lines(examples) or ()):
            raise InputError(f"supervision.gold_part {_NEEDS_GOLD}")
        if count == len(rows) and not has_test:
            raise InputError("supervision.gold_part leaves nothing to score: add data.hold_out")
        part = [examples[row] for row in rows[:count]]
        sentences = [each.sentence for each in part]
        knowledge = Teacher(self.config, "segment", inputs, sentences).with_config(Knowledge())
        taught = list(map(supervision.as_taught, part))
        model.fit(sentences, supervised=taught, knowledge=knowledge)
        model.save(self.out / "model.npz")
        outcome = self._segment(model, inputs, unscored=set(rows[:count]))
        text = cast(SegmentedText, outcome.text)
        text.lexicon = Counter(word for line in text.spaced() for word in words_of(line))
        outcome.metrics |= {"taught_sentences": count} | self.place.judge.ratio_metrics(
            text.lexicon
        )
        return outcome

    def _train(
        self,
        model: Segmenter,
        inputs: Inputs | None,
        examples: list[Example],
        tested_sentences: list[Sentence],
    ) -> Outcome:
        config, judge = self.config, self.place.judge
        sentences, gold = [e.sentence for e in examples], _gold_lines(examples)
        judge.check_apart([each.text for each in sentences])
        texts = None if model.spaces == "symbol" else inputs  # no correction fits such a text
        teacher = Teacher(config, "segment", texts, sentences, model.takes_phrases)
        earlier, knowledge = teacher.knowledge(self.place)
        corrected = [each.sentence.text for each in knowledge.corrections()]
        leaks.check_apart("supervision.sentences", corrected, tested_sentences)
        if self.place.draft:
            shutil.copyfile(self.place.draft, self.out / DRAFT)
        elif config.revise:
            copy_draft(Path(config.revise), self.out / DRAFT, earlier == knowledge)
        result = model.fit(
            sentences,
            gold=gold,
            knowledge=knowledge,
            progress=self.place.progress,
            draft=self.out / DRAFT,
            **self.chain_keywords,
        ).result
        separator, marked = model.output_separator, result.separated(MARK)
        lines = {"words": [line.replace(MARK, separator) for line in marked]}
        lines |= {level: result.marked(level) for level in model.levels[1:]}
        outputs.write_segmentation(self.out, result, lines)
        if inputs and inputs.has_copies:
            layout = Layout(tuple(model.levels), separator)
            outputs.write_copies(self.place, inputs, "segmented", result.sentences, layout)
            outputs.write_pending(self.out, result.sentences)
            outputs.write_look_alikes(self.out, sentences)
        supervision.save(model.knowledge, self.out)
        model.save(self.out / "model.npz")
        remarks = (
            [self._compare(lines["words"], separator, earlier, knowledge)] if config.revise else []
        )
        if "estimated_token_fscore" in result.metrics and result.metrics["corrections"] < _ENOUGH:
            remarks.append(
                f"The estimate rests on fewer than {_ENOUGH} sentences, and may be far off."
            )
        parses = outputs.write_parses(self.out, result.parses) if result.parses else None
        if parses and parses.vowels and config.argument("model", "vowels") is None:
            remarks.append(f"Vowels, guessed (or set model.vowels): {' '.join(parses.vowels)}")
        text = SegmentedText(
            marked,
            _word_level(gold, model.morphemes),
            separator,
            model.spaces == "symbol",
            result.lexicon,
            lines.get("morphemes"),
            result.corrected,
            parses=parses,
        )
        metrics = result.metrics | judge.ratio_metrics(result.lexicon)
        return Outcome(metrics, text, result.history, result.candidates, "\n".join(remarks))

    def _compare(self, lines: list[str], separator: str, earlier: Knowledge, now: Knowledge) -> str:
        """With the run that is revised."""
        before = read_lines(Path(str(self.config.revise), "segmented.txt"))
        outputs.write_changes(self.out, found := changes(before, lines, separator, edited=True))
        edits = sum(
            "".join(words_of(old.replace(separator, " ")))
            != "".join(words_of(new.replace(separator, " ")))
            for _, old, new in found.lines
        )
        if earlier == now and not found.lines:
            warn(f"{NOTHING_NEW}: name supervision.sentences, .words or .phrases")
        return f"{found}" + f"\nThe text itself has changed in {edits:,} of them." * bool(edits)

    def _adapt(self, model: Segmenter) -> None:
        """To the rules and words of this config."""
        data, given = self.config.data, self.config.supervision
        if data.digraphs and list(data.digraphs) != list(model.digraphs):
            raise InputError(
                f"data.digraphs differs from the model's own, {list(model.digraphs)}: leave it out"
            )
        if data.spaces != "fixed" and (data.spaces == "symbol") != (model.spaces == "symbol"):
            raise InputError(
                f"data.spaces={data.spaces} does not suit a model with spaces={model.spaces}"
            )
        if self.config.morphemes and not model.morphemes:
            raise InputError("this model has no morphemes: train it with morphemes=true")
        model.punctuation = data.punctuation or model.punctuation
        added = TextRules(rules=data.rules, patterns=data.patterns, letters=data.letters)
        in_force = model.text_rules
        model.rules = [*in_force.rules, *added.rules]
        model.patterns = [*in_force.patterns, *added.patterns]
        model.letters = [*in_force.letters, *added.letters]
        if given.words:
            model.add_words(
                supervision.reader_for(self.config).words(given.words), given.whole_words
            )
            model.save(self.out / "model.npz")

    def apply(self, model: Segmenter) -> Outcome:
        self._adapt(model)
        inputs = Inputs(replace(self.config, morphemes=model.morphemes), streaming=True)
        return _placed(self._segment(model, inputs), inputs)

    def _segment(
        self, model: Segmenter, inputs: Inputs, prefix: str = "", unscored: Collection[int] = ()
    ) -> Outcome:
        """With a trained model. `prefix` begins the names of the files."""
        separator = self.config.separator or model.output_separator
        examples, ahead = tee(inputs.examples())
        pairs = zip(model.segment((each.line for each in ahead), MARK), examples, strict=True)
        kept: list[tuple[str, Example]] = []
        passed = keeping(
            pairs, kept, lambda pair: len(pair[0]) + 50 if pair[1].gold is None else None
        )
        paths = {level: self.out / (prefix + outputs.text_name(level)) for level in model.levels}
        writing.write_lines(paths["words"], (line.replace(MARK, separator) for line, _ in passed))
        for level in model.levels[1:]:
            again = (each.line for each in inputs.examples())
            writing.write_lines(paths[level], model.marked(again, level, separator))
        if inputs.has_copies:
            given = [each.sentence for each in inputs.examples()]
            sentences = list(map(_keeping_edits, given, model.analyse(given)))
            layout = Layout(tuple(model.levels), separator)
            outputs.write_copies(self.place, inputs, f"{prefix}segmented", sentences, layout)
        marked = _gold_lines(each for _, each in kept)
        gold = _word_level(marked, model.morphemes)
        text = SegmentedText([line for line, _ in kept], gold, separator, model.spaces == "symbol")
        text.unscored = unscored
        flags = [row not in unscored for row in range(len(kept))]
        marked = list(compress(marked or (), flags))
        if not any(map(is_filled, marked)):
            return Outcome({}, text)
        units = [each.line for _, each in compress(kept, flags)]
        found = (
            model.segment(units, " ", morphemes=True)
            if model.morphemes
            else compress(text.spaced(), flags)
        )
        scored: Any = {"units": units, "digraphs": model.digraphs, "morphemes": model.morphemes}
        return Outcome(evaluate(found, marked, **scored), text)

    def evaluate(self) -> Outcome:
        inputs, path, judge = Inputs(self.config), str(self.config.predicted), self.place.judge
        examples = list(inputs.examples())
        if (truth := _gold_lines(examples)) is None:
            raise InputError(f"mode=evaluate {_NEEDS_GOLD}")
        separator = self.config.separator or " "
        if separator.strip() and any(separator in line for line in truth):
            raise InputError(
                f"separator {separator!r} cannot mark boundaries: the text holds it too"
            )
        marked = [line.replace(separator, " ") for line in inputs.predicted(path)]
        units, predicted, gold = [each.line for each in examples], marked, truth
        if morphemes := self.config.morphemes:
            texts = list(map("".join, units))
            predicted, gold = (
                [each.words for each in levels_in(s, texts)] for s in (marked, truth)
            )
        check_same_text(predicted, path, gold, "the gold")
        judge.check_apart(gold)
        digraphs = self.config.data.digraphs
        metrics = evaluate(marked, truth, units=units, digraphs=digraphs, morphemes=morphemes)
        lexicon = Counter(word for line in predicted for word in words_of(line))
        predicted, gold = (list(filter(str.strip, lines)) for lines in (predicted, gold))
        text = SegmentedText(predicted, gold, lexicon=lexicon)
        return _placed(Outcome(metrics | judge.ratio_metrics(lexicon), text), inputs)

    def stats(self) -> Outcome:
        inputs = Inputs(self.config, unit="phone")
        data, syllables = inputs.data, None
        if data.format == "prepared":
            raise InputError("mode=stats needs words, and data.format=prepared has none")
        if data.phonemes or (
            data.format == "wordseg"
            and any(";esyll" in line for line in inputs.lines(str(data.path)))
        ):
            syllables = [each.line for each in Inputs(self.config, unit="syllable").examples()]
        examples = list(inputs.examples())
        units = [each.line for each in examples]
        gold = _word_level(_gold_lines(examples), self.config.morphemes)
        spaced = gold or list(map(str, units))
        found = corpus_stats(spaced, units=units, syllables=syllables, digraphs=data.digraphs)
        if found["corpus"]["nutts"] == found["words"]["tokens"]:
            warn("every line is one word: mode=stats needs text with its spaces, or gold")
        writing.write_lines(self.out / "stats.json", [json.dumps(found, indent=2)])
        metrics = {f"{part}_{key}": value for part in found for key, value in found[part].items()}
        lexicon = Counter(word for line in spaced for word in words_of(line))
        return Outcome(metrics, SegmentedText(spaced, None, lexicon=lexicon))

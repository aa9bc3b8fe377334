"""Reading the files that the `supervision` keys name."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from pathlib import Path

from segmenter import read_sentences
from segmenter.corpus.alignment import bare
from segmenter.corpus.lines import ENCODING, read_lines
from segmenter.documents import marks, plain, word_lists
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Sentence, as_given, identify
from segmenter.documents.tables import Table, as_typed
from segmenter.errors import InputError, warn
from segmenter.learning.knowledge import (
    Correction,
    Dictionary,
    Item,
    Knowledge,
    Phrase,
    WordEntries,
    WordList,
)
from segmenter.pipeline.config import Config
from segmenter.pipeline.data.record import CORRECTIONS, PHRASES, RecordFiles
from segmenter.pipeline.run.run_file import RunFile

_UNCHECKED_ROWS = 10


def _is_table(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv"))


class Reader:
    """Of what a user writes about `sentences`, in the notation of one run."""

    def __init__(self, config: Config, sentences: Sequence[Sentence] = ()) -> None:
        self.config, self.sentences = config, sentences
        self.texts = [sentence.text for sentence in sentences]
        self.notation = marks.Notation(self.texts, config.morphemes, config.separator or " ")
        self.is_glossing = config.argument("model", "_target_") == "segmenter.GlossingModel"
        self.has_units = bool(config.data.format in plain.UNIT_FORMATS or config.data.phonemes)

    def _encoding(self, path: str) -> str:
        # These are likely to be this program's own.
        is_own = _is_table(path) or path.endswith((CORRECTIONS, PHRASES))
        usual = ENCODING if is_own else self.config.data.encoding
        return str(self.config.supervision.encoding or usual)

    def _lines(self, path: str) -> list[str]:
        return read_lines(path, self._encoding(path), "supervision.encoding")

    def parsed(self, lines: Sequence[str], path: str) -> list[Correction]:
        unit = self.config.data.unit
        given = plain.wordseg_words(lines, path, unit) if self.has_units else lines
        return list(map(Correction, self.notation.read(given)))

    def line(self, sentence: Sentence) -> str:
        """The inverse of `parsed`."""
        if not self.has_units:
            return marks.written(sentence)
        between = " ;esyll " if self.config.data.unit == "syllable" else " "
        words = map(marks.marked_units, sentence.all_tokens)
        return " ".join(f"{between.join([*units, ''])};eword" for units in words)

    def corrections(self, path: str) -> list[Correction]:
        lines = self._lines(path)
        # Whatever it has been renamed to.
        if _is_table(path) or "expected_errors" in next(filter(str.strip, lines)):
            return self._from_table(path)
        return self.parsed(
            lines if self.has_units else [*plain.spaced_sentences(lines, path)], path
        )

    @cached_property
    def _ids(self) -> list[str]:
        return [each.id for each in identify(self.sentences)]

    def _from_table(self, path: str) -> list[Correction]:
        options = ReadOptions(field="sentence", encoding=self._encoding(path))
        table = Table(path, options, "supervision.encoding")
        numbered = zip(table.column("line"), table.column("sentence"), strict=True)
        rows = [(number.strip(), as_typed(cell)) for number, cell in numbered if cell.strip()]
        if not rows:
            raise InputError(f"{path} has no sentences")
        own = self._outputs(Path(path).parent)
        unchanged = len(list(takewhile(lambda row: row[1] in own, reversed(rows))))
        if unchanged >= _UNCHECKED_ROWS:
            warn(
                f"the last {unchanged} rows of {path} are as the run wrote them, and count as "
                "correct: delete the rows that you have not checked"
            )
        first_doubted = len(rows) - unchanged * (unchanged >= _UNCHECKED_ROWS)
        return [
            Correction(self._placed(sentence, number), index >= first_doubted)
            for index, (number, cell) in enumerate(rows)
            for sentence in self.notation.read([cell])
        ]

    def _placed(self, sentence: Sentence, number: str) -> Sentence:
        """With the id of the line with that number, if it is that line."""
        row = int(number) - 1 if number.isdecimal() and len(number) < 12 else -1
        is_there = 0 <= row < len(self.texts) and bare(self.texts[row]) == bare(sentence.text)
        return replace(sentence, id=self._ids[row]) if is_there else sentence

    def _outputs(self, folder: Path) -> set[str]:
        """The lines that a run in that folder wrote, and those of the run that is revised."""
        folders = {folder, Path(self.config.revise or folder)}
        paths = (each / name for each in folders for name in ("morphemes.txt", "segmented.txt"))
        return {line for path in paths if path.is_file() for line in read_lines(path)}

    def phrases(self, lines: Sequence[str]) -> list[Phrase]:
        sentences = marks.Notation((), False, self.notation.separator).read(lines)
        return [Phrase(tuple(word.text for word in each.all_tokens)) for each in sentences]

    def words(self, path: str) -> WordEntries:
        if path.lower().endswith(".lift"):
            from segmenter.documents.lexicons import lift_words

            return lift_words(path)
        lines = self._lines(path)
        if self.has_units:
            return [line.split() for line in lines]
        if not (entries := word_lists.entries(lines, path)):
            raise InputError(f"{path} has no words")
        return entries

    def dictionary(self, path: str) -> Dictionary:
        from segmenter.documents.lexicons import read_lexicon

        return Dictionary(
            tuple((*each,) for each in read_lexicon(path, self._encoding(path))), path
        )

    def _glossed(self, path: str) -> list[Correction]:
        """What is checked in a file of glossed sentences, such as an edited copy of the text."""
        ids, found = {each.id for each in self.sentences}, []
        for each in read_sentences(
            path, encoding=self._encoding(path), tiers=asdict(self.config.data.tiers)
        ):
            words = tuple(map(as_given, each.all_tokens))
            if any(word.morphemes for word in words):
                found.append(
                    Correction.of_glossed(
                        replace(each, tokens=words, id=each.id * (each.id in ids))
                    )
                )
        if not found:
            raise InputError(f"{path} has no sentences that are glossed and checked")
        return found

    def items(self) -> list[Item]:
        given, items = self.config.supervision, list[Item]()
        if path := given.sentences:
            items += self._glossed(path) if self.is_glossing else self.corrections(path)
        if path := given.lexicon:
            items.append(self.dictionary(path))
        if path := given.words:
            items.append(WordList.of(self.words(path), given.whole_words, path))
        if path := given.phrases:
            items += self.phrases(self._lines(path))
        return items


def as_taught(example: plain.Example) -> marks.Segmented:
    """Its gold, as a supervised sentence."""
    if example.sentence.units is None:
        return example.gold or ""
    ends = set(accumulate(map(len, (example.gold or "").split())))
    units = example.sentence.units
    edges = [k for k, end in enumerate(accumulate(map(len, units)), 1) if end in ends]
    return [units[start:end] for start, end in pairwise([0, *edges])]


def page_files(reader: Reader) -> RecordFiles:
    """Those beside the run that is revised, on top of that run's own record."""
    folder, given = Path(str(reader.config.revise)), reader.config.supervision
    inside = RecordFiles.inside(folder, reader)
    earlier, run = inside.load(), RunFile.read(folder)
    if run.config.supervision.words and not inside.path.exists():
        # Before there were records, a run only named its word list.
        run.follow(folder)
        path, whole = str(run.config.supervision.words), run.config.supervision.whole_words
        if given.words == path or (given.words and Path(path).exists()):
            earlier = earlier.adding([WordList.of(reader.words(path), whole, path)])
    return RecordFiles.beside(folder, reader, earlier)


def knowledge(reader: Reader) -> tuple[Knowledge, Knowledge]:
    """That of the run which is revised, and that with the page's work and the config's added."""
    config, earlier, known = reader.config, Knowledge(), Knowledge()
    if config.revise:
        earlier, known = (files := page_files(reader)).inherited, files.load()
    known = known.adding(reader.items())
    for numbers, change in (
        (config.supervision.take_back, Knowledge.taking_back),
        (config.supervision.redo, Knowledge.redoing),
    ):
        if config.revise and numbers not in ([], None):
            known = change(known, *(numbers if isinstance(numbers, list) else [numbers]))
    return earlier, known

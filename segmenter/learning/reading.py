"""Reading the files in which a user writes corrections, words and phrases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from segmenter.corpus.alignment import bare
from segmenter.corpus.lines import ENCODING, read_lines
from segmenter.documents import marks, plain, word_lists
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Sentence, identify
from segmenter.documents.tables.document import Table
from segmenter.documents.tables.grid import as_typed
from segmenter.errors import InputError, warn
from segmenter.learning.items import Correction, Dictionary, Phrase, WordEntries

_UNCHECKED_ROWS = 10


def _is_table(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv", ".xlsx"))


@dataclass
class Reader:
    """Of what a user writes about `sentences`, in the notation of one run.

    Attributes
    ----------
    encoding
        Of those files, if it is not that of the text.
    revised
        The folder of the run that is revised.
    """

    sentences: Sequence[Sentence]
    data: ReadOptions
    morphemes: bool = False
    separator: str | None = None
    encoding: str | None = None
    revised: str | None = None

    @cached_property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    @cached_property
    def _notation(self) -> marks.Notation:
        return marks.Notation(self.texts, self.morphemes, self.separator or " ")

    @cached_property
    def _ids(self) -> list[str]:
        return [each.id for each in identify(self.sentences)]

    @property
    def _has_units(self) -> bool:
        return bool(self.data.format in plain.UNIT_FORMATS or self.data.phonemes)

    def encoding_of(self, path: str) -> str:
        # These are likely to be this program's own.
        is_ours = _is_table(path) or path.endswith(("corrections.txt", "phrases.txt"))
        return str(self.encoding or (ENCODING if is_ours else self.data.encoding))

    def lines(self, path: str) -> list[str]:
        return read_lines(path, self.encoding_of(path), "supervision.encoding")

    def parsed(self, lines: Sequence[str], path: str) -> list[Correction]:
        given = plain.wordseg_words(lines, path, self.data.unit) if self._has_units else lines
        return list(map(Correction, self._notation.read(given)))

    def line(self, sentence: Sentence) -> str:
        """The inverse of `parsed`."""
        if not self._has_units:
            return marks.written(sentence)
        between = " ;esyll " if self.data.unit == "syllable" else " "
        words = map(marks.marked_units, sentence.all_tokens)
        return " ".join(f"{between.join([*units, ''])};eword" for units in words)

    def corrections(self, path: str) -> list[Correction]:
        lines = [] if _is_table(path) else self.lines(path)
        # An `uncertain.csv` is known by its header, whatever it has been renamed to.
        if _is_table(path) or "expected_errors" in next(filter(str.strip, lines)):
            return self._from_table(path)
        if not self._has_units:
            lines = list(plain.spaced_sentences(lines, path))
        return self.parsed(lines, path)

    def _from_table(self, path: str) -> list[Correction]:
        options = ReadOptions(field="sentence", encoding=self.encoding_of(path))
        table = Table(path, options, "supervision.encoding")
        numbered = zip(table.column("line"), table.column("sentence"), strict=True)
        rows = [(number.strip(), as_typed(cell)) for number, cell in numbered if cell.strip()]
        if not rows:
            raise InputError(f"{path} has no sentences")
        written = self._lines_of_runs(Path(path).parent)
        unchanged = len(list(takewhile(lambda row: row[1] in written, reversed(rows))))
        first_doubted = len(rows)
        if unchanged >= _UNCHECKED_ROWS:
            first_doubted -= unchanged
            warn(
                f"the last {unchanged} rows of {path} are as the run wrote them, and count as "
                "correct: delete the rows that you have not checked"
            )
        return [
            Correction(self._placed(sentence, number), index >= first_doubted)
            for index, (number, cell) in enumerate(rows)
            for sentence in self._notation.read([cell])
        ]

    def _placed(self, sentence: Sentence, number: str) -> Sentence:
        """With the id of the line with that number, if it is that line."""
        row = int(number) - 1 if number.isdecimal() and len(number) < 12 else -1
        is_there = 0 <= row < len(self.texts) and bare(self.texts[row]) == bare(sentence.text)
        return replace(sentence, id=self._ids[row]) if is_there else sentence

    def _lines_of_runs(self, folder: Path) -> set[str]:
        """Those that a run in that folder wrote, and those of the run that is revised."""
        folders = {folder, Path(self.revised or folder)}
        paths = (each / name for each in folders for name in ("morphemes.txt", "segmented.txt"))
        return {line for path in paths if path.is_file() for line in read_lines(path)}

    def phrases(self, lines: Sequence[str]) -> list[Phrase]:
        sentences = marks.Notation((), False, self._notation.separator).read(lines)
        return [Phrase(tuple(word.text for word in each.all_tokens)) for each in sentences]

    def words(self, path: str) -> WordEntries:
        if path.lower().endswith(".lift"):
            from segmenter.documents.lexicons import lift_words

            return lift_words(path)
        lines = self.lines(path)
        if self._has_units:
            return [line.split() for line in lines]
        if not (entries := word_lists.entries(lines, path)):
            raise InputError(f"{path} has no words")
        return entries

    def dictionary(self, path: str) -> Dictionary:
        from segmenter.documents.lexicons import entries_of

        entries = entries_of(path, self.encoding_of(path), self.data.tiers.glosses)
        return Dictionary(tuple((each.morpheme, each.variants) for each in entries), path)

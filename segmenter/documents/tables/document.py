"""A table as sentences, a row each."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from segmenter.corpus.characters import is_punctuation
from segmenter.corpus.lines import NOT_TEXT, advice
from segmenter.documents import added_lines, bundles, interlinear
from segmenter.documents.added_lines import MARKS, PARTS, AddedLines
from segmenter.documents.bundles import Reading
from segmenter.documents.document import (
    AnnotatedDocument,
    Layout,
    matching,
    one_line,
    with_usual_name,
)
from segmenter.documents.interlinear import HYPHENS, MISSING
from segmenter.documents.sentence import Sentence, Word, as_given, is_analysed_otherwise
from segmenter.documents.tables.delimited import Delimited
from segmenter.documents.tables.grid import Grid, as_typed, inert
from segmenter.errors import InputError

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Table(AnnotatedDocument):
    """The header is the first row that has the text's column, so a title may stand above it. A
    table whose column is given by its number has no header."""

    kind = "column"

    def _is_header(self, cells: list[str]) -> bool:
        if self.options.field is None:
            return len(cells) > 1 and bool(with_usual_name(cells))
        return bool(matching(str(self.options.field), cells))

    def _grid(self) -> Grid:
        if self.data.startswith(_OLD_EXCEL) or self.path.lower().endswith(".ods"):
            raise InputError(f"{self.path} cannot be read as it is: save it as .xlsx or as CSV")
        if self.data.startswith(_ZIP) or self.path.lower().endswith(".xlsx"):
            from segmenter.documents.tables.workbook import Workbook  # slow to import

            return Workbook(self.data, self.path, self._is_header)
        lines = self._lines()
        for number, line in enumerate(lines, 1):
            if NOT_TEXT.search(line):
                key = self.encoding_key
                raise InputError(f"{self.path}, line {number} {advice(self.options.encoding, key)}")
        return Delimited(lines, self.path, self._is_header, self._codec, self._encoded)

    def _read(self) -> None:
        self.grid = grid = self._grid()
        self.suffix, heading = grid.suffix, grid.rows[grid.header]
        self.has_header = self._is_header(heading) or not str(self.options.field).isdecimal()
        self.first_row = grid.header + 1 if self.has_header else 0
        self.rows = grid.rows[self.first_row :]
        self.width = max(map(len, grid.rows[grid.header :]))
        self.names = heading if self.has_header else [str(k + 1) for k in range(self.width)]
        usual = self.names if len(self.names) == 1 else with_usual_name(self.names)
        self.field, *others = self._text_fields(self.names, usual)
        if others:
            raise InputError(f"data.field must mean one column, not {self.field} and {others[0]}")
        self._check_widths()
        self._check_tiers(self.names)
        self.prefix = f"{self.field.strip()}_"
        added = AddedLines.to_read(self.prefix, self.names)
        self.roles = self._own_columns(added)
        forms, is_cldf = (
            self.column(self.roles["morphemes"]),
            self.roles["morphemes"] == "Analyzed_Word",
        )
        self.has_tabs = any("\t" in cell.strip() for cell in forms)
        self.has_tabs |= is_cldf and not any(" " in cell.strip() for cell in forms)
        self._hyphen = max(f"-{HYPHENS}", key="".join(forms).count)
        self.sentences = list(self._sentences(added))
        self._in_own_columns = list(map(copy, self.sentences))
        if added:
            self._read_added(added)

    def _check_widths(self) -> None:
        for number, cells in enumerate(self.rows, self.first_row + 1):
            if isinstance(self.grid, Delimited) and any(map(str.strip, cells[len(self.names) :])):
                raise InputError(
                    f"{self.path}, row {number} has more cells than its header: put quotes around "
                    f"a cell that holds {self.grid.delimiter!r}"
                )

    def column(self, name: str | None) -> list[str]:
        """Blank if the table has none of that name."""
        found = matching(name, self.names) if name else []
        index = self.names.index(found[0]) if found else self.width
        return [one_line("".join(cells[index : index + 1])) for cells in self.rows]

    def _glosses_the_text(self, glosses: str | None) -> bool:
        """Whether the text has hyphens where that column has, as in a paper's examples."""

        def shape(line: str) -> list[int]:
            return [len(interlinear.morphemes_of(item, None)) for item in line.split()]

        pairs = zip(self.column(self.field), self.column(glosses), strict=True)
        shapes = [(shape(text), shape(gloss)) for text, gloss in pairs if gloss.strip()]
        fitting = [text for text, gloss in shapes if text == gloss]
        return 2 * len(fitting) > len(shapes) and any(max(each) > 1 for each in fitting)

    def _own_columns(self, added: AddedLines | None) -> dict[str, str | None]:
        """By role. Columns that we added are read as ours, even if `data.tiers` names them."""
        others = [name for name in self.names if name != self.field]
        names = {role: self._field_for(role, others) for role in ("translation", "words", *PARTS)}
        if not names["morphemes"] and self._glosses_the_text(names["glosses"]):
            names["morphemes"] = self.field
        elif not names["morphemes"]:  # a gloss is then one of the whole text
            names |= {"translation": names["translation"] or names["glosses"], "glosses": None}
        if not self.options.tiers.words:  # a column of that name may well hold their number
            names["words"] = None
        ours = set(map(added.name, added.present)) if added else set()
        return {role: None if name in ours else name for role, name in names.items()}

    def _typed(self, cell: str, text: str) -> str:
        """An apostrophe that the text begins with too is a letter, and no spreadsheet's guard."""
        is_letter = text.startswith("'") and not cell.startswith("''")
        return cell if is_letter or not self.grid.needs_guards else as_typed(cell)

    def _guarded(self, value: str, text: str = "") -> str:
        """The inverse of `_typed`."""
        is_letter = text.startswith("'") and value.startswith("'")
        return value if is_letter or not self.grid.needs_guards else inert(value)

    def _analyse(self, sentence: Sentence, words: str, lines: list[str]) -> None:
        words, *lines = (
            self._typed(each, sentence.text) for each in (words or sentence.text, *lines)
        )
        if self.roles["morphemes"] == self.field:
            if lines[1].strip():
                bundles.analysed(sentence, [[words, *lines]], Reading(letters=self._letters))
                sentence.tokens = tuple(map(_from_hyphenated, sentence.all_tokens))
        elif self.has_tabs:
            _analyse_tabbed(sentence, words, lines, self._letters)
        else:
            bundles.analysed(sentence, [[words, *lines]], Reading(letters=self._letters))

    def _sentences(self, added: AddedLines | None) -> Iterator[Sentence]:
        # A column with no letter at all has numbers or times, and says nothing of the meaning.
        every_cell = (pair for cells in self.rows for pair in enumerate(cells))
        worded = {k for k, cell in every_cell if any(map(str.isalpha, cell))}
        if added:
            worded -= {self.names.index(added.name(role)) for role in added.present}
        named = (self.field, "id", *self.roles.values())
        worded -= {k for k, name in enumerate(self.names) if name.lower() == "id" or name in named}
        columns = map(self.column, (self.field, "id", "speaker", *self.roles.values()))
        for cells, text, name, speaker, translation, words, *lines in zip(
            self.rows, *columns, strict=True
        ):
            sentence = Sentence(text.strip(), id=name.strip(), speaker=speaker.strip() or None)
            sentence.translation = translation.strip() or None
            sentence.note = " · ".join(c for k, c in enumerate(cells) if k in worded and c.strip())
            if words or lines[0]:
                self._analyse(sentence, words, lines)
            yield sentence

    def _read_added(self, added: AddedLines) -> None:
        columns = {role: self.column(added.name(role)) for role in added.present}
        lines = [
            {role: self._typed(cells[row], "") for role, cells in columns.items()}
            for row in range(len(self.rows))
        ]
        added_lines.read_into(self.sentences, lines, added, self.path)

    def _own_line(self, role: str, new: Sentence, old: Sentence, cell: str) -> str:
        """The items of the words that stay the same are spelled as they were."""
        if role == "words" or new.unpaired:
            return added_lines.line_for(role, new, Layout())
        space, between = (" ", "\t") if self.has_tabs else (".", " ")
        items, old_items = (interlinear.items_of(each, PARTS[role], space) for each in (new, old))
        if self.roles[role] == self.field:
            texts = (w.text for w in new.all_tokens if w.morphemes or not is_punctuation(w.text))
            items = [item or text for item, text in zip(items, texts, strict=False)]
        if not any(items):
            return ""
        written = [
            item.replace("-", self._hyphen) or ("" if self.has_tabs else MISSING) for item in items
        ]
        typed = cell.split("\t") if self.has_tabs else cell.split()
        if len(typed) == len(items) == len(old_items) and not old.unpaired:
            triples = zip(items, old_items, zip(written, typed, strict=True), strict=True)
            written = [
                as_was if item == before else anew for item, before, (anew, as_was) in triples
            ]
        return between.join(written)

    def _own_cells(self, new: Sentence, layout: Layout) -> dict[int, str]:
        """The new values in the user's own columns."""
        if layout.is_segmenters or not self.roles["morphemes"]:
            return {}
        if "words" in added_lines.roles_in(new) and not self.roles["words"]:
            return {}
        old, cells, values = self._in_own_columns[new.row], self.rows[new.row], {}
        for role in "words", *PARTS:
            name = self.roles[role]
            if name and added_lines.line_for(role, new, layout) != added_lines.line_for(
                role, old, layout
            ):
                index = self.names.index(name)
                cell = self._typed("".join(cells[index : index + 1]), old.text)
                values[index] = self._guarded(self._own_line(role, new, old, cell), old.text)
        if not values.get(self.names.index(self.field), old.text):
            del values[self.names.index(self.field)]  # the text stays, even if its glosses go
        return values

    def _added_roles(
        self, added: AddedLines, changed: Sequence[Sentence], layout: Layout
    ) -> list[str]:
        needed = {role for each in changed for role in added_lines.roles_in(each)}
        if layout.levels or added.present - {MARKS} or not all(map(self.roles.get, needed)):
            return added.roles_for(changed, layout)
        has_guess = any(word.has_guess for each in changed for word in each.all_tokens)
        return [MARKS] if has_guess or added.present else []

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        pairs = zip(sentences, self.sentences, strict=True)
        changed = [
            replace(new, row=old.row)
            for new, old in pairs
            if new and (layout.levels or is_analysed_otherwise(new, old))
        ]
        added = AddedLines.to_write(self.prefix, self.names, layout)
        roles = self._added_roles(added, changed, layout) if changed else []
        new_names = [added.name(role) for role in roles if role not in added.present]
        names = [*self.names, *[""] * (self.width - len(self.names)), *new_names]
        new_columns = {names.index(name): self._guarded(name) for name in new_names}
        rows = range(self.first_row, len(self.grid.rows))
        changes = {row: dict.fromkeys(new_columns, "") for row in rows}
        if self.has_header:
            changes[self.grid.header] = new_columns
        for sentence in changed:
            values = changes[self.first_row + sentence.row]
            for role in roles:
                line = added_lines.line_for(role, sentence, layout)
                values[names.index(added.name(role))] = self._guarded(line)
            # If the guesses have columns of their own, they stay out of the user's.
            values |= self._own_cells(
                _as_given(sentence) if "morphemes" in roles else sentence, layout
            )
        return self.grid.written(changes, is_copy=bool(layout.levels))


def _from_hyphenated(word: Word) -> Word:
    """An item of a text that is its own line of morphemes says nothing if it has no gloss."""
    has_gloss = any(each.gloss not in (None, MISSING) for each in word.morphemes)
    return word if has_gloss or word.unpaired else Word(word.text)


def _analyse_tabbed(
    sentence: Sentence, words: str, lines: list[str], letters: Sequence[str]
) -> None:
    """As in CLDF, tabs part the words, and so a gloss may have spaces or be empty."""
    forms, glosses, categories = (line.split("\t") if line.strip() else [] for line in lines)
    texts = words.split()
    lettered = [text for text in texts if not is_punctuation(text)]
    if len(texts) != len(forms) and len(lettered) != len(forms):
        # The text has other spaces than its analysis, whose forms are then the words.
        texts = ["".join(m.form for m in interlinear.morphemes_of(form, None)) for form in forms]
    if len(glosses) not in (0, len(forms)) or not all(texts):
        sentence.tokens, sentence.unpaired = sentence.all_tokens, (lines[0], lines[1])
        return
    if len(categories) != len(forms):
        categories = [""] * len(forms)
    items = iter(zip(forms, glosses or [""] * len(forms), categories, strict=True))
    has_item = [len(texts) == len(forms) or not is_punctuation(text) for text in texts]
    sentence.tokens = tuple(
        interlinear.word_of(text, [next(items)] if flag else [], letters)
        for text, flag in zip(texts, has_item, strict=True)
    )


def _as_given(sentence: Sentence) -> Sentence:
    """Without guesses, even those that have been edited."""
    words = (as_given(replace(word, pending=None)) for word in sentence.all_tokens)
    return replace(sentence, tokens=tuple(words))

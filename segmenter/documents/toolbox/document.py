"""A Toolbox file as sentences."""

import re
from collections.abc import Sequence
from pathlib import Path

from segmenter.corpus.lines import NOT_TEXT, advice, check_line
from segmenter.documents import added_lines, bundles, guesses, old_guesses, run_outputs
from segmenter.documents.added_lines import AddedLines
from segmenter.documents.bundles import Reading
from segmenter.documents.document import (
    AnnotatedDocument,
    Layout,
    line_end,
    unused_name,
    with_usual_name,
)
from segmenter.documents.sentence import Sentence, is_analysed_otherwise
from segmenter.documents.toolbox import columns
from segmenter.documents.toolbox.filling import Filler
from segmenter.documents.toolbox.records import UNDER, Field, Record, fields_of, records_of
from segmenter.errors import InputError

_SPEAKERS = ("ELANParticipant", "sp", "spkr", "speaker")
_SECONDS = re.compile(r"\d+(\.\d*)?")


class Toolbox(AnnotatedDocument):
    suffix, kind = ".toolbox", "marker"

    def _read(self) -> None:
        self.lines = self._lines()
        fields = fields_of(self.lines)
        self.markers = [name for name in dict.fromkeys(f.marker for f in fields) if name[0] != "_"]
        if not fields and NOT_TEXT.search(self.lines[0]):
            self._check(Field("", self.lines[0], [0]))
        usual = with_usual_name(self.markers) or (self.markers if len(self.markers) == 1 else [])
        self.marker, *more = self._text_fields(self.markers, usual)
        if more:
            raise InputError(f"data.field must mean one marker, not {self.marker} and {more[0]}")
        self._check_tiers(self.markers)
        added = AddedLines.to_read(f"{self.marker}_", self.markers)
        self.roles = self._roles(added)
        self.records = records_of(fields, self.marker, self.roles)
        blocks = [block.lines for record in self.records for block in record.blocks]
        widths = columns.widths_of([(words, forms) for words, forms, *_ in blocks], self._codec)
        has_header = any(each.marker == "_sh" for each in fields[:1])
        is_from_toolbox = has_header or (self.marker != "t" and "ref" in self.markers)
        spaced_lines = sum(" " in words.strip() for words, *_ in blocks)
        has_spaces = is_from_toolbox and 2 * spaced_lines > len(blocks)
        self.reading = Reading(widths, is_from_toolbox, self._letters, has_spaces)
        self.sentences = list(map(self._sentence, self.records))
        self._read_marks()
        if added:
            self._read_added(added)
        run_outputs.mark_guesses(Path(self.path), self.sentences)

    def _roles(self, added: AddedLines | None) -> dict[str, str | None]:
        """Lines that we added are read as ours, even if `data.tiers` names them."""
        others = [name for name in self.markers if name != self.marker]
        ours = set(map(added.name, added.present)) if added else set()
        names = {role: self._field_for(role, others) for role in (*UNDER, "translation")}
        return {role: None if name in ours else name for role, name in names.items()}

    def _read_marks(self) -> None:
        notes = [" ".join(each.value for each in record.marks) for record in self.records]
        marks = [
            guesses.marks_in(note) + old_guesses.marks_in_note(note, row, self.sentences)
            for row, note in enumerate(notes)
        ]
        guesses.marked(self.sentences, marks)

    def _read_added(self, added: AddedLines) -> None:
        lines = [
            {role: _value(record, added.name(role)) or "" for role in added.present}
            for record in self.records
        ]
        added_lines.read_into(self.sentences, lines, added, self.path)

    def _check(self, field: Field) -> None:
        where = f"{self.path}, line {field.rows[0] + 1}"
        if NOT_TEXT.search(field.value):
            raise InputError(f"{where} {advice(self.options.encoding, 'data.encoding')}")
        check_line(field.value, where)

    def _sentence(self, record: Record) -> Sentence:
        for block in record.blocks:
            for each in block.fields.values():
                self._check(each)
        words = [word for block in record.blocks for word in block.fields["text"].value.split()]
        sentence = Sentence(
            " ".join(words),
            id=record.name.strip(),
            speaker=_value(record, *_SPEAKERS),
            translation=_value(record, self.roles["translation"]),
        )
        start, end = _value(record, "ELANBegin") or "", _value(record, "ELANEnd") or ""
        if _SECONDS.fullmatch(start) and _SECONDS.fullmatch(end):
            sentence.times = float(start), float(end)
        return bundles.analysed(sentence, [block.lines for block in record.blocks], self.reading)

    def _new_markers(self) -> dict[str, str]:
        """By role, also for those that the file lacks."""
        is_short = self.marker == "t"
        usual = {
            "words": "wd",
            "morphemes": "m" if is_short else "mb",
            "glosses": "g" if is_short else "ge",
            "categories": "ps",
        }
        return {role: self.roles[role] or unused_name(usual[role], self.markers) for role in usual}

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        filler = Filler(self.lines, self.records, self.reading, self._new_markers())
        added = AddedLines.to_write(f"{self.marker}_", self.markers, layout)
        roles = added.roles_for(sentences, layout) if layout.is_segmenters else []
        for record, old, new in zip(self.records, self.sentences, sentences, strict=True):
            if new is None:
                continue
            if layout.is_segmenters:
                for role in roles:
                    filler.set_line(
                        record, added.name(role), added_lines.line_for(role, new, layout)
                    )
            elif new.unpaired and old.unpaired:
                filler.relabel(record, new.unpaired[1])
            elif new.tokens and is_analysed_otherwise(new, old):
                filler.fill(record, new.tokens, old.all_tokens)
        return self._encoded(filler.written(line_end(self.lines)))


def _value(record: Record, *markers: str | None) -> str | None:
    """That of the first of these that the record has."""
    values = (record.others[name].value.strip() for name in markers if name in record.others)
    return NOT_TEXT.sub("\ufffd", next(values, "")) or None

"""Writing analyses into a Toolbox file. A line that does not change keeps its bytes."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from segmenter.corpus.alignment import bare
from segmenter.documents import bundles, guesses
from segmenter.documents.bundles import Bundle, Items, Reading
from segmenter.documents.conventions import PARTS
from segmenter.documents.interlinear import Item, as_one_morpheme, joined
from segmenter.documents.sentence import MorphType, Word
from segmenter.documents.toolbox.columns import Cells, Style
from segmenter.documents.toolbox.records import MARKER, Block, Field, Record

_ROLES = {"words": "words", "form": "morphemes", "gloss": "glosses", "category": "categories"}
_SAMPLE = 2000  # blocks


def _starts(texts: Sequence[str]) -> list[int]:
    """How many letters stand before each."""
    return list(accumulate((len(bare(text)) for text in texts), initial=0))[:-1]


def _by_block(record: Record, words: Sequence[Word]) -> list[list[int]]:
    """The indices of the words whose letters begin in each block."""
    firsts = _starts([block.lines[0] for block in record.blocks])
    groups: list[list[int]] = [[] for _ in record.blocks]
    for index, start in enumerate(_starts([word.text for word in words])):
        groups[bisect_right(firsts, start) - 1].append(index)
    return groups


def _is_lone_compound(words: Sequence[Word]) -> bool:
    if len(words) != 1:
        return False
    return sum(each.type == MorphType.STEM for each in words[0].morphemes) > 1


class Filler:
    """`rows` has what each line of the file becomes, and what follows it."""

    def __init__(
        self,
        lines: Sequence[str],
        records: Sequence[Record],
        reading: Reading,
        markers: Mapping[str, str],
    ) -> None:
        self.lines, self.reading, self.markers = lines, reading, markers
        self.rows = [[line.rstrip("\r\n")] for line in lines]
        glossed = (b.lines for each in records for b in each.blocks if b.lines[1].strip())
        found = ((own, bundles.bundle_of(own, reading)) for own in islice(glossed, _SAMPLE))
        self.style = Style.of([(own, bundle) for own, bundle in found if bundle], reading)

    def written(self, usual_end: str) -> Iterator[str]:
        for line, rows in zip(self.lines, self.rows, strict=True):
            end = line[len(line.rstrip("\r\n")) :]
            if rows:
                yield (end or usual_end).join(rows) + end

    def _remove(self, field: Field) -> None:
        for row in field.rows:
            del self.rows[row][0]

    def _rewrite(self, field: Field, line: str) -> None:
        if line == field.value:
            return
        first, *rest = field.rows
        order_mark = "\ufeff" if self.rows[first][0].startswith("\ufeff") else ""
        self.rows[first][0] = f"{order_mark}\\{field.marker} {line}".rstrip()
        for row in rest:
            del self.rows[row][0]

    def set_line(self, record: Record, marker: str, line: str) -> None:
        """One that is not aligned, after the last block."""
        if marker in record.others:
            self._rewrite(record.others[marker], line)
        else:
            self.rows[record.blocks[-1].last_row].append(f"\\{marker} {line}".rstrip())

    def relabel(self, record: Record, glosses: str) -> None:
        """In a line of glosses that does not pair up, only items can be replaced."""
        fields = [each.fields["glosses"] for each in record.blocks if "glosses" in each.fields]
        if sum(len(each.value.split()) for each in fields) != len(glosses.split()):
            return
        items = iter(glosses.split())
        for row in (row for each in fields for row in each.rows):
            line = self.rows[row][0]
            start = marker.end() if (marker := MARKER.match(line)) else 0
            self.rows[row][0] = line[:start] + re.sub(r"\S+", lambda _: next(items), line[start:])

    def fill(self, record: Record, words: Sequence[Word], old_words: Sequence[Word]) -> None:
        for each in record.marks:
            self._remove(each)
        marks = guesses.marks_with_words(words)
        groups = zip(_by_block(record, words), _by_block(record, old_words), strict=True)
        for block, (indices, old_indices) in zip(record.blocks, groups, strict=True):
            new, old = [words[k] for k in indices], [old_words[k] for k in old_indices]
            own_marks = [marks[k] for k in indices]
            if new != old or any(own_marks):
                self._fill_block(block, new, old, own_marks)

    def _fill_block(
        self, block: Block, words: Sequence[Word], old_words: Sequence[Word], marks: Sequence[str]
    ) -> None:
        is_padded = any("  " in line.strip() for line in block.lines)
        style = replace(self.style, is_aligned=True) if is_padded else self.style
        if _is_lone_compound(words) and not self.reading.has_spaces:
            style = replace(style, is_apart=False)  # apart, its stems would be read as words
        cells = _BlockLayout(block, style, self.reading).cells(words, old_words)
        lines = style.lines(cells, marks)
        has_same_words = lines["words"].split() == block.fields["text"].value.split()
        last = block.fields["text"].rows[-1]
        for name, role in _ROLES.items():
            if role == "words" and "words" not in block.fields and has_same_words:
                if style.is_aligned:
                    self._rewrite(block.fields["text"], lines[name])
            elif role in block.fields:
                self._rewrite(block.fields[role], lines[name])
                last = block.fields[role].rows[-1]
            elif lines[name]:
                self.rows[last].append(f"\\{self.markers[role]} {lines[name]}")
        for extra in block.extras:
            if _name_of(extra) in lines and style.is_aligned:
                self._rewrite(extra, lines[_name_of(extra)])
        if lines["marks"]:
            # Toolbox ends a bundle at the first line that is not part of it.
            self.rows[block.last_row].append(f"\\{guesses.NAME} {lines['marks']}")


def _name_of(extra: Field) -> str:
    return f"\\{extra.marker}"


class _BlockLayout:
    """Makes the cells of one block, from those that it has wherever they still hold."""

    def __init__(self, block: Block, style: Style, reading: Reading) -> None:
        self.style = style
        self.bundle = bundles.bundle_of(block.lines, reading) or Bundle([], [])
        self.words = Items.of(block.lines[0])
        # The user's other lines, by name, with a value for each form or for each word.
        self.by_form: dict[str, list[str | None]] = {}
        self.by_word: dict[str, list[str | None]] = {}
        for extra in block.extras:
            forms, count = self.bundle.forms, len(extra.value.split())
            is_by_word = not forms or count == len(self.words.texts) != len(forms.texts)
            upper = self.words if is_by_word or not forms else forms
            if (values := bundles.values_under(upper, extra.value, reading)) is not None:
                (self.by_word if is_by_word else self.by_form)[_name_of(extra)] = values

    def _room(self, index: int) -> list[int]:
        """How wide the word's columns were, if they stood under it."""
        forms, width, group = self.bundle.forms, self.style.width, self.bundle.groups[index]
        if not forms or not group or len(self.words.texts) != len(self.bundle.words):
            return []
        columns, word_columns = forms.columns(width), self.words.columns(width)
        edges = [*(columns[k] for k in group), *word_columns[index + 1 : index + 2]]
        is_under = edges[0] == word_columns[index]
        return [end - start for start, end in pairwise(edges)] if is_under else []

    def _items(self, word: Word, old: Word, before: list[Item]) -> list[Item]:
        """With the user's own spelling of each line that stays the same."""
        if not before or joined(word, "form") != joined(old, "form"):
            return self.style.items(word, self.style.is_apart)
        if all(joined(word, part, " ") == joined(old, part, " ") for part in PARTS):
            return before
        items = self.style.items(word, len(before) > 1)
        if len(items) != len(before):
            return self.style.items(word, self.style.is_apart)
        kept: list[Item] = []
        for index, (item, earlier) in enumerate(zip(items, before, strict=True)):
            now, then = word.morphemes, old.morphemes
            if len(before) > 1:
                now, then = now[index : index + 1], then[index : index + 1]
            gloss, category = (
                earlier[k]
                if [getattr(m, part) for m in now] == [getattr(m, part) for m in then]
                else item[k]
                for k, part in ((1, "gloss"), (2, "category"))
            )
            was_failed = earlier[1] == bundles.FAILED != gloss
            kept.append((item[0] if was_failed else earlier[0], gloss, category))
        return kept

    def _extras(self, indices: list[int], forms: list[str]) -> dict[str, list[str]]:
        """For the word that takes the place of the old ones with these indices. If its morphemes
        differ from theirs in number, the values stand together under the first."""
        rows = {}
        for name, values in self.by_form.items():
            own = [values[k] or "" for index in indices for k in self.bundle.groups[index]]
            rows[name] = own if len(own) == len(forms) else [" ".join(filter(None, own))]
        for name, values in self.by_word.items():
            rows[name] = [" ".join(filter(None, (values[k] for k in indices if k < len(values))))]
        return rows

    def cells(self, words: Sequence[Word], old_words: Sequence[Word]) -> list[Cells]:
        starts, old_starts = _starts([w.text for w in words]), _starts(self.bundle.words)
        cells = []
        for number, word in enumerate(map(as_one_morpheme, words)):
            indices = [k for k, s in enumerate(old_starts) if bisect_right(starts, s) - 1 == number]
            is_same = [self.bundle.words[k] for k in indices] == [word.text]
            if is_same and len(old_words) == len(self.bundle.words):
                before = self.bundle.items_of(indices[0])
                items = self._items(word, old_words[indices[0]], before)
                room = self._room(indices[0]) if len(items) == len(before) else []
            else:
                items, room = self.style.items(word, self.style.is_apart), []
            rows = {"words": [word.text]}
            rows |= {part: [item[k] or "" for item in items] for k, part in enumerate(PARTS)}
            cells.append(Cells(rows | self._extras(indices, rows["form"]), room))
        self.style.with_gaps(cells)
        return cells

"""A TextGrid as sentences. A tier goes with a text by its speaker, and then by times."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from segmenter.corpus.lines import explaining
from segmenter.documents import added_lines, interlinear
from segmenter.documents.added_lines import AddedLines
from segmenter.documents.conventions import MarkedParts
from segmenter.documents.document import PAUSE, AnnotatedDocument, Layout, one_line, with_usual_name
from segmenter.documents.interlinear import Item
from segmenter.documents.praat.grid import Grid, Interval, Tier
from segmenter.documents.sentence import Sentence, Word, as_given, is_analysed_otherwise

_ROLES = ("words", "morphemes", "glosses", "categories", "translation")


def _filled(intervals: Sequence[Interval]) -> list[Interval]:
    return [each for each in intervals if each.label.strip() not in ("", PAUSE)]


def _within(tier: Tier | None, outer: Interval) -> list[Interval]:
    """The labelled intervals whose middles lie in that one."""
    if tier is None:
        return []
    first, last = (
        bisect_left(tier.intervals, 2 * edge, key=lambda each: each.start + each.end)
        for edge in (outer.start, outer.end)
    )
    return _filled(tier.intervals[first:last])


def _labels(tier: Tier | None, outer: Interval) -> str:
    return one_line(" ".join(each.label.strip() for each in _within(tier, outer)))


@dataclass
class _Text:
    """A tier of sentences, the tiers that go with it by role, and how ours are named."""

    tier: Tier
    roles: dict[str, Tier | None]
    prefix: str

    def items(self, word: Interval) -> list[Item]:
        glosses, categories = self.roles["glosses"], self.roles["categories"]
        parts = _within(self.roles["morphemes"], word)
        return [(p.label, _labels(glosses, p), _labels(categories, p)) for p in parts]

    def words(self, sentence: Interval) -> list[Interval]:
        return _within(self.roles["words"], sentence)

    def sentence(self, interval: Interval, letters: Sequence[str]) -> Sentence:
        words = (
            interlinear.word_of(one_line(each.label).strip(), self.items(each), letters)
            for each in self.words(interval)
        )
        return Sentence(
            one_line(interval.label).strip(),
            tuple(words) or None,
            speaker=self.tier.name.partition("@")[2] or None,
            translation=_labels(self.roles["translation"], interval) or None,
            times=(interval.start, interval.end),
        )

    def can_hold(self, word: Word) -> bool:
        """Whether the user's own tiers can."""
        needed = {"morphemes": word.morphemes}
        needed |= {"glosses": tuple(each for each in word.morphemes if each.gloss)}
        needed |= {"categories": tuple(each for each in word.morphemes if each.category)}
        return not word.unpaired and all(self.roles[role] for role in needed if needed[role])

    def put(self, interval: Interval, items: Sequence[Item]) -> None:
        """One word's morphemes keep their times if they are as many, and else share its own."""
        spans = [each[:2] for each in _within(self.roles["morphemes"], interval)]
        if len(spans) != len(items):
            step = (interval.end - interval.start) / max(len(items), 1)
            inner = [round(interval.start + step * k, 9) for k in range(1, len(items))]
            spans = list(zip([interval.start, *inner], [*inner, interval.end], strict=True))
        for index, role in enumerate(("morphemes", "glosses", "categories")):
            if tier := self.roles[role]:
                pairs = zip(spans, items, strict=False)
                labels = [Interval(start, end, item[index] or "") for (start, end), item in pairs]
                tier.put(interval.start, interval.end, labels)


class TextGrid(AnnotatedDocument):
    suffix = ".TextGrid"

    def _opened(self) -> tuple[Grid, list[_Text]]:
        with explaining(self.path, self.options.encoding, self.encoding_key):
            grid = Grid(self.data, self.path, self._codec)
        names = [tier.name for tier in grid.tiers]
        used = list(dict.fromkeys(tier.name for tier in grid.tiers if _filled(tier.intervals)))
        self._check_tiers(names)
        chosen = self._text_fields(names, with_usual_name(used) or (used if len(used) == 1 else []))
        texts = []
        for name in chosen:
            speaker = name.partition("@")[2]
            others = [each for each in names if each != name and each.partition("@")[2] == speaker]
            named = {role: self._field_for(role, others) for role in _ROLES}
            # Where tiers share their names, the second text goes with the second of each.
            for k, tier in enumerate(_named(grid, name)):
                roles = {
                    role: next(iter(_named(grid, own)[k:]), None) for role, own in named.items()
                }
                texts.append(_Text(tier, roles, f"{name}{k + 1 if k else ''}_"))
        return grid, texts

    def _read(self) -> None:
        grid, texts = self._opened()
        found = []
        for number, text in enumerate(texts):
            intervals = _filled(text.tier.intervals)
            added = AddedLines.to_read(text.prefix, [tier.name for tier in grid.tiers])
            ours = (
                {role: _named(grid, added.name(role))[0] for role in added.present} if added else {}
            )
            text.roles |= {role: None for role, tier in text.roles.items() if tier in ours.values()}
            sentences = [text.sentence(each, self._letters) for each in intervals]
            if added:
                lines = [{role: _labels(t, each) for role, t in ours.items()} for each in intervals]
                added_lines.read_into(sentences, lines, added, self.path)
            found += [(number, each) for each in sentences]
        found.sort(key=lambda pair: pair[1].times or (0, 0))
        self._text_of = [number for number, _ in found]
        self.sentences = [each for _, each in found]
        self.recordings = {Path(self.path).with_suffix(".wav"): 0}

    def _fill_own_tiers(self, text: _Text, sentence: Sentence, marked: MarkedParts) -> bool:
        """With what is checked. Returns whether they now hold all of the sentence."""
        assert sentence.times
        intervals, words = text.words(Interval(*sentence.times, "")), sentence.all_tokens
        if [one_line(each.label).strip() for each in intervals] != [word.text for word in words]:
            return False
        for interval, word in zip(intervals, words, strict=True):
            given = as_given(replace(word, pending=None))
            before = interlinear.word_of(word.text, text.items(interval), self._letters)
            if interlinear.outline(given) != interlinear.outline(before) and text.can_hold(given):
                text.put(interval, marked.items(given))
        return all(text.can_hold(word) and not word.has_guess for word in words)

    def _fill(self, grid: Grid, text: _Text, sentences: list[Sentence], layout: Layout) -> None:
        added = AddedLines.to_write(text.prefix, [tier.name for tier in grid.tiers], layout)
        if not layout.is_segmenters:
            words = _filled(text.roles["words"].intervals) if text.roles["words"] else []
            marked = MarkedParts.of(map(text.items, words))
            is_held = [self._fill_own_tiers(text, each, marked) for each in sentences]
            if not (layout.levels or added.present):
                sentences = [
                    each for each, flag in zip(sentences, is_held, strict=True) if not flag
                ]
        for role in added.roles_for(sentences, layout) if sentences else ():
            name = added.name(role)
            tier = next(iter(_named(grid, name)), None) or grid.add_tier(name, text.tier)
            for sentence in sentences:
                start, end = sentence.times or (0, 0)
                tier.put(
                    start, end, [Interval(start, end, added_lines.line_for(role, sentence, layout))]
                )

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        grid, texts = self._opened()
        changed: list[list[Sentence]] = [[] for _ in texts]
        for number, old, new in zip(self._text_of, self.sentences, sentences, strict=True):
            if new and (layout.levels or is_analysed_otherwise(new, old)):
                changed[number].append(replace(new, times=old.times))
        for text, own in zip(texts, changed, strict=True):
            self._fill(grid, text, own, layout)
        return grid.written()


def _named(grid: Grid, name: str | None) -> list[Tier]:
    return [tier for tier in grid.tiers if tier.name == name]

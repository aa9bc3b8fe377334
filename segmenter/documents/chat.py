"""CHAT transcripts: the words that were said, without codes or retracings, or a `%pho` tier."""

import re
from collections.abc import Sequence
from pathlib import Path

from segmenter.corpus.characters import is_punctuation
from segmenter.corpus.lines import NOT_TEXT, advice
from segmenter.documents import added_lines
from segmenter.documents.added_lines import MARKS, AddedLines
from segmenter.documents.document import AnnotatedDocument, Layout, line_end, optional
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError

_MAIN = "words"
_OURS = "%x"
_NO_MARKS = "0"  # a tier may not be empty, and this is how CHAT says that there is nothing
_UNCLEAR = ("xxx", "yyy", "www")
# A stuttered beginning, and the signs of length, pauses, blocking and prosody.
_UNSPOKEN = re.compile("↫[^↫]*↫|[:^≠↑↓⇗↗→↘⇘∞≈≋≡°∆∇⁎⁇◉▁▔☺♋∮∬§⌈⌉⌊⌋ˈˌ∾↻⁑⤇⤆]")
_SOUNDS = (".wav", ".mp3", ".mp4")


class Chat(AnnotatedDocument):
    suffix = ".cha"

    def _read(self) -> None:
        pylangacq, self.lines = optional("pylangacq", "chat", f"reading {self.path}"), self._lines()
        text = "\n".join(line.rstrip() for line in self.lines if line.strip()).removeprefix(
            "\ufeff"
        )
        if NOT_TEXT.search(text):
            raise InputError(f"{self.path} {advice(self.options.encoding, 'data.encoding')}")
        try:
            # With %mor, an utterance that does not line up with it would lose its words.
            parsed = pylangacq.CHAT.from_strs(
                [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
            )
        except ValueError as error:
            raise InputError(
                f"{self.path} is not CHAT, or is damaged: {str(error).splitlines()[0]}"
            ) from None
        utterances = [each for each in parsed.utterances() if each.participant]
        self.starts = [
            row for row, line in enumerate(self.lines) if line.lstrip("\ufeff")[:1] == "*"
        ]
        if not utterances or len(utterances) != len(self.starts):
            raise InputError(f"{self.path} is not CHAT: each utterance must begin like *CHI:<TAB>")
        names = [
            _MAIN,
            *sorted({name[1:] for each in utterances for name in each.tiers if name[0] == "%"}),
        ]
        tier, self.sentences = self._text_fields(names, [_MAIN])[0], []
        for each in utterances:
            words = (
                [t.word for t in each.tokens or ()]
                if tier == _MAIN
                else each.tiers.get(f"%{tier}", "").split()
            )
            if tier == _MAIN:
                words = [_UNSPOKEN.sub("", word) for word in words]
            said = " ".join(w for w in words if not is_punctuation(w) and w not in _UNCLEAR)
            times = (
                (each.time_marks[0] / 1000, each.time_marks[1] / 1000) if each.time_marks else None
            )
            self.sentences.append(
                Sentence(said, None, "", each.participant, each.tiers.get("%eng"), times)
            )
        self.tiers = {name for each in utterances for name in each.tiers}
        if added := AddedLines.to_read(_OURS, self.tiers):
            lines = [
                {role: each.tiers.get(added.name(role), "") for role in added.present}
                for each in utterances
            ]
            added_lines.read_into(self.sentences, lines, added, self.path)
        media = re.findall(r"(?m)^@Media:\s*([^,\n/]+)", text)
        self.keeps_its_name = bool(media)
        self.recordings = {
            Path(self.path).parent / (name + end): 0 for name in media for end in _SOUNDS
        }

    def _rows_after(self, start: int) -> list[int]:
        """Those that go on with the utterance at that row, and those of its dependent tiers."""
        end = start + 1
        while end < len(self.lines) and self.lines[end][0] in "%\t":
            end += 1
        return list(range(start + 1, end))

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        added = AddedLines.to_write(_OURS, self.tiers, layout)
        roles = added.roles_for(sentences, layout)
        names = tuple(f"{added.name(role)}:" for role in roles)
        lines, end = list(self.lines), line_end(self.lines)
        for start, old, new in zip(self.starts, self.sentences, sentences, strict=True):
            if not new or not (layout.levels or new.tokens != old.tokens):
                continue
            last, is_ours = start, False
            for last in self._rows_after(start):
                if lines[last][0] == "%":
                    is_ours = lines[last].startswith(names)
                if is_ours:
                    lines[last] = ""
            if lines[last] and lines[last][-1] not in "\r\n":
                lines[last] += end
            for role, name in zip(roles, names, strict=True):
                value = added_lines.line_for(role, new, layout)
                if role == MARKS and not value and new.all_tokens:
                    value = _NO_MARKS
                if value:
                    lines[last] += f"{name}\t{value}{end}"
        return self._encoded(lines)

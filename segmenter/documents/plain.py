"""The formats of text to segment that hold no analyses, and are read line by line."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from segmenter.corpus.alignment import unspaced
from segmenter.corpus.characters import graphemes
from segmenter.documents import added_lines, tagged
from segmenter.documents.document import SAVING, Document, Example, Layout
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Sentence
from segmenter.documents.tagged import surface_sentences, surface_tokens
from segmenter.errors import InputError

UNIT_FORMATS = ("wordseg", "prepared")
FORMATS = ("text", "boundaries", *UNIT_FORMATS, "conllu", "tagged")
_MARKS = str.maketrans("01", "\0 ")
_MARKER = re.compile(r"\\\w+(\s|$)")


class PlainDocument(Document):
    """It is read anew for each pass, by `read_lines`, and so may be of any size."""

    suffix = ".txt"

    def __init__(
        self, path: str, options: ReadOptions, form: str, read_lines: Callable[[str], Iterable[str]]
    ) -> None:
        super().__init__(path, options)
        self.form, self._read_lines = form, read_lines

    def examples(self) -> Iterator[Example]:
        for row, example in enumerate(self._examples()):
            example.sentence.row = row
            yield example

    def _examples(self) -> Iterator[Example]:
        path, options, lines = self.path, self.options, self._read_lines(self.path)
        match self.form:
            case "text":
                if options.format != "text":
                    lines = prose(lines, path, "set data.format to {}, or else to text")
                return spaced_gold(lines) if options.spaces == "gold" else plain(lines)
            case "prepared":
                return prepared(lines, path)
            case "wordseg":
                return wordseg(lines, path, options.unit)
            case "boundaries":
                bits = str(options.gold)
                examples = boundaries(lines, path, self._read_lines(bits), bits)
            case "conllu" if options.spaces == "symbol":
                return plain(tagged.surface_text(lines, path))
            case "conllu":
                examples = conllu(lines, path)
            case _:
                pairs = tagged.word_tag_lines(lines, path)
                examples = from_words([word for word, _ in sentence] for sentence in pairs)
        if options.spaces == "symbol":
            return plain(each.gold.text for each in examples if each.gold)
        return examples

    def written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout = SAVING
    ) -> bytes:
        """A line a sentence, with the first of the levels."""
        if not layout.levels:
            raise InputError(f"{self.path} is plain text, which has no place for analyses")
        lines = (
            added_lines.line_for(layout.levels[0], each, layout) if each else ""
            for each in sentences
        )
        with open(self.path, encoding=self.options.encoding, errors="replace", newline="") as file:
            first = file.readline()
        end = first[len(first.rstrip("\r\n")) :] or "\n"
        return "".join(line + end for line in lines).encode()


def plain(lines: Iterable[str]) -> Iterator[Example]:
    return (Example(Sentence(line)) for line in lines)


def prose(lines: Iterable[str], name: str, advice: str) -> Iterator[str]:
    """Pass lines on, unless they begin like another format. `advice` has a {} for its name."""
    lines = iter(lines)
    head = list(islice(lines, 50))
    filled = [line.strip() for line in head if line.strip()]
    signs = {
        "wordseg": any(line.endswith(";eword") for line in filled),
        "conllu": any(line.startswith("1\t") and line.count("\t") == 9 for line in filled),
        "eaf": any("<ANNOTATION_DOCUMENT" in line for line in filled),
        "chat": filled[:1] in (["@UTF8"], ["@Begin"]),
        "textgrid": any("ooTextFile" in line for line in filled[:1]),
        "toolbox": sum(bool(_MARKER.match(line)) for line in filled) > max(len(filled) / 2, 2),
        "tagged": len(filled) > 2 and all(line.count("\t") == 1 for line in filled),
    }
    for form in filter(signs.__getitem__, signs):
        raise InputError(f"{name} looks like the {form} format: {advice.format(form)}")
    if filled and filled[0].lower().startswith(("<?xml", "<!doctype")):
        raise InputError(f"{name} is XML or HTML, not text: export its sentences, one a line")
    return chain(head, lines)


def spaced_sentences(lines: Iterable[str], name: str) -> Iterator[str]:
    """Sentences with spaces between their words, from such text or from CoNLL-U."""
    if is_conllu(name):
        return map(_spaced, surface_tokens(lines, name))
    return prose(lines, name, "give sentences with spaces between words, or a .conllu file")


def is_conllu(name: str) -> bool:
    return name.lower().endswith((".conllu", ".conllup"))


def spaced_gold(lines: Iterable[str]) -> Iterator[Example]:
    return (Example(Sentence(unspaced(line)), Sentence(line)) for line in lines)


def prepared(lines: Iterable[str], name: str) -> Iterator[Example]:
    """Units with spaces between, and no word boundaries."""
    for number, line in enumerate(lines, 1):
        if ";eword" in line:
            raise InputError(f"{name}, line {number} has ;eword tags: set data.format=wordseg")
        yield Example(Sentence.of(line.split()))


def boundaries(
    lines: Iterable[str], name: str, bits: Iterable[str], bits_name: str
) -> Iterator[Example]:
    """Lines without spaces, and for each a line of 0s and 1s: a digit a character."""
    digit_lines = ((number, unspaced(line)) for number, line in enumerate(bits, 1) if line.strip())
    for row, line in enumerate(map(unspaced, lines), 1):
        if not line:
            yield Example(Sentence(""), Sentence(""))
            continue
        number, digits = next(digit_lines, (0, ""))
        if not digits:
            raise InputError(f"{bits_name} has no boundaries for {name}, line {row}")
        where = f"{bits_name}, line {number}"
        characters = list(line) if len(line) == len(digits) else graphemes(line)
        if digits.strip("01"):
            raise InputError(f"{where} may hold only 0 and 1, not {digits.strip('01')[0]!r}")
        if len(characters) != len(digits):
            raise InputError(
                f"{where} has {len(digits)} digits for the {len(characters)} characters of "
                f"{name}, line {row}"
            )
        if digits[-1] != "1":
            raise InputError(f"{where} must end in 1, as a sentence ends with a word")
        marked = [""] * (2 * len(digits))
        marked[::2], marked[1::2] = characters, digits.translate(_MARKS)
        yield Example(Sentence(line), Sentence("".join(marked).replace("\0", "")))
    for number, _ in digit_lines:
        raise InputError(f"{bits_name}, line {number} is past the end of {name}")


def wordseg(lines: Iterable[str], name: str, unit: str) -> Iterator[Example]:
    for words in wordseg_words(lines, name, unit):
        units = [part for word in words for part in word]
        yield Example(Sentence.of(units), Sentence(" ".join(map("".join, words))))


def wordseg_words(lines: Iterable[str], name: str, unit: str) -> Iterator[list[list[str]]]:
    """Phones with spaces between, `;esyll` after each syllable and `;eword` after each word."""
    for number, line in enumerate(lines, 1):
        *tagged_words, rest = line.split(";eword")
        if rest.strip():
            raise InputError(
                f"{name}, line {number} must end in ;eword (untagged: data.format=prepared)"
            )
        if unit == "syllable" and tagged_words and ";esyll" not in line:
            raise InputError(f"{name}, line {number} has no ;esyll, which data.unit=syllable needs")
        yield [
            [unspaced(syllable) for syllable in word.split(";esyll") if syllable.strip()]
            if unit == "syllable"
            else word.replace(";esyll", " ").split()
            for word in tagged_words
        ]


def from_words(sentences: Iterable[list[str]]) -> Iterator[Example]:
    return spaced_gold(map(_spaced, sentences))


def conllu(lines: Iterable[str], name: str) -> Iterator[Example]:
    for words, comments in surface_sentences(lines, name):
        name = comments.get("sent_id", "")
        gold = Sentence(
            _spaced(words),
            id=name,
            translation=comments.get("text_en"),
            reference=name,
            id_in_file=name,
        )
        yield Example.hiding(gold)


def _spaced(words: list[str]) -> str:
    return " ".join(map(unspaced, words))

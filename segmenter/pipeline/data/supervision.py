"""Reading the files that the `supervision` keys name, and keeping a run's corrections."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from segmenter.api.knowledge import Words
from segmenter.corpus import formats, word_lists
from segmenter.corpus.documents.tables import Table, as_typed
from segmenter.corpus.lines import ENCODING, read_lines
from segmenter.errors import InputError, warn
from segmenter.pipeline.config import Config
from segmenter.segmentation.supervision import Segmented

CORRECTIONS, PHRASES = "corrections.txt", "phrases.txt"
_UNCHECKED_ROWS = 10


def _is_table(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv"))


def _lines(config: Config, path: str) -> list[str]:
    # These are likely to be this program's own.
    is_own = _is_table(path) or path.endswith((CORRECTIONS, PHRASES))
    usual = ENCODING if is_own else config["data"]["encoding"]
    return read_lines(path, str(config["supervision"]["encoding"] or usual), "supervision.encoding")


def _parsed(config: Config, lines: Sequence[str], path: str) -> list[Segmented]:
    if config["data"]["format"] in formats.UNIT_FORMATS:
        return list(formats.wordseg_words(lines, path, config["data"]["unit"]))
    return list(formats.spaced_sentences(lines, path))


def _from_table(config: Config, lines: list[str], path: str) -> list[Segmented]:
    sentences = list(map(as_typed, Table(path, lines, "sentence").lines))
    if not any(map(str.strip, sentences)):
        raise InputError(f"{path} has no sentences")
    for name in "morphemes.txt", "segmented.txt":
        if (output := Path(path).with_name(name)).is_file():
            own = set(read_lines(output)).__contains__
            unchanged = len(list(takewhile(own, filter(None, reversed(sentences)))))
            if unchanged >= _UNCHECKED_ROWS:
                warn(
                    f"the last {unchanged} rows of {path} are as the run wrote them, and count as "
                    "correct: delete the rows that you have not checked"
                )
            break
    return [sentence.replace(config["separator"] or " ", " ") for sentence in sentences]


def kept_lines(path: Path) -> list[str]:
    """Of a file that this program wrote, or has yet to."""
    return (
        list(filter(str.strip, read_lines(path))) if path.exists() and path.stat().st_size else []
    )


def kept_sentences(config: Config, path: Path) -> list[Segmented]:
    lines = kept_lines(path)
    return (
        _parsed(config, lines, str(path))
        if config["data"]["format"] in formats.UNIT_FORMATS
        else [*lines]
    )


def phrases(config: Config) -> list[str]:
    found = kept_lines(Path(config["revise"], PHRASES)) if config["revise"] else []
    path = config["supervision"]["phrases"]
    return found + (list(filter(str.strip, _lines(config, path))) if path else [])


def corrections(config: Config) -> list[Segmented]:
    """Those of the run that is being revised, and then the new ones."""
    found = kept_sentences(config, Path(config["revise"], CORRECTIONS)) if config["revise"] else []
    if path := config["supervision"]["sentences"]:
        lines = _lines(config, path)
        # Whatever it has been renamed to.
        if _is_table(path) or "expected_errors" in next(filter(str.strip, lines)):
            return found + _from_table(config, lines, path)
        found += _parsed(config, lines, path)
    return found


def as_lines(config: Config, sentences: Sequence[Segmented]) -> Iterator[str]:
    """In the form that `corrections` reads."""
    has_units = config["data"]["format"] in formats.UNIT_FORMATS
    between = " ;esyll " if config["data"]["unit"] == "syllable" else " "
    for sentence in sentences:
        if not isinstance(sentence, str):
            yield " ".join(f"{between.join([*word, ''])};eword" for word in sentence)
        elif not has_units:
            yield " ".join(sentence.split())


def words(config: Config) -> Words:
    path = config["supervision"]["words"]
    if not path:
        return []
    lines = _lines(config, path)
    if config["data"]["format"] in formats.UNIT_FORMATS:
        return [line.split() for line in lines]
    if not (entries := word_lists.entries(lines, path)):
        raise InputError(f"{path} has no words")
    return entries

"""Words and sentences as JSON, for records and stores. What has its default is left out."""

from dataclasses import fields
from typing import Any

from segmenter.documents.sentence import Guess, Morpheme, MorphType, Pending, Sentence, Word
from segmenter.storage import require

_SENTENCE_STRINGS = ("id", "speaker", "translation", "note", "file", "reference", "id_in_file")
_MORPHEME_EXTRAS = ("guessed", "type", "citation", "homograph", "other_glosses", "place")
_WORD_FLAGS = ("guessed", "cut_by_person", "tag_guessed")
_WORD_FIELDS = [each.name for each in fields(Word)]


def strings(values: Any) -> tuple[str, ...]:
    require(isinstance(values, list) and set(map(type, values)) <= {str})
    return tuple(values)


def _optional_string(value: Any) -> str | None:
    require(value is None or isinstance(value, str))
    return value


def from_morpheme(morpheme: Morpheme) -> list[Any]:
    values: list[Any] = [morpheme.form, morpheme.gloss, morpheme.category]
    values += [morpheme.lead, morpheme.trail]
    more = {name: value for name in _MORPHEME_EXTRAS if (value := getattr(morpheme, name))}
    return [*values, more] if more else values


def to_morpheme(values: Any) -> Morpheme:
    form, gloss, category, lead, trail, *rest = values
    (more,) = rest or [{}]
    strings([form, lead, trail])
    return Morpheme(
        form,
        _optional_string(gloss),
        _optional_string(category),
        lead,
        trail,
        Guess(more.get("guessed", 0)),
        MorphType(more["type"]) if "type" in more else None,
        _optional_string(more.get("citation")),
        int(more["homograph"]) if "homograph" in more else None,
        tuple((language, text) for language, text in map(strings, more.get("other_glosses", ()))),
        int(more["place"]) if "place" in more else None,
    )


def from_word(word: Word) -> Any:
    """A word of which nothing is known is its text."""
    values = {name: value for name in _WORD_FIELDS if (value := getattr(word, name))}
    if word.morphemes:
        values["morphemes"] = list(map(from_morpheme, word.morphemes))
    return word.text if values.keys() <= {"text"} else values


def to_word(values: Any) -> Word:
    if isinstance(values, str):
        return Word(values)
    return Word(
        strings([values.get("text", "")])[0],
        tuple(map(to_morpheme, values.get("morphemes", ()))),
        strings(values.get("units", [])) or None,
        unpaired=_optional_string(values.get("unpaired")),
        pending=Pending(values["pending"]) if "pending" in values else None,
        gloss=_optional_string(values.get("gloss")),
        tag=_optional_string(values.get("tag")),
        **{name: bool(values.get(name)) for name in _WORD_FLAGS},
    )


def from_sentence(sentence: Sentence) -> dict[str, Any]:
    """All but its words."""
    names = "text", *_SENTENCE_STRINGS, "times", "units", "unpaired", "row"
    return {name: value for name in names if (value := getattr(sentence, name))}


def to_sentence(values: dict[str, Any], words: tuple[Word, ...] | None) -> Sentence:
    sentence = Sentence(values.get("text", ""), words, row=int(values.get("row", 0)))
    require(isinstance(sentence.text, str))
    for name in _SENTENCE_STRINGS:
        if name in values:
            setattr(sentence, name, _optional_string(values[name]))
    if "times" in values:
        start, end = values["times"]
        sentence.times = float(start), float(end)
    if "units" in values:
        sentence.units = strings(values["units"])
    if "unpaired" in values:
        forms, glosses = strings(values["unpaired"])
        sentence.unpaired = forms, glosses
    return sentence

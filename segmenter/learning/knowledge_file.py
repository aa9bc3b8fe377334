"""knowledge.json: the record on disk, an item a line."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from segmenter import storage
from segmenter.corpus.lines import explaining
from segmenter.documents import json_form
from segmenter.documents.json_form import strings
from segmenter.documents.sentence import Sentence, Word
from segmenter.errors import InputError
from segmenter.learning.items import Correction, Dictionary, Item, Phrase, Renaming, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.storage import PathLike, require

_LARGEST = 2**31


def _from_sentence(sentence: Sentence) -> dict[str, Any]:
    """Its text is left out if that is only its words."""
    words, values = sentence.all_tokens, json_form.from_sentence(sentence)
    if sentence.text == Sentence.of_words(words).text:
        values.pop("text", None)
    return values | {"words": list(map(json_form.from_word, words))}


def _to_sentence(values: dict[str, Any], shared: dict[str, Word]) -> Sentence:
    """Equal words of which nothing more is known are `shared`, since a record may be a treebank."""

    def to_word(given: Any) -> Word:
        if not isinstance(given, str):
            return json_form.to_word(given)
        return shared.get(given) or shared.setdefault(given, Word(given))

    words = tuple(map(to_word, values.get("words", ())))
    return json_form.to_sentence({"text": Sentence.of_words(words).text} | values, words)


def from_item(item: Item) -> dict[str, Any]:
    values: dict[str, Any] = dict(vars(item))
    if isinstance(item, Correction):
        values = _from_sentence(item.sentence)
        if item.doubted:
            values["doubted"] = True
        if item.base:
            values["base"] = _from_sentence(item.base)
    elif isinstance(item, Dictionary):
        values["entries"] = [(json_form.from_morpheme(m), variants) for m, variants in item.entries]
    elif isinstance(item, Renaming) and item.places:
        values["places"] = list(map(_from_sentence, item.places))
    return {"kind": item.kind} | values


def to_item(values: dict[str, Any], shared: dict[str, Word] | None = None) -> Item:
    shared = {} if shared is None else shared
    places = values.get("places")
    match values["kind"]:
        case Correction.kind:
            base = _to_sentence(values["base"], shared) if "base" in values else None
            return Correction(_to_sentence(values, shared), bool(values.get("doubted")), base)
        case WordList.kind:
            words = tuple(w if isinstance(w, str) else strings(w) for w in values["words"])
            counts = tuple(map(float, values["counts"]))
            require(len(counts) == len(words) and all(0 <= count < 1e300 for count in counts))
            return WordList(words, counts, bool(values["whole"]), values["source"])
        case Dictionary.kind:
            entries = ((json_form.to_morpheme(m), strings(rest)) for m, rest in values["entries"])
            return Dictionary(tuple(entries), values["source"])
        case Renaming.kind:
            old, new = strings([values["old"], values["new"]])
            if places is not None:
                places = tuple(_to_sentence(each, shared) for each in places)
            return Renaming(old, new, values["form"], places)
        case Phrase.kind:
            if places is not None:
                places = tuple((str(line), int(start)) for line, start in places)
            return Phrase(strings(values["words"]), places)
    raise ValueError("unknown kind")


def encoded(knowledge: Knowledge) -> bytes:
    head = {"format": "segmenter-knowledge", "version": storage.VERSIONS["knowledge"]}
    head |= {"taken_back": knowledge.taken_back, "stamps": knowledge.stamps}
    opening = json.dumps(head).removesuffix("}")
    items = ",\n".join(json.dumps(from_item(item), ensure_ascii=False) for item in knowledge.items)
    return f'{opening}, "items": [\n{items}\n]}}\n'.encode("utf-8", "surrogatepass")


def decoded(data: bytes, name: PathLike) -> Knowledge:
    with storage.blaming(name, "record"):
        contents, shared = json.loads(data), dict[str, Word]()
        storage.check_version(contents, "knowledge", name)
        items = tuple(to_item(values, shared) for values in contents["items"])
        stamps = {int(number): str(stamp) for number, stamp in contents.get("stamps", {}).items()}
        require({*contents["taken_back"], *stamps} <= set(range(1, len(items) + 1)))
        return Knowledge(items, tuple(contents["taken_back"]), stamps)


def packed(knowledge: Knowledge) -> bytes:
    """For a model's file."""
    return zlib.compress(encoded(knowledge), 1)


def unpacked(data: bytes) -> Knowledge:
    with storage.blaming("the model's knowledge", "record"):
        return decoded(zlib.decompressobj().decompress(data, _LARGEST), "the model's knowledge")


def save(knowledge: Knowledge, path: PathLike) -> None:
    with storage.replacing(path) as partial:
        partial.write_bytes(encoded(knowledge))


def load(path: PathLike) -> Knowledge:
    with explaining(path, "utf-8", "its encoding"):
        return decoded(Path(path).read_bytes(), path)


def covers(new: Path, old: Path) -> bool:
    """Whether the record at `new` has every item of that at `old`, but for a project's."""
    if not old.exists():
        return True
    with suppress(InputError):
        earlier = load(old)
        needed = {item for k, item in enumerate(earlier.items, 1) if k not in earlier.stamps}
        return not needed or needed <= set(load(new).items)
    return False

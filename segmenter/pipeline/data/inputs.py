"""Reading the files that the `data` and `supervision` keys name."""

from collections.abc import Callable, Iterable, Iterator

from segmenter.corpus import formats, tagged
from segmenter.corpus.formats import Sentence
from segmenter.corpus.lines import Line, read_lines, stream_lines
from segmenter.corpus.tagged import TaggedSentence
from segmenter.errors import InputError, check_choice
from segmenter.pipeline.data.corpora import CORPORA, locate
from segmenter.pipeline.settings import Config
from segmenter.segmentation.supervision import Segmented

_UNIT_FORMATS = ("wordseg", "prepared")


class Inputs:
    """With `streaming`, files are read as they are needed, and may be of any size."""

    def __init__(self, config: Config, streaming: bool = False) -> None:
        self.data, self.supervision = dict(config["data"]), config["supervision"]
        self._read: Callable[..., Iterable[str]] = stream_lines if streaming else read_lines
        check_choice("data.spaces", self.data["spaces"], ("fixed", "gold", "symbol"))
        check_choice("data.unit", self.data["unit"], ("phone", "syllable"))
        check_choice("data.tagset", self.data["tagset"], ("upos", "xpos", "none"))
        name = self.data["name"]
        if name in CORPORA:
            for key in ("path", "gold", "test"):
                if self.data[key]:
                    raise InputError(f"data.{key} needs data=file, not data={name}")
            self.data |= locate(name)
        elif not self.data["path"]:
            raise InputError("data=file needs data.path=FILE")

    def lines(self, path: str) -> Iterable[str]:
        # Named corpora have one encoding, whatever the user's other files have.
        named = self.data["name"] in CORPORA and path in self.data.values()
        return self._read(path, "utf-8" if named else str(self.data["encoding"]))

    def _format(self, path: str, default: str, key: str = "format") -> str:
        return self.data[key] or ("conllu" if formats.is_conllu(path) else default)

    def _prose(self, path: str, key: str) -> Iterable[str]:
        if self.data[key] == "text":
            return self.lines(path)
        return formats.prose(self.lines(path), path, f"set data.{key} to {{}}, or else to text")

    def predicted(self, path: str) -> Iterable[str]:
        encoding = self.data["predicted_encoding"] or self.data["encoding"]
        return self._read(path, str(encoding), "data.predicted_encoding")

    def sentences(self) -> Iterator[Sentence]:
        """The text to segment."""
        path, gold, spaces = self.data["path"], self.data["gold"], self.data["spaces"]
        form = self._format(path, "text")
        check_choice(
            "data.format", form, ("text", "boundaries", *_UNIT_FORMATS, "conllu", "tagged")
        )
        if (form == "boundaries") != bool(gold):
            raise InputError(
                "data.format=boundaries and data.gold=FILE go together "
                "(spaced gold is data.spaces=gold)"
            )
        if form in _UNIT_FORMATS and (spaces == "symbol" or self.data["digraphs"]):
            raise InputError(
                f"data.format={form} has its own units: no data.spaces=symbol or data.digraphs"
            )
        if self.data["unit"] == "syllable" and form not in _UNIT_FORMATS:
            raise InputError("data.unit=syllable needs data.format=wordseg")
        lines = self._prose(path, "format") if form == "text" else self.lines(path)
        match form:
            case "text":
                return formats.spaced_gold(lines) if spaces == "gold" else formats.plain(lines)
            case "prepared":
                return formats.prepared(lines, path)
            case "wordseg":
                return formats.wordseg(lines, path, self.data["unit"])
            case "boundaries":
                sentences = formats.boundaries(lines, path, self.lines(gold), gold)
            case "conllu" if spaces == "symbol":
                return formats.plain(tagged.surface_text(lines, path))
            case "conllu":
                sentences = formats.from_words(tagged.surface_tokens(lines, path))
            case _:
                pairs = tagged.word_tag_lines(lines, path)
                sentences = formats.from_words([word for word, _ in sentence] for sentence in pairs)
        if spaces == "symbol":
            return formats.plain(sentence.gold or "" for sentence in sentences)
        return sentences

    def supervised(self) -> list[Segmented]:
        path = self.supervision["sentences"]
        if not path:
            return []
        if self.data["format"] in _UNIT_FORMATS:
            return list(formats.wordseg_words(self.lines(path), path, self.data["unit"]))
        return list(formats.spaced_sentences(self.lines(path), path))

    def words(self) -> list[Line]:
        path = self.supervision["words"]
        lines = list(self.lines(path)) if path else []
        if self.data["format"] in _UNIT_FORMATS:
            return [line.split() for line in lines]
        for number, line in enumerate(lines, 1):
            if len(line.split()) > 1:
                raise InputError(f"{path}, line {number} must hold one word, not {line[:40]!r}")
        return list(lines)

    def training_tags(self) -> list[TaggedSentence]:
        path = self.data["path"]
        form = self._format(path, "tagged")
        check_choice("data.format", form, ("tagged", "conllu"))
        tagset = self.data["tagset"]
        check_choice("data.tagset", tagset, ("upos", "xpos"))
        return list(self._tagged(path, form))

    def _tagged(self, path: str, form: str) -> Iterator[TaggedSentence]:
        if form == "tagged":
            return tagged.word_tag_lines(self.lines(path), path)
        return tagged.conllu_words(self.lines(path), path, self.data["tagset"])

    def to_tag(self) -> Iterator[tuple[list[str], list[str | None] | None]]:
        """The words of `data.test`, or else of `data.path`, and their tags if the file has any."""
        path, key = (
            (self.data["test"], "test_format")
            if self.data["test"]
            else (self.data["path"], "format")
        )
        form = self._format(
            path, self.data["format"] or "tagged" if self.data["test"] else "text", key
        )
        check_choice(f"data.{key}", form, ("tagged", "conllu", "text"))
        if form != "text":
            has_tags = form == "tagged" or self.data["tagset"] != "none"
            for sentence in self._tagged(path, form):
                yield (
                    [word for word, _ in sentence],
                    [tag for _, tag in sentence] if has_tags else None,
                )
            return
        for line in filter(str.strip, self._prose(path, key)):
            yield line.split(), None

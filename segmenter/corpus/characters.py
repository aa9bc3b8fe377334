"""What Unicode says of characters: normal forms, clusters, and those that cannot be seen."""

import re
import unicodedata

import numpy as np
import regex

from segmenter.arrays import Array

ZERO_WIDTH_SPACE = "\u200b"
# The soft hyphen, the non-joiner, the joiner and the word joiner. All belong inside a word.
JOINERS = "\u00ad\u200c\u200d\u2060"

# A tab stands for any whitespace, since a control character joins no cluster.
_CLUSTER = regex.compile(r"\t+|\X")
# Only recent versions of `regex` keep a stack of consonants together, so that rule is spelled out.
_LINKER = (
    "[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2\u1a60\u1b44\u1bab\u1cf5\u1cf6\ua9c0\uaaf6"
    "\U00010a3f\U00011133\U0001193e\U00011a3a\U00011a47\U00011a99]"
)
_STACKING_SCRIPTS = "Mymr Khmr Lana Bali Sund Java Mtei Khar Cakm Diak Zanb Soyo"
_STACKED = "".join(rf"\p{{{script}}}" for script in _STACKING_SCRIPTS.split())
_HAS_LINKER = re.compile(_LINKER)
_CLUSTER_WITH_STACKS = regex.compile(
    rf"\t+|\X(?:(?=[\p{{InCB=Consonant}}[\p{{Lo}}&&[{_STACKED}]]])"
    rf"(?<={_LINKER}[\p{{GCB=Extend}}\u200d--\u200c]*)\X)*",
    regex.VERSION1,
)
_ALONE = regex.compile(r"[\p{GCB=Other}\p{GCB=Control}\p{GCB=LV}\p{GCB=LVT}\r\n]*+")
_HAS_INVISIBLE = re.compile(f"[{ZERO_WIDTH_SPACE}{JOINERS}]")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{M}\p{N}∅]")
_STOP = r"[\p{Terminal_Punctuation}\p{Ps}\p{Pe}\"“”„«»–—¿¡…--:]"
# No sentence begins with ! or ?, so before a word they are a click and a glottal stop.
_EDGE_MARKS = regex.compile(f"^(?:(?![!?]\\p{{L}}){_STOP})+|(?<!{_STOP}){_STOP}+$", regex.VERSION1)
_VISIBLE = str.maketrans(ZERO_WIDTH_SPACE, " ", JOINERS)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def graphemes(text: str) -> list[str]:
    return (_CLUSTER_WITH_STACKS if _HAS_LINKER.search(text) else _CLUSTER).findall(text)


def visible(text: str) -> str:
    """Without joiners, and with a space for each zero-width one."""
    return text.translate(_VISIBLE) if not text.isascii() and _HAS_INVISIBLE.search(text) else text


def words_of(line: str) -> list[str]:
    """The words of a spaced line, as they are compared."""
    return nfc(visible(line)).split()


def written_words(line: str) -> list[str]:
    """The same words with their joiners, to be shown."""
    return [word for word in nfc(line).replace(ZERO_WIDTH_SPACE, " ").split() if visible(word)]


def is_punctuation(token: str) -> bool:
    """Whether it has no letter, mark or digit."""
    return not token.isalnum() and not _LETTER_OR_DIGIT.search(token)


def unpunctuated(word: str) -> str:
    """Without stops, brackets and quotes at its ends. An apostrophe may be a letter, and stays."""
    return word if word.isalnum() else _EDGE_MARKS.sub("", word) or word


def direction_of(text: str) -> str:
    """A line of Arabic may well have more Latin letters than Arabic ones."""
    kinds = [unicodedata.bidirectional(letter) for letter in text]
    return "rtl" if 2 * (kinds.count("R") + kinds.count("AL")) > kinds.count("L") else "ltr"


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(codes: Array) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


def all_stand_alone(characters: str) -> bool:
    """Whether, in any order, each of these is a cluster of its own."""
    return bool(_ALONE.fullmatch(characters)) and not _HAS_LINKER.search(characters)

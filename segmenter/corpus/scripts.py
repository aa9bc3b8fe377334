"""What writing systems say about where a word may begin and end."""

from collections.abc import Sequence
from enum import IntFlag, auto
from functools import lru_cache

import regex


class Trait(IntFlag):
    """Of a unit."""

    LETTER = auto()
    DIGIT = auto()
    PUNCTUATION = auto()
    PERCENT = auto()
    MARK = auto()
    NEVER_FIRST = auto()
    NEVER_LAST = auto()
    TIBETAN = auto()
    TSHEG = auto()
    SPACED = auto()  # has a letter of a script with spaces
    DOT = auto()  # has what every address has
    LISTED = auto()  # is one of data.letters
    UNSPACED = auto()  # is a letter of a script without spaces
    EMOJI = auto()
    SIGN = auto()  # such as # or +


def _pattern(source: str) -> regex.Pattern[str]:
    return regex.compile(source, regex.VERSION1 | regex.VERBOSE)


_UNSPACED = (
    r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Tibetan}\p{Javanese}"
    r"\p{Balinese}\p{Line_Break=SA}"
)
_UNSPACED_LETTER = _pattern(rf"[\p{{L}}&&[{_UNSPACED}]]")
_LETTER = _pattern(r"\p{L}")
_SPACED = rf"[\p{{L}}--[{_UNSPACED}]]"

_TRAITS = {
    Trait.LETTER: r"[\p{L}\p{M}]",
    Trait.DIGIT: r"\p{Nd}",
    Trait.PUNCTUATION: r"[\p{P}--[\u0f0b\u0f0c]]",
    Trait.PERCENT: r"[%％﹪٪‰‱]",
    Trait.MARK: r"\p{M}",
    Trait.NEVER_FIRST: r"""
        [\p{InSC=Vowel_Dependent}--\p{Logical_Order_Exception}]  # a vowel after its consonant
        | \p{Line_Break=CJ} | [々〻ゝゞヽヾ]                       # small kana, length, repetition
        | .*[\p{InSC=Consonant_Killer}\u0ecc\u17cb\u103a\u1039]  # a final or silent consonant
    """,
    Trait.NEVER_LAST: r"""
        \p{Logical_Order_Exception}         # a vowel that is written before its consonant
        | .*\p{InSC=Invisible_Stacker}$
        | .*[\u0e31\u0eb1\u0ebb]            # a Thai or Lao vowel that needs a final consonant
    """,
    Trait.TIBETAN: r"[\p{Tibetan}&&[\p{L}\p{M}]]",
    Trait.TSHEG: r"[\u0f0b\u0f0c]",
    Trait.SPACED: f".*{_SPACED}",
    Trait.DOT: r".*[.:]",
    Trait.UNSPACED: rf"[\p{{L}}&&[{_UNSPACED}]]",
    Trait.EMOJI: r"[\p{Extended_Pictographic}\p{Regional_Indicator}] | .*\u20e3",
    Trait.SIGN: r"[[\p{Sm}\p{Sc}\p{So}\#@&*＃＠]--[\p{Tibetan}]]",
}
_TRAIT_PATTERNS = {trait: _pattern(source) for trait, source in _TRAITS.items()}

# A full-width comma also parts clauses, so it counts only before a group of three.
NUMBER = _pattern(
    r"\p{Nd}++ (?: (?: [.,:/\-'’．：／－٫٬] | ，(?=\p{Nd}{3}(?!\p{Nd})) ) \p{Nd}++ )*+"
)
FOREIGN = _pattern(
    rf"""{_SPACED} (?:
        [{_SPACED}\p{{Nd}}[\p{{M}}--[{_UNSPACED}]]]
        | [\-‐‑－'’] (?=[{_SPACED}\p{{Nd}}])
        | (?<=\p{{Nd}}) [.,:/．] (?=\p{{Nd}})
    )*+"""
)
ADDRESS = _pattern(
    r"""(?i)
    (?: (?:https?|ftp):// | (?<![a-z0-9]) www\. ) (?&rest)
    | (?<![a-z0-9._%+\-]) (?:mailto:)? [a-z0-9._%+\-]++ @ [a-z0-9\-]++ (?:\.[a-z0-9\-]++)++
    | (?<![a-z0-9.\-]) (?:[a-z0-9\-]++\.){1,8} (?:com|org|net|edu|gov|info|io) (?:\.[a-z]{2})?
      (?![a-z0-9]) (?:/(?&rest)?)?
    (?(DEFINE) (?P<rest>  # punctuation at the end belongs to the sentence
        (?: [.,;:!?']*+ (?: [a-z0-9\-_~/\#@$&*+=%] | \([a-z0-9\-_~.,%]*+\) ) )++
    ))"""
)


@lru_cache(maxsize=100_000)
def traits(unit: str) -> int:
    return sum(trait for trait, pattern in _TRAIT_PATTERNS.items() if pattern.match(unit))


def mixes_scripts(word: str) -> bool:
    """Whether it has letters of a script with spaces, and of one without."""
    return bool(_UNSPACED_LETTER.search(word) and FOREIGN.search(word))


def unspaced_share(lines: Sequence[str]) -> float:
    """The share of the letters that are of a script without spaces, in an even sample."""
    text = "".join(lines)
    sample = text[:: len(text) // 50_000 + 1]
    return len(_UNSPACED_LETTER.findall(sample)) / max(len(_LETTER.findall(sample)), 1)

"""FLEx's names for the types of morphemes, and the marks that it writes with each."""

from segmenter.documents.sentence import Morpheme, MorphType

_TYPES = {
    "prefix": MorphType.PREFIX,
    "prefixing interfix": MorphType.PREFIX,
    "suffix": MorphType.SUFFIX,
    "suffixing interfix": MorphType.SUFFIX,
    "infix": MorphType.INFIX,
    "infixing interfix": MorphType.INFIX,
    "clitic": MorphType.CLITIC,
    "proclitic": MorphType.CLITIC,
    "enclitic": MorphType.CLITIC,
    **dict.fromkeys(
        ("root", "stem", "bound root", "bound stem", "particle", "phrase"), MorphType.STEM
    ),
}
_MARKS = {
    "prefix": ("", "-"),
    "prefixing interfix": ("", "-"),
    "suffix": ("-", ""),
    "suffixing interfix": ("-", ""),
    "infix": ("-", "-"),
    "infixing interfix": ("-", "-"),
    "proclitic": ("", "="),
    "enclitic": ("=", ""),
    "bound root": ("*", ""),
    "bound stem": ("*", ""),
}


def type_named(name: str | None) -> MorphType | None:
    return _TYPES.get((name or "").strip().lower())


def marks_of(name: str | None) -> tuple[str, str]:
    return _MARKS.get((name or "").strip().lower(), ("", ""))


def name_of(morpheme: Morpheme) -> str:
    """For one whose marks stand on the side of its stem. FLEx has no type for a reduplicant."""
    if morpheme.type == MorphType.CLITIC:
        return "proclitic" if morpheme.trail and not morpheme.lead else "enclitic"
    if morpheme.type == MorphType.REDUPLICANT:
        return "prefix" if morpheme.trail and not morpheme.lead else "suffix"
    return str(morpheme.type or MorphType.STEM)


def headword(form: str, name: str) -> str:
    """With the marks of that type, as FLEx looks an entry up."""
    lead, trail = marks_of(name)
    return lead + form + trail

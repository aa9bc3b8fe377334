"""What a user states once about their texts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from segmenter.errors import InputError, check_choice

LATEX_STYLES = ("gb4e", "expex")
UNDETERMINED = "und"  # the code of a language that has none
_CODE = r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*"
_PATTERNS = {
    "code": (f"({_CODE})?", "a language code such as ddo"),
    "translation_code": (_CODE, "a language code such as en"),
    "glottocode": (r"([a-z0-9]{4}\d{4})?", "a Glottocode such as dido1241"),
}


@dataclass(frozen=True, kw_only=True)
class About:
    """Attributes
    ----------
    code, translation_code
        ISO 639 codes of the language, and of that of its glosses and translations.
    alphabet
        Its letters in their order, between spaces or commas. A letter may have several characters.
    meanings
        The user's own, by label.
    """

    title: str = ""
    language: str = ""
    code: str = ""
    glottocode: str = ""
    translation_code: str = "en"
    authors: str = ""
    licence: str = ""
    alphabet: str = ""
    latex: str = LATEX_STYLES[0]
    meanings: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in FACTS:
            if not isinstance(value := getattr(self, name), str):
                raise InputError(f"{name} must be text, not {value!r}")
        check_choice("latex", self.latex, LATEX_STYLES)
        for name, (pattern, wanted) in _PATTERNS.items():
            if not re.fullmatch(pattern, value := getattr(self, name)):
                raise InputError(f"{name} must be {wanted}, not {value!r}")

    def heading(self, kind: str) -> str:
        """Such as `Tsez dictionary`."""
        if self.title:
            return f"{self.title}: {kind}"
        return f"{self.language} {kind}" if self.language else kind.capitalize()

    @property
    def credits(self) -> str:
        return " · ".join(filter(None, (self.authors, self.licence)))


# What can be stated, each with a hint for whoever is asked.
FACTS = {
    "title": "of the collection",
    "language": "its name",
    "code": "its ISO 639-3 code, such as ddo",
    "glottocode": "such as dido1241",
    "translation_code": "of the glosses and translations, such as en",
    "authors": "as they should be cited",
    "licence": "such as CC-BY-4.0",
    "alphabet": "its letters in order, such as: a b ch d",
    "latex": "gb4e or expex",
}

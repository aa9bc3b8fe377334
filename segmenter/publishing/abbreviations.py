"""The grammatical labels of glosses, and what they mean."""

import csv
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Morpheme, MorphType
from segmenter.documents.tables.document import Table
from segmenter.documents.tables.grid import as_typed, inert
from segmenter.errors import InputError

# The appendix of the Leipzig Glossing Rules (Comrie, Haspelmath and Bickel 2015).
_APPENDIX = """1 first person; 2 second person; 3 third person;
A agent-like argument of canonical transitive verb; ABL ablative; ABS absolutive; ACC accusative;
ADJ adjective; ADV adverb(ial); AGR agreement; ALL allative; ANTIP antipassive; APPL applicative;
ART article; AUX auxiliary; BEN benefactive; CAUS causative; CLF classifier; COM comitative;
COMP complementizer; COMPL completive; COND conditional; COP copula; CVB converb; DAT dative;
DECL declarative; DEF definite; DEM demonstrative; DET determiner; DIST distal; DISTR distributive;
DU dual; DUR durative; ERG ergative; EXCL exclusive; F feminine; FOC focus; FUT future;
GEN genitive; IMP imperative; INCL inclusive; IND indicative; INDF indefinite; INF infinitive;
INS instrumental; INTR intransitive; IPFV imperfective; IRR irrealis; LOC locative; M masculine;
N neuter; NEG negation, negative; NMLZ nominalizer/nominalization; NOM nominative;
NPST nonpast; NSG nonsingular; OBJ object; OBL oblique;
P patient-like argument of canonical transitive verb; PASS passive; PFV perfective; PL plural;
POSS possessive; PRED predicative; PRF perfect; PRS present; PROG progressive; PROH prohibitive;
PROX proximal/proximate; PST past; PTCP participle; PURP purposive; Q question particle/marker;
QUOT quotative; RECP reciprocal; REFL reflexive; REL relative; RES resultative;
S single argument of canonical intransitive verb; SBJ subject; SBJV subjunctive; SG singular;
TOP topic; TR transitive; VOC vocative"""
LEIPZIG = dict(item.strip().split(" ", 1) for item in _APPENDIX.split(";"))

PIECE = regex.compile(r"([\p{L}\p{M}\p{N}]+)")
_IN_CAPITALS = regex.compile(r"\d*\p{Lu}[\p{Lu}\p{M}\d]*|[123]")
_WITH_PERSON = regex.compile(r"([123])(\p{L}.*)")


class Abbreviation(NamedTuple):
    label: str
    meaning: str
    uses: int


def _parts(label: str) -> Sequence[str]:
    """`3SG` is two."""
    found = _WITH_PERSON.fullmatch(label)
    return found.groups() if found else [label]


@lru_cache(maxsize=2**16)
def _labels(gloss: str, is_stem: bool) -> frozenset[str]:
    def is_label(piece: str) -> bool:
        if _IN_CAPITALS.fullmatch(piece):
            return not (is_stem and gloss == "I")  # the English pronoun, and no noun class
        # Some write theirs in small letters, but a stem may well mean `all` or `top`.
        *person, letters = _parts(piece)
        is_known = len(letters) > 1 and letters.upper() in LEIPZIG
        return is_known and (bool(person) or not is_stem)

    return frozenset(filter(is_label, PIECE.findall(gloss)))


def labels_in(morpheme: Morpheme) -> frozenset[str]:
    is_lexical = morpheme.type in (None, MorphType.STEM)
    return _labels(morpheme.gloss or "", is_lexical)


def listed(morphemes: Iterable[Morpheme], meanings: Mapping[str, str]) -> list[Abbreviation]:
    """Each label that is used. `meanings` are the user's own."""
    uses = Counter[str]()
    for morpheme in morphemes:
        for label in map(str.upper, labels_in(morpheme)):
            uses.update([label] if label in meanings else _parts(label))
    known = LEIPZIG | dict(meanings)
    return [Abbreviation(label, known.get(label, ""), uses[label]) for label in sorted(uses)]


def write(path: Path, abbreviations: Sequence[Abbreviation]) -> None:
    """Those that have no meaning come first."""
    rows = sorted(abbreviations, key=lambda each: bool(each.meaning))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(inert, row) for row in [Abbreviation._fields, *rows])


def read(path: Path) -> dict[str, str]:
    """The meanings of a table that the user has filled in, which may be empty."""
    try:
        path.read_text("utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8: save it again as “CSV UTF-8”") from None
    table = Table(str(path), ReadOptions(field="label"), "data.encoding")
    if "meaning" not in (name.strip().lower() for name in table.names):
        raise InputError(f"{path} needs its column named meaning")
    labels, meanings = (map(as_typed, table.column(name)) for name in ("label", "meaning"))
    pairs = zip(labels, meanings, strict=True)
    return {label.strip().upper(): meaning.strip() for label, meaning in pairs if label.strip()}

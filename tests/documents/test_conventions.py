"""Any analysis, saved into a file of any convention, reads back, and the rest stays as it was."""

import io
import re
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import segmenter as sg
from segmenter.documents.interlinear import word_of
from tests.documents.eaf import KINDS, check_constraints, eaf
from tests.documents.making import flextext, lines, morph, phrase, textgrid, word

forms = st.text("aeŋəʃ字", min_size=2, max_size=4)
labels = st.sampled_from(["PL", "3SG.POSS", "A&B"])
meanings = st.sampled_from(["dog", "go.PST", "be_tall", "ʃɔp"])
# What may stand before and after a stem: a type, and its mark.
BEFORE = [("clitic", "="), ("prefix", "-"), ("reduplicant", "~")]
AFTER = [("stem", "-"), ("reduplicant", "~"), ("suffix", "-"), ("clitic", "=")]


@st.composite
def analyses(draw):
    """A word, its forms, its glosses, and the type of each morpheme."""
    form, gloss, types = draw(forms), draw(meanings), ["stem"]
    if draw(st.integers(0, 3)) == 0:
        form, gloss, types = f"{form[0]}<um>{form[1:]}", f"<AV>{gloss}", ["infix", "stem"]
    for kind, mark in reversed(BEFORE):
        if draw(st.booleans()):
            form, gloss = draw(forms) + mark + form, draw(labels) + mark + gloss
            types.insert(0, kind)
    for kind, mark in AFTER:
        if draw(st.booleans()):
            form += mark + draw(forms)
            gloss += mark + draw(meanings if kind == "stem" else labels)
            types.append(kind)
    return re.sub("[-=~<>]", "", form), form, gloss, types


def elan(kind, forms, glosses):
    def write(text):
        done = [("tokiv", list(zip(forms.split(), glosses.split(), strict=True)))]
        return eaf(
            [("Ana", "tokiv", "a", done), ("Ana", text, "b", []), ("Bo", "z", "c", [])], kind
        )

    return write


def toolbox(*done, end="\n"):
    def write(text):
        rows = ["\\_sh v3.0  400  Text", "", "\\ref 1", *done, "", "\\ref 2", f"\\tx {text}"]
        return end.join([*rows, "\\nt  kept ", "", "\\ref 3", "\\tx z", ""])

    return write


def sigmorphon(text):
    return f"\\t tokiv\n\\m to-k-iv\n\\g DEF-cat-DU\n\n\\t {text}\n\\l kept\n\n\\t z\n"


def flex(text):
    done = word("tokiv", morph("to-", "DEF"), morph("k", "cat"), morph("-iv", "DU"))
    return flextext(phrase("tokiv", done), phrase(text), phrase("z")).replace("\n", "\r\n")


def table(header, between, words=" "):
    def write(text):
        done = ["tokiv k", f"to-k-iv{words}k", f"DEF-cat-DU{words}cat", '"kept"']
        rows = [header.split(), done, [text, "", "", "x"], ["z", "", "", ""]]
        return "".join(between.join(row) + "\r\n" for row in rows)

    return write


def workbook(text):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in table("text morphemes glosses note", ",")(text).splitlines():
        book.active.append(row.split(","))
    book.save(buffer)
    return buffer.getvalue()


def praat(text):
    words = text.split()
    spans = [(1 + k / len(words), 1 + (k + 1) / len(words)) for k in range(len(words))]
    parts = (0, 0.25), (0.25, 0.5), (0.5, 1), (1, 3)

    def tier(name, times, values):
        return name, [(*span, value) for span, value in zip(times, values, strict=True)]

    return textgrid(
        tier("tx", [(0, 1), (1, 2), (2, 3)], ["tokiv", text, "z"]),
        tier("wd", [(0, 1), *spans, (2, 3)], ["tokiv", *words, "z"]),
        tier("mb", parts, ["to-", "k", "-iv", ""]),
        tier("gl", parts, ["DEF-", "cat", "-DU", ""]),
    )


WRITERS = {
    "marked.eaf": elan(KINDS[1], "to- k -iv", "DEF- cat -DU"),
    "bare-glosses.eaf": elan(KINDS[2], "to- k -iv", "DEF cat DU"),
    "bare.eaf": elan(KINDS[3], "to k iv", "DEF cat DU"),
    "apart.toolbox": toolbox("\\tx tokiv", "\\mb to-  k   -iv", "\\ge DEF- cat -DU", end="\r\n"),
    "joined.toolbox": toolbox("\\tx tokiv      k", "\\mb to-k-iv    k", "\\ge DEF-cat-DU cat"),
    "unaligned.txt": sigmorphon,
    "a.flextext": flex,
    "a.csv": table("text morphemes glosses note", ";"),
    "cldf.csv": table("Primary_Text Analyzed_Word Gloss Comment", ",", "\t"),
    "a.xlsx": workbook,
    "a.TextGrid": praat,
}


def pieces(path):
    """Cells, tags or lines, whose order and spelling must outlive a saving."""
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        return [cell for row in rows for cell in row if cell]
    text = path.read_bytes().decode()
    if path.suffix in (".eaf", ".flextext"):
        return re.findall(r"<[^>]*>|[^<]+", re.sub(r'AnnotationId">\d+', "", text))
    if path.suffix == ".TextGrid":
        return re.findall(r'"[^"\n]+"', text)
    return re.findall(r"[^;,\r\n]+|\r?\n", text)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(words=st.lists(analyses(), min_size=1, max_size=3))
def test_what_is_saved_reads_back(tmp_path_factory, name, words):
    texts, forms, glosses, types = zip(*words, strict=True)
    path, data = tmp_path_factory.mktemp("texts") / name, WRITERS[name](" ".join(texts))
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    before, (first, _, last) = pieces(path), sg.read_sentences(path)
    project = sg.Project(path)
    typed = tuple(word_of(text, [(form, gloss, None)]) for text, form, gloss, _ in words)
    project.accept(replace(project.sentences[1], tokens=typed))
    assert not project.save()[0].left

    found = sg.read_sentences(path)
    assert lines(found[1]) == (" ".join(forms), " ".join(glosses))
    assert tuple([each.type for each in word.morphemes] for word in found[1].tokens) == types
    assert all(word.checked for word in found[1].tokens)
    assert (found[0].all_tokens, found[2].all_tokens) == (first.all_tokens, last.all_tokens)
    after = iter(pieces(path))
    # Toolbox's text line is spaced anew, to stand over its columns.
    kept = [each for each in before if each != f"\\tx {' '.join(texts)}"]
    assert all(each in after for each in kept)
    if path.suffix == ".eaf":
        check_constraints(path)

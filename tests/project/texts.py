"""Small glossed files in four formats, written as their users' programs would write them."""

import csv
import io
from dataclasses import dataclass, replace
from xml.sax.saxutils import escape

import segmenter as sg
from segmenter.documents.guesses import marks_with_words
from segmenter.documents.interlinear import joined
from tests.documents.eaf import eaf


@dataclass
class Item:
    """A word of a file. `mark` is its item on the line of marks, such as `kanu?12345`."""

    text: str
    forms: str = ""
    glosses: str = ""
    mark: str = ""

    @property
    def pairs(self):
        return list(zip(self.forms.split("-"), self.glosses.split("-"), strict=True)) * bool(
            self.forms
        )


@dataclass
class Record:
    items: list
    translation: str

    @property
    def text(self):
        return " ".join(item.text for item in self.items)

    @property
    def marks(self):
        return " ".join(item.mark for item in self.items if item.mark)


def record(text, forms="", glosses="", translation=None):
    words = text.split()
    columns = (line.split() or [""] * len(words) for line in (forms, glosses))
    return Record(
        [Item(*each) for each in zip(words, *columns, strict=True)], translation or text.upper()
    )


def toolbox(records):
    lines = ["\\_sh v3.0  400  Text", ""]
    for number, each in enumerate(records, 1):
        lines.append(f"\\ref t.{number}")
        widths = [max(len(cell) for cell in vars(item).values()) for item in each.items]
        for marker, name in zip(("tx", "mb", "ge", "unchecked"), vars(each.items[0]), strict=True):
            cells = (
                getattr(item, name).ljust(w) for item, w in zip(each.items, widths, strict=True)
            )
            if line := " ".join(cells).rstrip():
                lines.append(f"\\{marker} {line}")
        lines += [f"\\ft {each.translation}", ""]
    return "\n".join(lines)


def table(records):
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    has_marks = any(each.marks for each in records)
    writer.writerow(
        ["text", "morphemes", "glosses", "translation"] + ["text_unchecked"] * has_marks
    )
    for each in records:
        is_glossed = any(item.forms for item in each.items)
        forms = " ".join(item.forms or "?" for item in each.items) * is_glossed
        glosses = " ".join(item.glosses or "?" for item in each.items) * is_glossed
        writer.writerow([each.text, forms, glosses, each.translation] + [each.marks] * has_marks)
    return buffer.getvalue()


def flextext(records):
    def item(kind, value):
        return f'<item type="{kind}" lang="x">{escape(value)}</item>' * bool(value)

    def word(each):
        morphs = "".join(f"<morph>{item('txt', f)}{item('gls', g)}</morph>" for f, g in each.pairs)
        status = ' analysisStatus="guessByStatisticalAnalysis"' * bool(each.mark)
        morphemes = f"<morphemes{status}>{morphs}</morphemes>" * bool(morphs)
        return f"<word>{item('txt', each.text)}{morphemes}</word>"

    phrases = "".join(
        f"<phrase><words>{''.join(map(word, each.items))}</words>{item('gls', each.translation)}"
        f"{item('note', each.marks and 'unchecked: ' + each.marks)}</phrase>"
        for each in records
    )
    return (
        "<document><interlinear-text><paragraphs><paragraph><phrases>"
        f"{phrases}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )


def elan(records):
    rows = [
        ("Ana", each.text, each.translation, [(item.text, item.pairs) for item in each.items])
        for each in records
    ]
    marks = [
        "?" + item.mark.rpartition("?")[2] if item.mark else "" for r in records for item in r.items
    ]
    return eaf(rows, marks=marks)


WRITERS = {".eaf": elan, ".toolbox": toolbox, ".flextext": flextext, ".csv": table}


def keys_for(suffix):
    return {"field": "text"} if suffix == ".csv" else {}


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(WRITERS[path.suffix](records), "utf-8")
    return path


def read(path):
    """As records, to edit and write again."""
    records = []
    for sentence in sg.read_sentences(path, **keys_for(path.suffix)):
        words = sentence.all_tokens
        items = [
            Item(word.text, joined(word, "form"), joined(word, "gloss"), mark)
            for word, mark in zip(words, marks_with_words(words), strict=True)
        ]
        records.append(Record(items, sentence.translation))
    return records


def glossed(sentence, index, glosses, forms=None):
    """The sentence with another analysis of one word."""
    words = list(sentence.all_tokens)
    item = Item(words[index].text, forms or words[index].text, glosses)
    morphemes = tuple(sg.Morpheme(form, gloss) for form, gloss in item.pairs) if glosses else ()
    words[index] = sg.Word(item.text, morphemes)
    return replace(sentence, tokens=tuple(words))


def glosses(sentence):
    """Each word's, with ? after one that is not checked."""
    found = [(joined(word, "gloss"), word.checked) for word in sentence.all_tokens]
    return " ".join(gloss if is_checked else f"{gloss}?" for gloss, is_checked in found)


def story():
    """Three sentences that are glossed, and two that are not."""
    return [
        record("kanu lomi", "kan-u lom-i", "dog-PL run-PST", "The dogs ran."),
        record("miru sepi", "mir-u sep-i", "cat-PL sleep-PST", "The cats slept."),
        record("kan loma", "kan lom-a", "dog run-PRS", "The dog runs."),
        record("pesa loma", translation="The bird runs."),
        record("kanu sepa miru", translation="Dogs sleep, cats."),
    ]

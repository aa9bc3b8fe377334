"""What was published, as other programs read it."""

import csv
import os
import shutil
import subprocess
import zipfile

import docx
import pycldf
import pytest
from lxml import html

import segmenter as sg
from tests.project import texts

STATED = {"language": "Kanu", "authors": "A. Linguist", "licence": "CC-BY-4.0"}


def project_of(folder, *rows, name="a.csv"):
    """Each row has a text, its morphemes, its glosses, its translation and perhaps a speaker."""
    (path := folder / "texts" / name).parent.mkdir(exist_ok=True, parents=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        header = "text", "morphemes", "glosses", "translation", "speaker"
        csv.writer(file).writerows([header, *((*row, "")[:5] for row in rows)])
    return sg.Project(folder / "texts")


def story(folder):
    texts.write(folder / "texts/a.toolbox", texts.story())
    return sg.Project(folder / "texts")


def everything_in(out):
    """The text of each file, by its name."""
    found = {}
    for path in out.rglob("*"):
        if path.suffix == ".docx":
            with zipfile.ZipFile(path) as archive:
                found[path.name] = "".join(
                    archive.read(n).decode("utf-8", "ignore") for n in archive.namelist()
                )
        elif path.is_file():
            found[path.name] = path.read_text("utf-8")
    return found


def cldf(out):
    return pycldf.Dataset.from_metadata(out / "cldf/Dictionary-metadata.json")


def page(path):
    return html.fromstring(path.read_bytes())


def paragraphs(out):
    return [each.text for each in docx.Document(out / "texts.docx").paragraphs]


def compiled(out):
    """The text of the PDF. LuaLaTeX fails on any letter that it cannot set."""
    if not (shutil.which("lualatex") or os.environ.get("SEGMENTER_NEEDS_LATEX")):
        pytest.skip("lualatex is not installed")
    command = ["lualatex", "-interaction=nonstopmode", "-halt-on-error", "texts.tex"]
    done = subprocess.run(command, cwd=out, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return subprocess.check_output(["pdftotext", "-layout", "texts.pdf", "-"], cwd=out, text=True)

"""CLDF's own tools, and cldflex, accept what we write."""

import os
import subprocess

import pytest
from pycldf import Generic
from pyigt import Corpus

from tests.documents.making import accept_and_save, flextext, glossed, item, phrase, saved
from tests.documents.test_flex import DONE, LEXICON
from tests.helpers import read_table


def test_a_cldf_dataset_is_valid_after_saving(tmp_path):
    dataset = Generic.in_dir(tmp_path)
    dataset.add_component("ExampleTable")
    done = {"Analyzed_Word": ["kan-u", "sep"], "Gloss": ["dog-PL", "lie down"]}
    rows = [{"Primary_Text": "kanu sep"} | done, {"Primary_Text": "talomi"}]
    dataset.write(ExampleTable=[{"ID": k, "Language_ID": "x"} | row for k, row in enumerate(rows)])
    accept_and_save(tmp_path / "examples.csv", 1, 0, "ta=lom-i", "3=run off-PST")
    assert dataset.validate()
    examples = list(Corpus.from_cldf(dataset))
    assert examples[1].gloss == ["3=run off-PST"]
    assert all(each.is_valid(strict=True) for each in examples)


@pytest.mark.slow
def test_cldflex_reads_a_copy_with_its_new_morphemes(cli):
    if not (cldflex := os.environ.get("SEGMENTER_CLDFLEX")):
        pytest.skip("SEGMENTER_CLDFLEX does not name the cldflex program")
    text = flextext(DONE, phrase("pesu"), phrase("lomu"))
    for number in range(3):  # as FLEx exports them
        opening = f'<phrase guid="{number}">{item("segnum", str(number + 1))}'
        text = text.replace("<phrase>", opening, 1)
    path = saved(cli.folder, "a.flextext", text)
    accept_and_save(path, 1, 0, "pes-u", "bird-PL")
    saved(cli.folder, "flex.lift", LEXICON)
    folder = glossed(cli, path, "supervision.lexicon=flex.lift").folder
    # cldflex fails on a lexicon in which no entry has a variant.
    variant = '<variant><form lang="qaa"><text>pez</text></form>'
    variant += '<trait name="morph-type" value="stem"/></variant></entry>'
    lexicon = (folder / "glossed.new-morphemes.lift").read_text().replace("</entry>", variant)
    saved(folder, "new.lift", lexicon)
    arguments = "corpus", "glossed.flextext", "--lexicon", "new.lift"
    subprocess.run([cldflex, *arguments, "--output", "."], cwd=folder, check=True)
    glosses = [row["Gloss"] for row in read_table(folder / "examples.csv")]
    assert glosses[:2] == ["dog-PL\trun-PST", "bird-PL"]
    assert [row["Gloss"] for row in read_table(folder / "morphemes.csv")] == ["bird"]

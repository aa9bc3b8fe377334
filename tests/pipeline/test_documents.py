"""Corrections and users' own files, through the command."""

import csv
from xml.etree import ElementTree

import pytest
from pympi.Elan import Eaf

from tests.helpers import STORIES, UNSPACED, read_table, unsealed

QUICK = "data=file", "init=all", "iterations=0", "report=false"


def test_uncertain_csv_goes_through_a_spreadsheet_and_back(cli):
    (cli.folder / "text.txt").write_text("\n".join(UNSPACED[:400]))
    first = cli("experiment=universal", "data=file", "data.path=text.txt")
    assert "Words in context" in first.text("report.html")
    entry = read_table(first.folder / "lexicon.csv")[0]
    assert 0.5 < float(entry["confidence"]) <= 1 and entry["word"] in entry["example"].split()
    rows = read_table(first.folder / "uncertain.csv")
    numbers = [int(row["line"]) - 1 for row in rows[:20]]
    with open(first.folder / "uncertain.csv", "w", encoding="utf-8-sig", newline="") as file:
        edited = ([k + 1, "0,5", STORIES[k]] for k in numbers)
        csv.writer(file, delimiter=";").writerows([list(rows[0]), *edited])
    second = cli(
        f"revise={first.folder.name}", f"supervision.sentences={first.folder}/uncertain.csv"
    )
    assert second.metrics["matched_corrections"] == 20 and "lines changed" in second.out
    assert not (second.folder / "history.csv").exists()
    lines = second.text("segmented.txt").splitlines()
    changed = read_table(second.folder / "changed_lines.csv")
    assert changed and all(lines[int(row["line"]) - 1] == row["after"] for row in changed)

    unchecked = f"supervision.sentences={second.folder}/uncertain.csv"
    third = cli(f"revise={second.folder.name}", unchecked, "report=false")
    assert "rows that you have not checked" in third.err
    assert all(third.text("segmented.txt").splitlines()[k] == STORIES[k] for k in numbers)
    assert "leave out seed" in cli.refuses(f"revise={first.folder.name}", "seed=1")
    assert "not a finished run of" in cli.refuses(f"revise={cli('iterations=0').folder.name}")


def test_only_corrected_text_and_a_dictionary(cli):
    (cli.folder / "known.txt").write_text("\n".join(STORIES[:40]))
    (cli.folder / "list.csv").write_text("word,count\nzebra,4\n")
    run = cli(
        "experiment=universal", "data=file", "supervision.sentences=known.txt", "report=false"
    )
    assert run.text("segmented.txt").splitlines() == STORIES[:40]
    (cli.folder / "new.txt").write_text("thezebraran")
    apply = "mode=apply", f"model_path={run.folder}/model.npz", "data=file", "data.path=new.txt"
    words = "supervision.words=list.csv", "supervision.whole_words=true"
    assert " zebra " in cli(*apply, *words, "report=false").text("segmented.txt")


def test_morphemes_are_written_scored_and_applied(cli):
    (cli.folder / "gold.txt").write_text("dog-s bark-ed\nx\\-ray-s\ncat-s\n")
    data = "data=file", "data.path=gold.txt", "data.spaces=gold", "morphemes=true"
    run = cli(*data, "iterations=2", "supervision.sentences=gold.txt")
    assert run.text("segmented.txt") == "dogs barked\nx-rays\ncats\n"
    assert run.text("morphemes.txt") == "dog-s bark-ed\nx-ray-s\ncat-s\n"
    scored = cli(*data, "mode=evaluate", f"predicted={run.folder}/morphemes.txt").metrics
    assert scored["token_fscore"] == scored["morpheme_token_fscore"] == 1
    applied = cli(*data, "mode=apply", f"model_path={run.folder}/model.npz")
    assert "morpheme_bpa" in applied.metrics and "x" in applied.text("morphemes.txt")


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_tables(cli, delimiter):
    rows = [
        ["My stories"],
        ["id", "Text", "gloss"],
        ["1", "abc", 'say "a,b;c"\nnow'],
        ["2", "=d", ""],
    ]
    with open(cli.folder / "in.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    run = cli(*QUICK, "data.path=in.csv", "data.field=text")
    (path,) = run.folder.glob("segmented.?sv")
    with open(path, encoding="utf-8-sig", newline="") as file:
        added = [], ["Text_words", "Text_unchecked"], ["a b c", "a? b? c?"], ["'= d", "'=? d?"]
        found = csv.reader(map(unsealed, file), delimiter=delimiter)
        assert list(found) == list(map(list.__add__, rows, added))
    assert "id, Text, gloss" in cli.refuses(*QUICK, "data.path=in.csv", "data.field=txt")
    again = f"data.path={path}", "data.field=text", f"hydra.run.dir={run.folder.name}"
    assert "would overwrite" in cli.refuses(*QUICK, *again)


def test_toolbox(cli):
    text = "\\_sh v3.0 Text\n\n\\ref 1\n\\tx ab\ncd\n{}\\ft Hello\n\n\\ref 2\n\\tx ef\n{}"
    (cli.folder / "in.txt").write_text(text.format("", ""), newline="\r\n")
    data = *QUICK, "data.path=in.txt", "data.format=toolbox"
    written = cli(*data, "data.field=tx").text("segmented.toolbox")
    first, second = "\\tx_words a b c d\n", "\\tx_words e f\n"
    marks = "\\tx_unchecked a? b? c? d?\n", "\\tx_unchecked e? f?\n"
    assert unsealed(written) == text.format(first + marks[0], second + marks[1])
    assert "ref, tx, ft" in cli.refuses(*data, "data.field=t")
    assert cli(*QUICK, "data.path=in.txt").text("segmented.toolbox") == written


def test_elan(cli):
    eaf = Eaf()
    eaf.add_tier("tx", part="Ana")
    eaf.add_linguistic_type("translation", "Symbolic_Association", False)
    eaf.add_tier("ft", "translation", parent="tx")
    eaf.add_annotation("tx", 0, 900, "a<b")
    eaf.add_ref_annotation("ft", "tx", 5, "less")
    eaf.to_file(path := cli.folder / "in.eaf")
    path.write_text(path.read_text().replace("<REF_ANNOTATION ", '<REF_ANNOTATION LANG_REF="en" '))
    written = cli(*QUICK, "data.path=in.eaf", "data.field=tx").folder / "segmented.eaf"
    assert Eaf(written).get_annotation_data_for_tier("tx_words") == [(0, 900, "a < b", "a<b")]
    old, new = (
        {
            (e.tag, str(sorted(e.items())), (e.text or "").strip())
            for e in ElementTree.parse(p).iter()
            if e.tag != "PROPERTY"
        }
        for p in (path, written)
    )
    assert old < new
    assert "default, tx, ft" in cli.refuses(*QUICK, "data.path=in.eaf", "data.field=words")
    path.rename(cli.folder / "in.xml")
    assert "data.format to eaf" in cli.refuses(*QUICK, "data.path=in.xml")

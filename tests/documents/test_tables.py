"""Tables as linguists keep them."""

import openpyxl
import pytest

import segmenter as sg
from tests.documents.making import QUIETLY, accept_and_save, glossed, lines, saved
from tests.helpers import read_table

HEADER = "text,morphemes,glosses\n"


def read(folder, text, **keys):
    return sg.read_sentences(saved(folder, "a.csv", text), **keys)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("id," + HEADER + "1,kanu,kan-u,dog-PL\n", ("kan-u", "dog-PL")),
        ("text,gloss\nkan-u lom-i,dog-PL run-PST\n", ("kan-u lom-i", "dog-PL run-PST")),
        (HEADER + "'lom na,'-lom na,1SG-run now\n", ("'-lom na", "1SG-run now")),
        (HEADER + "kanu lomi.,kan-u lom-i.,dog-PL run-PST\n", ("kan-u lom-i", "dog-PL run-PST")),
        (HEADER + "kanu,kan\u2011u,dog\u2010PL\n", ("kan-u", "dog-PL")),
        (
            "ID,Primary_Text,Analyzed_Word,Gloss\n1,sep oh kan,sep\toh\tkan,lie down\t\tdog\n",
            ("sep oh kan", "lie down ? dog"),
        ),
    ],
    ids=["usual column", "two lines", "glottal prefix", "stop", "other hyphens", "CLDF"],
)
def test_it_is_read_with_no_keys(tmp_path, table, expected):
    assert lines(read(tmp_path, table)[0]) == expected


def test_a_clitic_that_is_written_apart_is_not_glossed_twice(cli):
    path = saved(cli.folder, "a.csv", HEADER + "ta kan lomi,ta=kan lom-i,DEF=dog run-PST\n")
    assert sg.read_sentences(path)[0].unpaired == ("ta=kan lom-i", "DEF=dog run-PST")
    assert "DEF=dog dog" not in glossed(cli, path).text("glossed.txt")


@pytest.mark.parametrize("keys", [[], ["data.letters='!'"]])
def test_a_click_is_a_letter(cli, keys):
    rows = "na kan,na kan,now dog\n!na kan,!na kan,big dog\n" * 2 + "kan na,,\nkan !na,,\n"
    run = glossed(cli, saved(cli.folder, "a.csv", HEADER + rows), *keys)
    found = [lines(each)[1] for each in sg.read_sentences(run.folder / "glossed.csv")[-2:]]
    assert found == ["dog now", "dog big"]


def test_an_infix_is_a_morpheme_with_a_place(tmp_path):
    rows = "lumom,l<um>om,<AV>run\nsebp,se<b>p,sleep<N>\nkuman,,\n"
    first, second, _ = read(tmp_path, HEADER + rows)
    found = [(m.form, m.gloss, m.type, m.place) for m in first.tokens[0].morphemes]
    assert found == [("um", "AV", "infix", 1), ("lom", "run", "stem", None)]
    assert lines(second) == ("se<b>p", "sleep<N>")
    accept_and_save(tmp_path / "a.csv", 2, 0, "k<um>an", "<AV>eat")
    assert (tmp_path / "a.csv").read_text().endswith("kuman,k<um>an,<AV>eat\n")


def test_a_workbook_is_read_and_saved_with_its_other_cells(tmp_path):
    workbook = openpyxl.Workbook()
    for row in ["My texts"], [], ["Text", "Morphemes", "Glosses", "n"], ["u", None, None, "=1+1"]:
        workbook.active.append(row)
    workbook.create_sheet("notes")["A1"] = "kept"
    workbook.save(path := tmp_path / "a.xlsx")
    accept_and_save(path, 0, 0, "=u", "=PL")
    again = openpyxl.load_workbook(path)
    cells = [(each.value, each.data_type) for each in again.active[4]]
    assert cells == [("u", "s"), ("=u", "s"), ("=PL", "s"), ("=1+1", "f")]
    assert again["notes"]["A1"].value == "kept"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [("a.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"), ("a.xlsx", b"PK\x03\x04", "damaged")],
)
def test_a_workbook_that_cannot_be_read(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(sg.InputError, match=message):
        sg.read_sentences(tmp_path / name)


def test_letters_that_look_alike_are_reported(cli):
    rows = "pəs kəl,pəs kəl,bird stone\n" * 3 + "p\u04d9s,,\n"
    run = glossed(cli, saved(cli.folder, "a.csv", HEADER + rows))
    (row,) = read_table(run.folder / "look_alikes.csv")
    assert "p\u04d9s" in row.values() and "cyrillic small letter schwa" in run.err


def test_copies_of_plain_files_keep_their_line_ends(cli):
    saved(cli.folder, "texts/a.txt", "kanulomi\r\nlomi\r\n")
    saved(cli.folder, "texts/b.txt", "kanu\n")
    copies = cli("data=file", "data.path=texts", *QUIETLY).folder / "segmented"
    assert [(copies / name).read_bytes().count(b"\r\n") for name in ("a.txt", "b.txt")] == [2, 0]

"""What must stay out, and what must not be overwritten."""

import shutil

import pytest

import segmenter as sg
from tests.project import texts
from tests.publishing.reading import STATED, cldf, everything_in, project_of, story

OPEN = ("kanu", "kan-u", "dog-PL", "Dogs.", "Ana")
SECRET = ("zefi kanu", "zef-i kan-u", "quokka-XYZZ dog-PL", "Hush hush.", "Bolat")


def assert_no_secret(out):
    files = everything_in(out)
    assert "Dogs." in files["texts.tex"] and len(files) >= 12
    for secret in "zef", "quokka", "xyzz", "hush", "bolat", "private":
        assert not [name for name, text in files.items() if secret in text.lower()]
    assert [row["Count"] for row in cldf(out)["EntryTable"]] == [1, 1]


@pytest.mark.parametrize("name", ["bolat", "private/b.csv", "B.csv", "b", "private/", "*b.csv 1"])
def test_what_is_left_out_appears_nowhere(tmp_path, name):
    project_of(tmp_path, OPEN)
    project, out = project_of(tmp_path, SECRET, name="private/b.csv"), tmp_path / "out"
    sg.publish(project, out, **STATED)
    assert "quokka" in everything_in(out)["dictionary.html"]
    sg.publish(project, out, leave_out=name)
    assert_no_secret(out)
    sg.publish(project, out, put_back=[name])
    assert "quokka" in everything_in(out)["dictionary.html"]


@pytest.mark.parametrize("name", ["Bolat", "b.csv"])
def test_it_stays_out_when_it_is_renamed_and_grows(tmp_path, name):
    project_of(tmp_path, OPEN)
    sg.publish(
        project_of(tmp_path, SECRET, name="b.csv"), tmp_path / "out", leave_out=name, **STATED
    )
    (tmp_path / "texts/b.csv").unlink()
    renamed = (*SECRET[:4], "B.")
    project_of(tmp_path, renamed, name="c.csv")
    project = project_of(tmp_path, renamed, ("zef", "zef", "quokka", "More.", "B."), name="c.csv")
    sg.publish(project, tmp_path / "out", guesses=True)
    assert_no_secret(tmp_path / "out")


def test_a_renamed_folders_new_texts_and_a_copy_stay_out(tmp_path):
    project_of(tmp_path, OPEN)
    project, root = project_of(tmp_path, SECRET, name="private/b.csv"), tmp_path / "texts"
    sg.publish(project, tmp_path / "out", leave_out="private", **STATED)
    (root / "private").rename(root / "ritual")
    project_of(tmp_path, ("zef", "zef", "quokka", "More."), name="ritual/c.csv")
    shutil.copy(root / "ritual/b.csv", root / "b (1).csv")
    sg.publish(project, tmp_path / "out")
    assert_no_secret(tmp_path / "out")


@pytest.mark.parametrize("name", ["a.csv 3", "Bolat"])
def test_publishing_stops_if_a_sentence_may_have_moved_into_another(tmp_path, name):
    other, out = ("loma sepa miru", "", "", "They run.", "Ana"), tmp_path / "out"
    sg.publish(project_of(tmp_path, OPEN, other, SECRET), out, leave_out=name, **STATED)
    project = project_of(tmp_path, OPEN, (f"{other[0]} {SECRET[0]}", *other[1:]))
    with pytest.raises(sg.InputError, match="1 of the sentences left out"):
        sg.publish(project, out)
    sg.publish(project, out, leave_out="a.csv 2", put_back=name)
    assert_no_secret(out)


def test_a_corrected_speaker_takes_no_other_sentence_along(tmp_path):
    slip, out = ("zef", "zef", "quokka", "More.", "Bolat"), tmp_path / "out"
    sg.publish(project_of(tmp_path, OPEN, SECRET, slip), out, leave_out="Bolat", **STATED)
    sg.publish(project_of(tmp_path, OPEN, SECRET, (*slip[:4], "Ana")), out)
    assert_no_secret(out)


def test_guesses_that_no_longer_pair_up_are_still_guesses(cli):
    project_of(
        cli.folder, ("kanu loma", "kan-u lom-a", "dog-PL run-PRS", "."), ("loma kanu", "", "", ".")
    )
    run = cli("model=glosser", "data=file", "data.path=texts/a.csv", "report=false")
    edited = run.text("glossed.csv").replace("run-PRS dog-PL", "go fast-PRS dog-PL")
    (cli.folder / "copy.csv").write_text(edited, "utf-8")
    assert sg.Project("copy.csv").sentences[1].unpaired
    sg.publish("copy.csv", "out", **STATED)
    assert not any("fast" in text for text in everything_in(cli.folder / "out").values())
    sg.publish("copy.csv", "out", guesses=True)
    assert "go fast-PRS dog-PL(?)" in everything_in(cli.folder / "out")["texts.tex"]


def test_it_stays_out_after_a_merge(tmp_path):
    project = project_of(tmp_path, OPEN, SECRET)
    shutil.copytree(tmp_path / "texts", tmp_path / "theirs")
    sg.publish(tmp_path / "theirs", tmp_path / "their-out", leave_out="Bolat", **STATED)
    project.merge(tmp_path / "theirs")
    sg.publish(project, tmp_path / "out")
    assert_no_secret(tmp_path / "out")


def test_guesses_and_conflicts_stay_out_or_are_marked(tmp_path):
    project, path, out = story(tmp_path), tmp_path / "texts/a.toolbox", tmp_path / "out"
    project.accept(texts.glossed(project.sentences[4], 1, "doze-PRS", "sep-a"), [1])
    records = texts.read(path)
    records[4].items[0] = texts.Item("kanu", "kan-u", "hound-PL", "kanu?00000")
    records[4].items[1] = texts.Item("sepa", "sep-a", "snooze-PRS")
    texts.write(path, records)
    sg.publish(project, out, **STATED)
    for text in everything_in(out).values():
        assert not any(each in text for each in ("doze", "snooze", "hound", "(?)"))

    sg.publish(project, out, guesses=True)
    *_, guessed, mixed = (row["Gloss"] for row in cldf(out)["ExampleTable"])
    assert guessed[1] == "run-PRS(?)" and mixed[0] == "hound-PL(?)" and mixed[1].endswith("(!)")
    files = everything_in(out)
    for name in "texts.html", "texts.tex", "texts.docx", "dictionary.html":
        assert "(?)" in files[name] and "nobody has checked" in files[name]
    (hound,) = (row for row in cldf(out)["SenseTable"] if row["Description"] == "hound")
    assert (
        hound["Count"] == 0
        and "guess" in hound["Comment"]
        and "Tentative" in files["dictionary.lift"]
    )


def test_edited_files_are_never_overwritten(tmp_path):
    project, out = project_of(tmp_path, OPEN), tmp_path / "out"
    out.mkdir()
    (out / "texts.html").write_text("mine")
    with pytest.warns(sg.InputWarning, match="you have edited"):
        sg.publish(project, out, **STATED)
        for name in "texts.tex", "cldf/examples.csv":
            (out / name).write_text("mine")
        for _ in range(2):
            published = sg.publish(project, out)
    assert {(out / n).read_text() for n in ("texts.html", "texts.tex", "cldf/examples.csv")} == {
        "mine"
    }
    assert {"texts-2.html", "texts-2.tex", "cldf-2"} < {path.name for path in published.files}
    assert len(list(out.iterdir())) == 11

    (out / "texts.tex").unlink()
    with pytest.warns(sg.InputWarning):
        sg.publish(project, out)
    assert (out / "texts.tex").exists() and not (out / "texts-2.tex").exists()


@pytest.mark.parametrize(
    "table",
    ["label,meaning\nXYZZ,my mood\nPL,\n", "Labels\n\nLabel;Meaning\nxyzz;my mood\nPL;plural\n"],
)
def test_meanings_that_are_filled_in_are_used_and_kept(tmp_path, table):
    project, out = project_of(tmp_path, SECRET), tmp_path / "out"
    assert sg.publish(project, out, **STATED).unexplained == ["XYZZ"]
    (out / "abbreviations.csv").write_text(table)
    assert not sg.publish(project, out).unexplained
    assert (out / "abbreviations.csv").read_text() == table and len(list(out.glob("abbr*"))) == 1
    sg.publish(project, tmp_path / "elsewhere")
    assert "my mood" in everything_in(tmp_path / "elsewhere")["texts.html"]


def test_the_command(cli):
    project_of(cli.folder, OPEN, SECRET)
    said = cli("--publish", "texts", "texts/out", "--language", "Kanu", "--leave-out", "Bolat").out
    assert "Sentences: 1. Entries: 2." in said and "Left out: Bolat (1)" in said
    project_of(cli.folder, OPEN, name="out/later.csv")
    assert sg.Project("texts").files == ["a.csv", "out/later.csv"]
    (cli.folder / "texts/out/later.csv").unlink()
    assert "'Bolta'" in cli.refuses("--publish", "texts", "new", "--leave-out", "Bolta")
    assert "Glottocode" in cli.refuses("--publish", "texts", "new", "--glottocode", "kanu")
    assert "holds your texts" in cli.refuses("--publish", "texts", ".")
    assert "no sentence would be left" in cli.refuses(
        "--publish", "texts", "new", "--leave-out", "a"
    )
    assert "is a file" in cli.refuses("--publish", "texts", "texts/a.csv")
    assert not (cli.folder / "new").exists()

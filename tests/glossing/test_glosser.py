from dataclasses import replace

import pytest

import segmenter as sg
from segmenter.api.glossing import hidden
from segmenter.documents.interlinear import line_of, outline, record
from segmenter.documents.sentence import Guess
from tests.documents.eaf import check_constraints, eaf, elements
from tests.documents.test_round_trips import analyses, flextext, rows, toolbox
from tests.helpers import SAMPLES, read_table

TRAIN, TEST = (sg.read_sentences(SAMPLES / f"glossed-{part}.txt") for part in ("train", "test"))


@pytest.fixture(scope="module")
def model():
    return sg.Glosser().fit(TRAIN)


def written(folder, text):
    (folder / "own.txt").write_text(text, "utf-8")
    return sg.read_sentences(folder / "own.txt")


def glosses(sentences):
    return [line_of(each, "gloss") for each in sentences]


def test_it_gives_underlying_forms_and_only_the_users_labels(model):
    assert model.score(TEST)["word_accuracy"] > 0.85
    assert line_of(model.gloss(["ivegetum"])[0], "form") == "ivek-et-um"
    labels = [
        {m.gloss for s in own for w in s.tokens for m in w.morphemes if m.gloss.isupper()}
        for own in (model.gloss(map(hidden, TEST)), TRAIN)
    ]
    assert labels[0] <= labels[1]


def test_only_what_is_missing_is_filled(model, tmp_path):
    given = written(tmp_path, "\\t malu bukalum\n\\m malu bukal-um\n\\g trout\n")[0]
    first, second = TRAIN[0].tokens[:2]
    mine = replace(first, morphemes=(sg.Morpheme(first.text, "mine"),))
    cut = hidden(TRAIN[0], morphemes=True).tokens[2]
    found = model.gloss([replace(TRAIN[0], tokens=(mine, sg.Word(second.text), cut)), given])
    assert glosses(found)[0] == "mine goat NEG-see-PST"
    guessed = [word.morphemes[0].guessed for word in found[0].tokens]
    assert guessed == [Guess.NOTHING, Guess.FORM | Guess.GLOSS, Guess.GLOSS]
    assert glosses(found)[1].startswith("trout")


def test_leipzig_marks_are_kept(tmp_path):
    text = "\\t kalonma bibili sumulat\n\\m kalo-n=ma bi~bili s<um>ulat-Ø\n"
    text += "\\g go.out-1SG=Q IPFV~buy <AV>write-PRS\n"
    found = sg.Glosser().fit(given := written(tmp_path, text)).gloss([given[0].text])
    assert record(found[0]).startswith(text)


def test_a_lexicon_and_a_correction_teach_new_stems(tmp_path):
    model = sg.Glosser().fit([*TRAIN, "xoqum nuk"], lexicon=[sg.Morpheme("zarf", "owl")])
    assert glosses(model.gloss(["zarfum nuk"])) == ["owl-ERG sleep"]
    model.correct(written(tmp_path, "\\t xoqum nuk\n\\m xoq-um nuk\n\\g bee-ERG sleep\n"))
    model.correct(renamed={"ERG": "A"})
    model.save(tmp_path / "model.npz")
    for each in model, sg.load(tmp_path / "model.npz"):
        assert glosses(each.gloss(["xoqetum nuk"])) == ["bee-PL-A sleep"]
    model.take_back(max(number for number, _ in model.knowledge))
    assert glosses(model.gloss(["xoqetum nuk"])) == ["bee-PL-ERG sleep"]


def test_its_own_guesses_teach_nothing(model):
    guessed = model.gloss([*map(hidden, TEST), "xoqum"])
    assert sg.Glosser().fit([*TRAIN, *guessed]).result.sizes == model.result.sizes


FILES = {
    "texts/a.eaf": lambda text: eaf(rows(text)),
    "a.toolbox": lambda text: toolbox(text, True),
    "a.flextext": flextext,
}


@pytest.mark.parametrize("name", FILES)
def test_half_glossed_files_come_back_filled(cli, name):
    text = [("Ana", analyses(each), k < 40) for k, each in enumerate(TRAIN)]
    text.append(("Ana", [("xoqum", [])], False))
    (path := cli.folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(FILES[name](text).encode())
    if "/" in name:
        path.with_name("b.eaf").write_bytes(FILES[name](text[60:]).encode())
    run = cli("model=glosser", "data=file", f"data.path={name.split('/')[0]}")
    copy = run.folder / ("glossed/a.eaf" if "/" in name else f"glossed{path.suffix}")
    found = sg.read_sentences(copy)
    for before, after in zip(sg.read_sentences(path)[:40], found[:40], strict=True):
        assert list(map(outline, before.tokens)) == list(map(outline, after.tokens))
        assert all(word.checked for word in after.tokens)
    assert all(
        w.morphemes and all(m.guessed for m in w.morphemes) for s in found[40:] for w in s.tokens
    )
    assert sum(analyses(a) == b[1] for a, b in zip(found[40:], text[40:], strict=True)) > 25
    assert glosses(found)[-1].startswith("*") and "*" not in run.text("glossed.txt")
    if "/" in name:
        check_constraints(copy)
        assert elements(path) <= elements(copy) and copy.with_name("b.eaf").exists()
    again = cli("model=glosser", "data=file", f"data.path={copy}", "report=false")
    assert again.metrics["glossed_sentences"] == run.metrics["glossed_sentences"] == 40


def test_faults_of_the_users_glossing_are_named(cli):
    odd = "\\t malu nuk\n\\m malu nuk\n\\g fisch sleep\n\n\\t bukalum\n\\m bukal-um\n\\g goat\n\n"
    written(cli.folder, (SAMPLES / "glossed-train.txt").read_text() + f"\n{odd}\\t <b>malu\n")
    run = cli("model=glosser", "data=file", "data.path=own.txt")
    assert [row["sentence"] for row in read_table(run.folder / "unpaired.csv")] == ["bukalum"]
    assert "fisch" in run.text("disagreements.csv") and "<b>malu" not in run.text("report.html")
    entry = next(row for row in read_table(run.folder / "lexicon.csv") if row["gloss"] == "bird")
    assert entry["form"] == "ivek" and "iveg" in entry["variants"]


def test_revising_applying_and_cutting(cli):
    written(cli.folder, (SAMPLES / "glossed-train.txt").read_text() + "\n\\t zarfum nuk\n")
    (cli.folder / "words.csv").write_text("form,gloss\nzarf,owl\n")
    (cli.folder / "new.txt").write_text("zarfetum nuk\n")
    first = cli("model=glosser", "data=file", "data.path=own.txt", "report=false")
    second = cli(f"revise={first.folder}", "supervision.lexicon=words.csv")
    assert "owl-ERG" in second.text("glossed.txt") and "owl" not in first.text("glossed.txt")
    saved = second.folder / "model.npz"
    assert "owl-PL-ERG" in cli("--cut", str(saved), "new.txt").out
    applied = cli("mode=apply", f"model_path={saved}", "data=file", "data.path=new.txt")
    assert "owl-PL-ERG" in applied.text("glossed.txt")


def test_a_sweep_and_scoring_a_file(cli):
    sweep = cli("-m", "model=glosser", "model.given=words,morphemes", "report=false")
    rows = {row["model.given"]: row for row in read_table(sweep.folder / "summary.csv")}
    scored = cli("model=glosser", "mode=evaluate", f"predicted={sweep.folder}/0/glossed.txt")
    own = float(rows["words"]["word_accuracy_mean"])
    assert len(rows) == 2 and scored.metrics["word_accuracy"] == pytest.approx(own, abs=1e-3)


def test_text_without_spaces_follows_the_segmenter(cli):
    bare = "".join(f"\n\\t {each.text.replace(' ', '')}\n" for each in TEST)
    written(cli.folder, (SAMPLES / "glossed-train.txt").read_text() + bare)
    run = cli("model=glosser", "data=file", "data.path=own.txt", "report=false")
    found = glosses(sg.read_sentences(run.folder / "glossed.txt")[len(TRAIN) :])
    right = [
        a == b
        for pair in zip(found, glosses(TEST), strict=True)
        for a, b in zip(*map(str.split, pair), strict=False)
    ]
    assert sum(right) > 0.7 * sum(len(each.tokens) for each in TEST)


def test_a_run_with_no_gloss_says_so_and_proposes_what_it_can(cli):
    written(cli.folder, "\\t malu\n\\l The goats.\n")
    run = cli("model=glosser", "data=file", "data.path=own.txt")
    assert "no sentence is glossed yet" in run.err and "*goat" in run.text("glossed.toolbox")


def test_a_hyphen_in_its_own_column_stays_and_is_never_guessed(cli):
    own = "\\tx doghouse    {}\n\\mb dog - house {}\n\\ge dog - house {}\n\n"
    text = own.format("cats", "cat -s", "cat -PL") * 3 + own.format("dogs", "", "")
    (cli.folder / "own.txt").write_text(text + "\\tx doghouse\n")
    run = cli("model=glosser", "data=file", "data.path=own.txt", "report=false")
    assert run.text("glossed.toolbox").count("\\mb dog - house") == 4
    *_, partly, guessed = sg.read_sentences(run.folder / "glossed.toolbox")
    assert [m.form for m in partly.tokens[0].morphemes] == ["dog", "-", "house"]
    assert all(m.guessed for word in (partly.tokens[1], *guessed.tokens) for m in word.morphemes)


def test_a_gloss_with_a_space_stays_as_typed_when_its_sentence_is_filled(cli):
    done = "\\t nuk malu\n\\m nuk malu\n\\g sleep fish\n\n" * 3
    own = "\\t tekan        malu\n\\m tek-an\n\\g do, make-PST\n\n\\t malu tekan\n"
    (cli.folder / "own.txt").write_text(done + own)
    run = cli("model=glosser", "data=file", "data.path=own.txt", "report=false")
    *_, partly, guessed = sg.read_sentences(run.folder / "glossed.toolbox")
    assert partly.tokens[0] == sg.read_sentences(cli.folder / "own.txt")[3].tokens[0]
    assert [m.gloss for w in partly.tokens for m in w.morphemes] == ["do, make", "PST", "fish"]
    assert all(m.guessed for word in (partly.tokens[1], *guessed.tokens) for m in word.morphemes)

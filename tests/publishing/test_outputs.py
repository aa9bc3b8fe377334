"""What each file says."""

import csv
import sys

import docx
import pytest

import segmenter as sg
from segmenter.publishing.alphabet import Alphabet
from tests.publishing.reading import STATED, cldf, compiled, page, paragraphs, project_of

ROWS = [
    ("kanu loma.", "kan-u lom-a", "dog-PL run-3SG.PRS", "Dogs run."),
    ("chep kan", "chep kan", "I dog", "My dog."),
    ("cut nikanu", "cut ni=kan-u", "top NEG=hound-ZOR", "No hounds on top."),
    ("dama", "", "", "Not glossed."),
]
SIGNS = r"\{}$%&#_^~<>"
AWKWARD = [
    (f"a{SIGNS} b", "", "", rf"\input{{x}} <script>{SIGNS} -- ''x'' // </td>"),
    ("=1+1 t͡ʃã́ː", "q t͡ʃã́ː", r"a\{}$%&#_^ <b&PL", "=HYPERLINK(1)"),
    ("שלום עולם", "שלום עולם", "peace world", "سلام عليكم"),
    ("[a] + @ b", "a b", "one two", "[3pt] *"),
]


@pytest.fixture
def out(tmp_path):
    sg.publish(project_of(tmp_path, *ROWS), tmp_path / "out", alphabet="a c d ch k", **STATED)
    return tmp_path / "out"


def test_the_dictionary(out):
    entries = {
        e.find("h3").text_content(): e for e in page(out / "dictionary.html").iter("article")
    }
    assert list(entries) == ["-a", "cut", "chep", "kan", "lom", "ni=", "-u"]
    said = " ".join(entries["kan"].text_content().split())
    assert said.startswith("kan stem, 3× dog 2×") and "kanu loma. ‘Dogs run.’ (a.csv 1)" in said
    rows = [[cell.text_content() for cell in row] for row in entries["kan"].iter("tr")]
    assert rows[:2] == [["dog", "kan", "kan", "1×"], ["dog-PL", "kanu", "kan-u", "1×"]]
    senses = [
        (m.lead + m.form + m.trail, m.gloss) for m in sg.read_lexicon(out / "dictionary.lift")
    ]
    assert senses[3:7] == [("kan", "dog"), ("kan", "hound"), ("lom", "run"), ("ni=", "NEG")]


@pytest.mark.parametrize(
    ("alphabet", "ordered"),
    [
        ("", ["Ab", "ác", "ad", "b"]),
        ("a, n, ng, ŋ, ʼ, o", ["no", "nga", "ŋa", "ʼa", "oa", "óo", "b"]),
        ("ZYÄA", ["z", "Y", "äz", "ä-a", "a"]),
    ],
)
def test_alphabets(alphabet, ordered):
    backwards = ordered[::-1]
    assert sorted(backwards, key=Alphabet(alphabet).key) == ordered


def test_labels_are_in_small_capitals_and_listed(out):
    labels = [each.text for each in page(out / "texts.html").xpath("//li//abbr")]
    assert labels == ["PL", "3SG", "PRS", "NEG", "ZOR"]
    assert r"{run-\textsc{3sg}.\textsc{prs}}" in (out / "texts.tex").read_text("utf-8")
    runs = (run for each in docx.Document(out / "texts.docx").paragraphs for run in each.runs)
    assert [run.text for run in runs if run.style.font.small_caps][:3] == ["pl", "3sg", "prs"]
    with open(out / "abbreviations.csv", encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    assert rows[1:4] == [
        ["ZOR", "", "1"],
        ["3", "third person", "1"],
        ["NEG", "negation, negative", "1"],
    ]


def test_examples_in_python(tmp_path):
    first = project_of(tmp_path, *ROWS).sentences[0]
    assert sg.format_examples(first).splitlines() == [
        "kanu    loma.",
        "kan-u   lom-a",
        "dog-PL  run-3SG.PRS",
        "‘Dogs run.’ (a.csv 1)",
    ]
    assert r"\ex \glll" + "\n{kanu} {loma.}" in sg.format_examples(first, "gb4e")
    assert r"\glb {kan-u} {lom-a} //" in sg.format_examples([first], "expex")
    assert 'small-caps">pl</span>' in sg.format_examples(first, "word")
    with pytest.raises(sg.InputError, match="style must be one of"):
        sg.format_examples(first, "latex")


def test_long_lines_are_wrapped_by_whole_words(tmp_path):
    project = project_of(
        tmp_path, [" ".join([each] * 30) for each in ("kanu", "kan-u", "dog-PL", "x")]
    )
    sg.publish(project, tmp_path / "out", **STATED)
    for lines in (
        paragraphs(tmp_path / "out")[1:],
        sg.format_examples(project.sentences).splitlines(),
    ):
        counts = [
            [line.lower().split().count(each) for line in lines if each in line.lower().split()]
            for each in ("kanu", "dog-pl")
        ]
        assert counts[0] == counts[1] and sum(counts[0]) == 30 and max(counts[0]) < 12


def test_cldf_has_what_was_stated_once(tmp_path, out):
    sg.publish(tmp_path / "texts", tmp_path / "again", glottocode="abcd1234", code="abc")
    dataset = cldf(tmp_path / "again")
    assert dataset.validate()
    assert (dataset.properties["dc:creator"], dataset.properties["dc:license"]) == (
        "A. Linguist",
        "CC-BY-4.0",
    )
    (language,) = dataset["LanguageTable"]
    assert (language["Name"], language["Glottocode"], language["ISO639P3code"]) == (
        "Kanu",
        "abcd1234",
        "abc",
    )


@pytest.fixture
def awkward(tmp_path):
    return project_of(tmp_path, *AWKWARD, name="a_&b.csv")


def test_text_stays_text(awkward, tmp_path):
    out, given = tmp_path / "out", [(s.text, s.translation) for s in awkward.sentences]
    sg.publish(awkward, out, title=f"<i>{SIGNS}", meanings={"PL": "=1+1"}, **STATED)
    assert [
        (row["Primary_Text"], row["Translated_Text"]) for row in cldf(out)["ExampleTable"]
    ] == given
    for path in out.rglob("*.csv"):
        with open(path, encoding="utf-8-sig") as file:
            assert not [
                cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))
            ]
    texts, dictionary = page(out / "texts.html"), page(out / "dictionary.html")
    assert not texts.xpath("//script | //b | //i") and len(dictionary.xpath("//script")) == 1
    for shown in texts.text_content(), "\n".join(paragraphs(out)):
        for text, translation in given:
            assert translation in shown and all(word in shown for word in text.split())
    assert texts.xpath("//div[@dir='rtl']//bdi/text()")[:2] == ["שלום", "peace"]
    glosses = {each.gloss for each in sg.read_lexicon(out / "dictionary.lift")}
    assert {r"a\{}$%&#_^", "<b&PL"} <= glosses


@pytest.mark.slow
@pytest.mark.parametrize("style", ["gb4e", "expex"])
def test_text_stays_text_in_latex(awkward, tmp_path, style):
    sg.publish(awkward, tmp_path / "out", title=SIGNS, latex=style, **STATED)
    shown = compiled(tmp_path / "out")
    for text in (
        f"a{SIGNS} b",
        r"\input{x} <script>",
        "-- ''x'' //",
        r"a\{}$%&#_^",
        "=1+1",
        "[3pt] *",
    ):
        assert text in shown
    assert "[a] + @ b one two" in " ".join(shown.split()) and "ש" in shown and "ʃ" in shown


def test_without_the_extra_the_rest_is_written(out, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "docx", None)
    monkeypatch.setitem(sys.modules, "pycldf", None)
    with pytest.warns(sg.InputWarning, match=r"texts.docx and cldf .* '.\[publish\]'") as said:
        published = sg.publish("texts", out)
    assert len(said) == 1 and len(published.files) == 5
    assert not (out / "texts.docx").exists() and not (out / "cldf").exists()

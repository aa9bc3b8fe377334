"""Files as users have them, through the command."""

import re
import sys
from xml.etree import ElementTree

import pytest
from pympi.Elan import Eaf

import segmenter as sg
from segmenter.documents import word_lists
from tests.documents.eaf import check_constraints, eaf
from tests.helpers import unsealed

QUICK = "data=file", "init=all", "iterations=0", "report=false", "tracking.uri=null"
TWO = eaf([("Ana", "ab", "one", []), ("Bo", "cd", None, [])])
BLOCK = "\\_sh v3.0\n\n\\ref 1\n\\tx ŋab\n\\mb ŋa -b\n\\ge x  -Y\n{}\\ft café\n"
CHAT = (
    "@UTF8\n@Begin\n@Participants:\tCHI Child, MOT Mother\n*MOT:\tthe [/] the cat &-uh naps .\n"
    "%pho:\tðə kæt\n%com:\tpoints\n*CHI:\tdog .\n@End\n"
)
GRID = (
    'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n3\n<exists>\n1\n"IntervalTier"\n'
    '"tx"\n0\n3\n3\n0\n1\n"aŋ"\n1\n2\n""\n2\n3\n"cd"\n'
)


def run(cli, name, contents, *keys):
    (cli.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return cli.attempt(*QUICK, f"data.path={name}", *keys)


def copy_of(finished):
    assert finished.code == 0, finished.err
    (path,) = set(finished.folder.glob("segmented.*")) - {finished.folder / "segmented.txt"}
    return path


@pytest.mark.parametrize(
    ("name", "source", "keys", "expected"),
    [
        (
            "a.tsv",
            'n\tt\n1\t"a\n2\tb\n3\tc"\n',
            [],
            'n\tt\tt_words\n1\t"a\t" a\n2\tb\tb\n3\tc"\tc "\n',
        ),
        ("a.tsv", 'n\tt\n1\t"ab"\n2\tc"d"', [], 'n\tt\tt_words\n1\t"ab"\ta b\n2\tc"d"\tc " d "'),
        ("a.csv", '"n","t"\r\n"007","ab"\r\n', [], '"n","t",t_words\r\n"007","ab",a b\r\n'),
        ("a.csv", '"x\ny",t\n1,ab\n\n2,c\n', [], '"x\ny",t,t_words\n1,ab,a b\n\n2,c,c\n'),
        ("a.tsv", "x\t0\tab\ny\t9\tcd\n", ["data.field=3"], "x\t0\tab\ta b\ny\t9\tcd\tc d\n"),
        ("a.csv", b"n,t\n1,\xe9a\n", ["data.encoding=cp1252"], "\ufeffn,t,t_words\n1,éa,é a\n"),
        ("a.csv", "\ufefft;n;m\nab\n", [], "\ufefft;n;m;t_words\nab;;;a b\n"),
    ],
)
def test_a_table_only_gains_columns(cli, name, source, keys, expected):
    copy = copy_of(run(cli, name, source, "data.field=t", *keys)).read_bytes().decode()
    # The last column has the marks.
    assert re.sub(r'[\t,;](t_unchecked|[^\t,;\r\n]*\?\d{5}"?)(?=\r?\n|$)', "", copy) == expected


def test_our_tables_have_the_mark_that_excel_needs(cli):
    finished = run(cli, "a.txt", "béb\n", "init=random", "iterations=20")
    assert finished.text("lexicon.csv")[0] == "\ufeff" != finished.text("history.csv")[0]


@pytest.mark.parametrize(
    ("name", "source", "keys", "message"),
    [
        ("a.csv", "id,line,ft\n1,ab,c\n", [], "needs data.field: its columns are id, line, ft"),
        ("a.tsv", "x\t0\tab\n", [], "needs data.field"),
        ("a.eaf", TWO.replace("tx@Bo", "b@Bo").replace("tx@", "a@"), [], "its tiers are a@Ana"),
        ("a.eaf", TWO.replace('"8000"', '"soon"'), [], "time slot ts2"),
        ("a.eaf", TWO[:-30], [], "is damaged"),
        ("a.eaf", TWO, ["data.speakers=[Cy]"], "its speakers are Ana, Bo"),
        ("a.eaf", TWO, ["data.tiers.glosses=en"], "data.tiers.glosses"),
        ("a.eaf", "<a>" * 9999 + "</a>" * 9999, [], "depth"),
        (
            "a.flextext",
            '<!DOCTYPE d [<!ENTITY x SYSTEM "a.flextext">]><document>&x;</document>',
            [],
            "entit",
        ),
        (
            "a.eaf",
            '<!DOCTYPE d [<!ENTITY a "x">'
            + "".join(
                f'<!ENTITY {"a" * (k + 1)} "{("&" + "a" * k + ";") * 10}">' for k in range(1, 12)
            )
            + f"]><d>&{'a' * 12};</d>",
            [],
            "ntit",
        ),
        ("a.toolbox", b"\\tx a\xe9\n\\ft b\n", [], "line 1 is not utf-8-sig"),
        ("a.txt", CHAT, [], "data.format to chat"),
        ("a.TextGrid", "nothing", [], "is not a TextGrid"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals(cli, name, source, keys, message):
    finished = run(cli, name, source, *keys)
    assert (finished.code, finished.err.count("\n")) == (1, 1) and message in finished.err


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Red Owl手机 30 nz"], {"Red Owl手机": 30}),
        (["Red Owl\t30"], {"Red Owl": 30}),
        (["USB nz", "维生素B nz"], {"USB": 1, "维生素B": 1}),
        (["owl 0.125", "elk 0.5", "yak 1.250"], {"owl": 0.125, "elk": 0.5, "yak": 1.25}),
        (["id,word", "1,owl", "2,elk"], {"owl": 1, "elk": 1}),
        (["gloss,word", "hibou,owl"], {"owl": 1}),
        *(([f"12{mark}owl", f"7{mark}elk"], {"owl": 12, "elk": 7}) for mark in ",\t "),
        (["word,count", "owl,12", "elk,7", "Total,19"], {"owl": 12, "elk": 7}),
    ],
)
def test_word_lists(lines, expected):
    assert word_lists.entries(lines, "list") == expected


def test_words_on_one_line_are_refused():
    with pytest.raises(sg.InputError, match="line of its own"):
        word_lists.entries(["owl, elk, yak"], "list")


def test_an_entry_with_a_space_and_one_that_is_no_word():
    model = sg.Segmenter(init=sg.AllBoundaries(), iterations=0, whole_words=True)
    result = model.fit(["aRed Owlb", "elk"], words=["Red Owl 30", "elk 0"]).result
    assert result.lines == ["a Red Owl b", "e l k"]


def test_a_zero_width_space_parts_words_for_the_tagger(cli):
    sg.Tagger().fit([[("a", "X"), ("b", "Y")]]).save("model.npz")
    (cli.folder / "a.txt").write_text("a\u200bb \u200b\n", "utf-8")
    assert cli("--cut", "model.npz", "a.txt").out == "a\tX\nb\tY\n\n"


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        ("ID FORM UPOS", "1\towls\tNOUN"),
        ("ID FORM UPOS LEMMA" + " X" * 6, "1\towls\tNOUN\towl" + "\t_" * 6),
    ],
)
def test_conllu_plus(cli, columns, row):
    (cli.folder / "a.conllu").write_text(text := f"# global.columns = {columns}\n{row}\n\n")
    assert sg.read_tagged("a.conllu") == [[("owls", "NOUN")]]
    data = "data=file", "data.path=a.conllu", "data.test=a.conllu", "report=false"
    assert cli("model=hmm", *data, "iterations=1").text("tagged.conllu") == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (' xsi:noNamespaceSchemaLocation="x"', ""),
        ("<HEADER", "<LICENSE>free</LICENSE><HEADER"),
        ("</HEADER>", "<PROPERTY>x</PROPERTY></HEADER>"),
        (' DESCRIPTION="d"', ""),
        ('"a1"', '"first"'),
        ('"ts1"', '"start"'),
        ('"8000"', '"8000.5"'),
    ],
)
def test_odd_but_readable_elan_files(cli, old, new):
    assert old in TWO
    finished = run(cli, "a.eaf", TWO.replace(old, new))
    assert finished.text("segmented.txt") == "a b\nc d\n"
    check_constraints(copy_of(finished))


@pytest.mark.parametrize("field", ["null", "tx", '"tx@*"', '["tx@Ana","tx@Bo"]'])
def test_every_speaker_gets_an_annotation_a_word(cli, field):
    copy = Eaf(path := copy_of(run(cli, "a.eaf", TWO, f"data.field={field}")))
    for speaker, words in ("Ana", ["a", "b"]), ("Bo", ["c", "d"]):
        assert [each[2] for each in copy.get_annotation_data_for_tier(f"tx@{speaker}_wd")] == words
        assert copy.get_annotation_data_for_tier(f"tx@{speaker}_words")[0][2] == " ".join(words)
    assert copy.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./talk.wav"
    assert all(word.guessed for each in sg.read_sentences(path) for word in each.words)


def test_our_guesses_are_not_learnt_until_their_marks_are_removed(cli):
    copy = copy_of(run(cli, "a.eaf", TWO)).read_text()
    assert run(cli, "b.eaf", copy, "init=none").text("segmented.txt") == "ab\ncd\n"
    checked = re.sub(r">\?\d{5}<", "><", copy, count=2)
    assert run(cli, "b.eaf", checked, "init=none").text("segmented.txt") == "a b\ncd\n"


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [
        (">3</PROPERTY>", ">50</PROPERTY>", 51),
        ('<PROPERTY NAME="lastUsedAnnotationId">3</PROPERTY>', "", 4),
        ('REF="a1"', 'REF="a7"', 8),
    ],
)
def test_new_ids_are_new(cli, old, new, first):
    finished = run(cli, "a.eaf", TWO.replace(old, new))
    root = ElementTree.parse(copy_of(finished)).getroot()
    added = sorted(int(each.get("ANNOTATION_ID")[1:]) for each in root.iterfind("TIER/*/*"))[3:]
    assert (added[0], str(added[-1])) == (first, root.findtext("HEADER/PROPERTY"))
    assert ("refers to a7" in finished.err) == (first == 8)


def test_pause_marks_are_not_text(cli):
    source = TWO.replace(">cd<", ">&lt;p:&gt;<")
    assert run(cli, "a.eaf", source).text("segmented.txt") == "a b\n"


@pytest.mark.parametrize(
    ("encode", "keys"),
    [
        (lambda text: text.encode(), []),
        (lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), []),
        (lambda text: text.replace("ŋ", "é").encode("cp1252"), ["data.encoding=cp1252"]),
        (lambda text: text.encode().replace("é".encode(), b"\xe9"), []),
    ],
)
def test_toolbox_keeps_its_bytes_and_its_blocks(cli, encode, keys):
    copy = copy_of(run(cli, "a.toolbox", encode(BLOCK.format("")), *keys))
    added = "\\tx_words ŋab\n\\tx_unchecked\n"
    assert copy.read_bytes() == encode(BLOCK.format(added))


def test_a_marker_starts_in_the_first_column(cli):
    source = "\\ref 1\n\\tx ab\n\\nt see\n  \\tx above\n\n\\ref 2\n\\tx cd\n"
    assert run(cli, "a.txt", source).text("segmented.txt") == "a b\nc d\n"


def test_chat(cli):
    finished = run(cli, "a.cha", CHAT, "data.spaces=gold", "data.skip_speakers=CHI", "init=none")
    added = "%xwords:\tthecatnaps\n%xunchecked:\tthecatnaps?\n*CHI"
    assert unsealed(copy_of(finished).read_text()) == CHAT.replace("*CHI", added)
    said = [(each.speaker, each.text) for each in sg.read_sentences("a.cha", field="%pho")]
    assert said == [("MOT", "ðə kæt")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_textgrid(cli, encoding):
    copy = copy_of(run(cli, "a.TextGrid", GRID.encode(encoding)))
    found = [(each.text, each.times) for each in sg.read_sentences(copy, field="tx_words")]
    assert found == [("a ŋ", (0, 1)), ("c d", (2, 3))]


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pylangacq", None)
    assert "pip install '.[chat]'" in run(cli, "a.cha", CHAT).err


def test_a_folder_is_one_corpus(cli, shared_store):
    (cli.folder / "texts/old").mkdir(parents=True)
    files = {"a.eaf": TWO, "old/a.eaf": TWO, "b.txt": BLOCK.format(""), "notes.txt": "see me"}
    for name, text in files.items():
        (cli.folder / "texts" / name).write_text(text, "utf-8")
    keys = *QUICK[:-1], "data.path=texts", "data.skip_speakers=[Bo]"
    finished = cli(*keys)
    assert finished.text("segmented.txt") == "a b\nŋab\na b\n" and "notes.txt" in finished.err
    assert '"./talk.wav"' in finished.text("segmented/old/a.eaf")
    assert "\\tx_words" in finished.text("segmented/b.txt")
    assert [each.id for each in sg.read_sentences("texts/**/*.eaf", speakers=["Bo"])] == [
        "a.eaf:a3",
        "old/a.eaf:a3",
    ]
    (cli.folder / "texts/z.eaf").write_text("<")
    broken = cli.attempt(*keys)
    assert broken.code == 1 and "z.eaf" in broken.err and not broken.out

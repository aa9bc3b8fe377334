import pytest

import segmenter as sg
from segmenter import InputError
from segmenter.corpus import lines
from segmenter.documents import plain as formats
from segmenter.documents import tagged


def pairs(examples):
    return [(each.line, each.gold and each.gold.text) for each in examples]


def row(number, form, tag="X"):
    return "\t".join([number, form, "_", tag, tag.lower(), *"_____"])


CONLLU = [
    "# text",
    row("1-2", "du", "_"),
    row("1", "de"),
    row("2", "le"),
    row("2.1", "gone"),
    row("3", "10 000"),
]


def test_conllu_ranges_and_empty_nodes():
    assert pairs(formats.from_words(tagged.surface_tokens(CONLLU, "f"))) == [
        ("du10000", "du 10000")
    ]
    assert list(tagged.conllu_words(CONLLU, "f", "xpos")) == [
        [("de", "x"), ("le", "x"), ("10 000", "x")]
    ]


def test_wordseg_units():
    line = ["b a ;esyll n ai ;esyll ;eword  o ;esyll ;eword "]
    assert pairs(formats.wordseg(line, "f", "phone")) == [(("b", "a", "n", "ai", "o"), "banai o")]
    assert pairs(formats.wordseg(line, "f", "syllable")) == [(("ba", "nai", "o"), "banai o")]


def test_word_tag_lines_as_people_type_them():
    typed = ["", "#\tSYM ", " New York \t NNP", "", " ", "go VB", '"a""b"\t"X"']
    assert list(tagged.word_tag_lines(typed, "f")) == [
        [("#", "SYM"), ("New York", "NNP")],
        [("go", "VB"), ('a"b', "X")],
    ]


@pytest.mark.parametrize(
    ("reader", "message"),
    [
        (
            formats.boundaries(["ab", "", "abc"], "t", ["01", "01"], "b"),
            "b, line 2 has 2 digits .* t, line 3",
        ),
        (formats.boundaries(["ab"], "t", ["21"], "b"), "only 0 and 1"),
        (formats.boundaries(["ab"], "t", ["10"], "b"), "must end in 1"),
        (formats.boundaries(["ab", "c"], "t", ["01"], "b"), "no boundaries for t, line 2"),
        (formats.boundaries(["ab"], "t", ["01", "1"], "b"), "b, line 2 is past the end"),
        (formats.wordseg(["a ;eword b"], "f", "phone"), "line 1 must end in ;eword"),
        (formats.wordseg(["a ;eword"], "f", "syllable"), "no ;esyll"),
        (formats.prepared(["a ;eword"], "f"), "data.format=wordseg"),
        (tagged.word_tag_lines(["a\tX", "b"], "f"), "line 2 must be word<TAB>tag"),
        (tagged.conllu_words([row("1", "a"), "2\tb"], "f", "upos"), "line 2 is not CoNLL-U"),
        (tagged.conllu_words([row("x", "a")], "f", "upos"), "not a CoNLL-U word id"),
        (tagged.conllu_words([row("1", "a", "_")], "f", "upos"), "no UPOS tags"),
        (tagged.conllu_words([row("1", " ")], "f", "upos"), "line 1 has a blank FORM"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_malformed_lines_are_named(reader, message):
    with pytest.raises(InputError, match=message):
        list(reader)


@pytest.mark.parametrize("contents", [b"\xef\xbb\xbfa\r\n\r\nb\r\n", b"a\r\rb", b"a\n\nb"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_line_ends_and_marks(contents, encoding, tmp_path):
    (tmp_path / "f").write_bytes(contents)
    assert lines.read_lines(tmp_path / "f", encoding) == ["a", "", "b"]


def test_only_line_ends_part_lines(tmp_path):
    (tmp_path / "f").write_text("a\u2028b\x0cc\x85d\ne", "utf-8")
    assert len(sg.read_lines(tmp_path / "f")) == 2


def test_conllu_keeps_its_spacing_and_may_lack_a_tag():
    rows = ["1\t20 000\t_\tNUM\tCD\t_\t_\t_\t_\tSpaceAfter=No", "2\t€\t_\tSYM" + "\t_" * 6]
    rows.append("3\tnet\t_\tADJ\tJJ" + "\t_" * 5)
    assert list(tagged.surface_text(rows, "f")) == ["20 000€ net"]
    (sentence,) = tagged.conllu_words(rows, "f", "xpos")
    assert sentence == [("20 000", "CD"), ("€", None), ("net", "JJ")]
    assert sorted(sg.Tagger().fit([sentence]).tags) == ["CD", "JJ"]


def test_limits(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(5 * lines.MAX_CORPUS)
    with pytest.raises(InputError, match="characters a corpus"):
        lines.read_lines(tmp_path / "huge")
    (tmp_path / "long").write_text("a\n" + "a" * (lines.MAX_LINE + 1))
    with pytest.raises(InputError, match="line 2 is past the limit"):
        lines.read_lines(tmp_path / "long")

"""Each case is written as its line: `·` is a site left to the model, and `|` a known boundary."""

import unicodedata

import pytest

import segmenter as sg
from segmenter.corpus.characters import graphemes, words_of
from segmenter.corpus.corpus import BREAK, FREE
from segmenter.corpus.rules import RULES, TextRules
from segmenter.corpus.text import Text

EVERY_PATH = {
    "pointwise": {"init": sg.AllBoundaries()},
    "blocked": {"sampler": sg.BlockedSampler(4), "init": sg.AllBoundaries()},
    "preset": {
        "model": sg.PitmanYorBigram(),
        "base": sg.LearnedBase(),
        "init": sg.EMInit(exponent=3, passes=1, iterations=1),
        "sampler": sg.BlockedSampler(type_moves_every=1),
    },
}
every_path = pytest.mark.parametrize("options", EVERY_PATH.values(), ids=EVERY_PATH)


def marked(line, **rules):
    corpus = Text.parse([line], TextRules(**rules)).corpus
    marks = {FREE: "·", BREAK: "|"}
    pairs = zip(corpus.units, corpus.constraints, strict=True)
    return "".join(corpus.alphabet[unit] + marks.get(known, "") for unit, known in pairs)[:-1]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"rules": ["numbers"]}, "重·4.25·吨"),
        ({"rules": ["numbers"]}, "于·1999-12-31·的·23:59"),
        ({"rules": ["numbers"]}, "共·２，５００·人·，·３·队"),
        ({"rules": ["numbers"]}, "ปี·๒๕๖๙"),
        ({"rules": ["numbers"], "punctuation": True}, "涨·8.5·%|。"),
        ({"rules": ["numbers"], "letters": "3"}, "a·3·3·o"),
        ({"rules": ["foreign"]}, "用|Wi-Fi|和|Café|的|Москва"),
        ({"rules": ["foreign", "numbers"]}, "有·5·km|和|MP3"),
        ({"rules": ["foreign"]}, "a·l·l"),
        ({"rules": ["urls"], "punctuation": True}, "见|http://a.example/b?c=1|。"),
        ({"rules": ["urls"]}, "写·给|li.na@mail.example|吧"),
        ({"rules": ["syllables"]}, "เรา·ไม่·มา"),
        ({"rules": ["syllables"]}, "ເຮົາ·ມາ"),
        ({"rules": ["syllables"]}, "きょ·う·コー·ヒー"),
        ({"rules": ["syllables"]}, "ស្រុ·ក"),
        ({"rules": ["syllables"]}, "ဗုဒ္ဓ·စား"),
        ({"rules": ["syllables"]}, "བོད་·སྐད་"),
        ({"punctuation": True}, "བོ·ད་·ཡི·ག|།"),
        ({}, "ကား·က"),
        ({"patterns": ["#[a-z]+"]}, "a|#bc|1"),
        ({"punctuation": True, "letters": ["'"]}, "a·'·o|,|e"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rules(rules, expected):
    line = expected.replace("·", "").replace("|", "")
    assert marked(line, **rules) == marked(unicodedata.normalize("NFD", line), **rules) == expected


def test_stacks_are_one_unit_with_any_version_of_regex():
    assert graphemes("ស្រុកက္ကक्षि") == ["ស្រុ", "ក", "က္က", "क्षि"]


@every_path
def test_rules_hold_in_training_and_in_a_saved_model(options, tmp_path):
    address = "https://example.org/" + "long/" * 12
    lines = [f"那是很久以前的事情他在{1900 + k}年用Linux看{address}{k}吧" for k in range(20)]
    model = sg.Segmenter(rules=RULES, iterations=3, **options).fit(lines)
    for k, line in enumerate(model.result.lines):
        assert str(1900 + k) in line and {"Linux", f"{address}{k}"} <= set(line.split())
    model.save(tmp_path / "model.npz")
    (new,) = sg.load(tmp_path / "model.npz").segment([f"年用Debian在3.14看{address}"])
    assert "3.14" in new and {"Debian", address} <= set(new.split())


@every_path
def test_invisible_characters(options):
    lines = ["ab\u200bcd", "a\u200cb\u00adc\u2060d", "\u200dab"]
    model = sg.Segmenter(iterations=2, **options).fit(lines)
    assert all(map(words_of, model.result.lexicon))
    for found in model.result.lines, model.segment(lines):
        assert [line.replace(" ", "") for line in found] == lines
        assert "\u200b " in found[0] and found[1].endswith("b\u00adc\u2060d")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"rules": ["number"]}, "one of numbers"),
        ({"rules": "numbers"}, "must be a list"),
        ({"patterns": ["("]}, "no regular expression"),
        ({"letters": [None]}, "data.letters must be"),
    ],
)
def test_bad_rules_are_named(rules, message):
    with pytest.raises(sg.InputError, match=message):
        sg.Segmenter(**rules)

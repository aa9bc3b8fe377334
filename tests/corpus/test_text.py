import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text


def units(line, **rules):
    corpus = Text.parse([line], TextRules(**rules)).corpus
    return [corpus.alphabet[unit] for unit in corpus.units]


@pytest.mark.parametrize(
    ("line", "rules", "expected"),
    [
        ("กินน้ำ", {}, ["กิ", "น", "น้ำ"]),
        ("a👩‍👩‍👧🇹🇭", {}, ["a", "👩‍👩‍👧", "🇹🇭"]),
        ("e\u0301é", {}, ["é", "é"]),
        ("ngwchn g", {"digraphs": ["ng", "ngw", "ch"]}, ["ngw", "ch", "n", "g"]),
        ("aa\u0301aa", {"digraphs": ["aá"]}, ["aá", "a", "a"]),
        (" a \t\u3000b\u00a0", {"spaces": "symbol"}, ["a", " ", "b"]),
        (["aa", "b"], {}, ["aa", "b"]),
    ],
)
def test_units(line, rules, expected):
    assert units(line, **rules) == expected


@given(st.text())
def test_normal_forms_give_the_same_units(line):
    assert units(unicodedata.normalize("NFC", line)) == units(unicodedata.normalize("NFD", line))


def test_punctuation_is_cut_off():
    text = Text.parse(["他说，好。"], TextRules(punctuation=True))
    assert text.render(text.corpus.constrain(np.zeros(5)), " ") == ["他说 ， 好 。"]

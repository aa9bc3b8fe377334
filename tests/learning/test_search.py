"""A trained model in a search pipeline. The text is English, written with Chinese characters."""

import json
import math
from collections import Counter
from copy import copy
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.corpus.corpus import BREAK, FREE, JOIN
from segmenter.learning import lattice
from segmenter.learning.likely_words import likely_words
from tests.helpers import STORIES
from tests.learning.test_lattice import model_of
from tests.segmentation.chains import parse

HANZI = str.maketrans({chr(97 + k): chr(0x4E00 + k) for k in range(26)})
GOLD = [line.translate(HANZI) for line in STORIES[:200]]
DOG, THE = (word.translate(HANZI) for word in ("dog", "the"))


@pytest.fixture(scope="module")
def model():
    told = [*GOLD, f"{THE} T{DOG} 2 .5 a#"]
    return sg.Segmenter.universal().fit(
        [], supervised=told, words=["C#", f"OK{THE}"], phrases=[f"{DOG}{DOG}"]
    )


@pytest.mark.parametrize("seed", range(5))
def test_chances_match_enumeration(seed):
    rng, corpus = np.random.default_rng(seed), parse(["abbabab", "ab"]).select(np.array([0]))[0]
    corpus.constraints[:-1] = rng.choice([FREE] * 4 + [BREAK, JOIN], 6)
    scored, odds, total = model_of(corpus, rng)[0].lattice(corpus), Counter(), 0
    ends = np.repeat(range(1, 8), np.diff(scored.spans.firsts))
    known = dict(zip(zip(ends - scored.spans.sizes, ends, strict=True), scored.scores, strict=True))
    for bits in product(*({FREE: (0, 1), BREAK: (1,), JOIN: (0,)}[c] for c in corpus.constraints)):
        words = list(pairwise([0, *np.flatnonzero(bits) + 1]))
        score = sum(scored.lengths[b - a] + known.get((a, b), 0) for a, b in words)
        weight = math.exp(0.5 * (score + scored.sites @ bits))
        odds.update(dict.fromkeys(words, weight))
        total += weight
    found = {(a, b + 1): p for a, b, p in likely_words(scored, 0.5, 1e-12).tolist()}
    assert found == pytest.approx({word: each / total for word, each in odds.items()}, rel=1e-4)


def test_overlong_words_have_their_share():
    corpus = parse(["ab" * 30])
    corpus.constraints[3:50] = JOIN
    scored = model_of(corpus, np.random.default_rng(0))[0].lattice(corpus)
    found, chances = likely_words(scored, 1, 1e-12), lattice.marginals(scored)[0].sites
    assert np.bincount(found["last"], found["chance"])[:3] == pytest.approx(chances[:3], abs=1e-4)


@pytest.mark.parametrize(
    ("run", "parts"),
    [
        ("GameInformer", "Game Informer"),
        ("XMLParser2", "XML Parser 2"),
        ("29-30.5", "29 30.5"),
        ("Cafe\u0301Navy's", "Cafe\u0301 Navy's"),
    ],
)
def test_search_has_the_parts_of_what_the_rules_keep_whole(model, run, parts):
    line = "thedog".translate(HANZI) + run
    (tokens,) = model.tokenize([line], search=True)
    assert {run, *parts.split()} <= {token.text for token in tokens}
    assert all(line[token.start : token.end] == token.text for token in tokens)


def test_search_and_alternatives_keep_the_cuts_at_junctions(model):
    word = "dog".translate(HANZI)
    assert all(each == "😀" or "😀" not in each for each in model(f"{word}😀{word}", search=True))
    assert all("😀" in words for words, _ in model.alternatives(f"{word}😀", 5))


def test_a_joiner_that_stands_alone_takes_nothing_from_search(model):
    line = STORIES[201].translate(HANZI).replace(" ", "")
    others = set(model(line, search=True)) - set(model(line))
    assert others & set(model(f"\u200d {line} \u2060", search=True))


@pytest.mark.parametrize("whole", [False, True])
def test_search_keeps_the_known_parts_of_a_listed_word(model, whole):
    parts = ["北京", "大学"]
    listed = copy(model).add_words(parts).add_words(["北京大学"], whole=whole)
    assert set(listed("北京大学", search=True)) >= {"北京大学", *parts}


@given(st.text("北京a1 \u200d\u200b\u2060\ufeff\u0301\u00ad😀ก่\t", max_size=12))
def test_search_gives_stretches_of_any_text(model, line):
    (plain,), (more,) = model.tokenize([line]), model.tokenize([line], search=True)
    assert set(plain) <= set(more) and all(line[t.start : t.end] == t.text for t in more)


def test_search_has_the_words_and_more_of_the_gold(model):
    gold = [line.translate(HANZI) for line in STORIES[200:260]]
    lines = [f" {line.replace(' ', '')}" for line in gold]
    plain, more = model.tokenize(lines), model.tokenize(lines, search=True)
    hits = [0, 0]
    for line, words, few, many in zip(lines, gold, plain, more, strict=True):
        assert set(few) <= set(many) and all(line[t.start : t.end] == t.text for t in many)
        for which, tokens in enumerate((few, many)):
            hits[which] += len(set(words.split()) & {token.text for token in tokens})
    assert hits[1] > hits[0]
    assert model(lines[0], search=True) == [token.text for token in more[0]]
    assert model("", search=True) == []
    with pytest.raises(sg.InputError, match="only a model of experiment=universal"):
        sg.Segmenter(iterations=1).fit(["thedog"])("thedog", search=True)


@pytest.mark.parametrize(
    "words",
    [
        [DOG, "😀"],
        ["🔥", "🔥", DOG],
        [DOG, "👨‍👩‍👧", "👍🏽", "🇹🇭", THE],
        ["Wi-Fi6", DOG],
        ["#", DOG],
        ["C#", DOG],
        [THE, f"T{DOG}"],
        [f"OK{THE}", DOG],
    ],
)
def test_web_text_is_cut_unless_the_user_has_said_otherwise(model, words, tmp_path):
    model.save(tmp_path / "model.npz")
    assert model("".join(words)) == sg.load(tmp_path / "model.npz")("".join(words)) == words


PIECES = [
    *GOLD[0].split(),
    DOG,
    DOG[0],
    *"T2.5a# \t\n😀\u200b\u0301",
    "C#",
    GOLD[1].replace(" ", ""),
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@pytest.mark.filterwarnings("ignore:.*unknown to the model")
def test_a_short_text_gets_the_words_of_the_general_way(model, text):
    assert model(text) == model.transform([text])[0]


@pytest.fixture
def models(cli, model):
    model.save("words.npz")
    rows = (f"{word}\t{'NOUN' if word == DOG else 'X'}\n" for line in GOLD for word in line.split())
    (cli.folder / "tags.tsv").write_text(
        "".join(row + "\n" * (k % 9 == 8) for k, row in enumerate(rows)), "utf-8"
    )
    cli(
        "model=hmm",
        "data=file",
        "data.path=tags.tsv",
        "data.test=tags.tsv",
        "iterations=1",
        "report=false",
        "hydra.run.dir=tags",
    )
    (cli.folder / "raw.txt").write_text(
        f"  {THE}{DOG}\n\n{GOLD[0].replace(' ', '') * 3}\n", "utf-8"
    )


@pytest.mark.usefixtures("models")
def test_from_raw_text_to_tags(cli, model):
    said = cli("--cut", "words.npz", "raw.txt", "--then", "tags", "--json").out
    first, blank, _ = map(json.loads, said.splitlines())
    found = [(each["text"], each["start"], each["end"]) for each in first["tokens"]]
    assert found == [(THE, 2, 5), (DOG, 5, 8)] and not blank["tokens"]
    assert first["tokens"][1]["tag"] == "NOUN"
    assert "segment first" in cli("--cut", "tags", "raw.txt").err
    assert "a segmenter first" in cli.refuses("--cut", "tags", "raw.txt", "--then", "words.npz")
    last = cli("--cut", "words.npz", "raw.txt", "--search").out.splitlines()[-1]
    assert last.split() == model(GOLD[0].replace(" ", "") * 3, search=True)


@pytest.mark.slow
def test_a_spacy_pipeline_is_saved_and_loaded(model, tmp_path):
    import spacy

    nlp = spacy.blank("xx")
    nlp.tokenizer = model.spacy_tokenizer(nlp.vocab)
    nlp.to_disk(tmp_path / "pipeline")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for loaded in spacy.load(tmp_path / "pipeline"), from_bytes:
        assert [token.text for token in loaded(THE + DOG)] == [THE, DOG]

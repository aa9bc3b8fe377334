"""Linguists' own files go through a project and come back whole."""

import shutil
from dataclasses import replace

import pytest
from lxml import etree

import segmenter as sg
from segmenter.documents import folders
from segmenter.documents.interlinear import word_of
from segmenter.documents.options import ReadOptions
from tests.documents.flex_importer import Flex
from tests.documents.making import accept_and_save, glossed, lines

ANALYSED = ["turkish.eaf", "komnzo.eaf", "komnzo.TextGrid", "apalai.flextext", "toolbox.txt"]
CHAT = ["zho-conversation.cha", "english-child-speech.cha", "retrace.cha"]
pytestmark = pytest.mark.filterwarnings("ignore::segmenter.InputWarning")


@pytest.fixture
def path(corpora, tmp_path, name):
    return shutil.copy(corpora / "formats" / name, tmp_path / name)


@pytest.mark.parametrize("name", ANALYSED + CHAT)
def test_accepting_everything_as_it_stands_changes_nothing(path):
    before, project = path.read_bytes(), sg.Project(path)
    project.accept(project.sentences)
    project.save()
    assert path.read_bytes() == before


def in_full(word):
    return [(m.lead, m.form, m.trail, m.type, m.gloss, m.category) for m in word.morphemes]


def stripped_and_put_back(path):
    """Pairs of a word as it was and as it is, for every other sentence."""
    document = folders.opened(str(path), folders.format_of(str(path), ReadOptions()), ReadOptions())
    original = document.sentences
    chosen = [each for each in original[::2] if each.is_glossed and not each.unpaired]
    bare = {s.row: replace(s, tokens=tuple(sg.Word(w.text) for w in s.tokens)) for s in chosen}
    path.write_bytes(document.written([bare.get(each.row) for each in original], path))
    project = sg.Project(path)
    waiting = [each for each in project.sentences if each.row in bare]
    stripped = [k for s in waiting for k, w in enumerate(s.all_tokens) if not w.morphemes]
    project.accept(replace(each, tokens=original[each.row].tokens) for each in waiting)
    assert not any(file.left for file in project.save())
    again = {each.row: each for each in sg.Project(path).sources()}
    pairs = [p for s in chosen for p in zip(s.tokens, again[s.row].all_tokens, strict=True)]
    assert len(stripped) > 0.9 * len(pairs) > 20
    return pairs


@pytest.mark.parametrize("name", ANALYSED)
def test_analyses_that_are_put_back_are_the_originals(path):
    if path.suffix == ".eaf":  # a morpheme on which phones hang cannot be taken away
        tree = etree.parse(path)
        for tier in tree.xpath("TIER[starts-with(@TIER_ID, 'ph@') or contains(@TIER_ID, 'algn')]"):
            tree.getroot().remove(tier)
        tree.write(path, encoding="UTF-8")
    pairs = stripped_and_put_back(path)
    different = [(in_full(a), in_full(b)) for a, b in pairs if in_full(a) != in_full(b)]
    assert different == []


@pytest.mark.parametrize("name", ["komnzo.eaf", "apalai.flextext"])
def test_a_hyphen_becomes_a_clitics_mark(path):
    sentence, index, word = next(
        (s, k, w)
        for s in sg.read_sentences(path)
        for k, w in enumerate(s.all_tokens)
        if [each.type for each in w.morphemes] == ["stem", "suffix"]
    )
    typed = [each.replace("-", "=") for each in lines(sg.Sentence.of_words([word]))]
    accept_and_save(path, sentence.row, index, *typed)
    found = sg.read_sentences(path)[sentence.row].tokens[index]
    assert [(m.lead, m.type) for m in found.morphemes] == [("", "stem"), ("=", "clitic")]


@pytest.mark.parametrize("name", ["apalai.flextext"])
def test_flex_gets_every_checked_gloss_and_a_new_morpheme(corpora, cli, path):
    checked = [w for each in sg.read_sentences(path) for w in each.words if w.checked]
    expected = [m.gloss for w in checked for m in w.morphemes if m.gloss]
    stripped_and_put_back(path)
    project = sg.Project(path)
    last = project.sentences[-1]
    new = word_of(last.tokens[0].text, [("zu-" + last.tokens[0].text, "NEW-novel", None)])
    project.accept(replace(last, tokens=(new, *last.tokens[1:])))
    project.save()
    flex, run = Flex(), glossed(cli, path)
    flex.import_lift(corpora / "formats/apalai.lift")
    flex.import_lift(run.folder / "glossed.new-morphemes.lift")
    phrases = flex.import_text(run.folder / "glossed.flextext")
    assert phrases[-1].words[0][2] == [("zu-", "NEW"), (new.text, "novel")]
    phrases[-1].words[0] = "", "", [("", m.gloss) for m in last.tokens[0].morphemes]
    arrived = [gloss for each in phrases for *_, morphs in each.words for _, gloss in morphs]
    assert list(filter(None, arrived)) == expected and len(expected) > 500

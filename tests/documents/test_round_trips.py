"""What is read is what a file says, and a copy says the same and whatever was added."""

import io
from dataclasses import replace
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pympi.Elan import Eaf

import segmenter as sg
from segmenter.documents import folders
from segmenter.documents.document import GLOSSING
from segmenter.documents.options import ReadOptions
from segmenter.documents.sentence import Guess
from tests.documents.eaf import KINDS, check_constraints, eaf, elements

letters = st.text("abŋé字", min_size=1, max_size=4)
glosses = st.sampled_from(["dog", "PL", "3SG.be", "a<b>&"])
words = st.tuples(letters, st.lists(st.tuples(letters, glosses), min_size=1, max_size=3))
texts = st.lists(
    st.tuples(
        st.sampled_from(["Ana", "Bo"]), st.lists(words, min_size=1, max_size=4), st.booleans()
    ),
    min_size=1,
    max_size=4,
)


def rows(text):
    """Some sentences are glossed, and some have their text alone."""
    for speaker, own, glossed in text:
        yield speaker, " ".join(word for word, _ in own), "a & b", own * glossed


def toolbox(text, apart):
    lines = ["\\_sh v3.0  400  Text", ""]
    for number, (_, line, translation, own) in enumerate(rows(text)):
        lines += [f"\\ref {number}", f"\\tx {line}"][: 1 + (not own)]
        for block in filter(None, (own[:2], own[2:])):
            cells = [
                [w, *((" -" if apart else "-").join(p) for p in zip(*ms, strict=True))]
                for w, ms in block
            ]
            for k, marker in enumerate(("tx", "mb", "ge")):
                padded = (cell[k].ljust(max(map(len, cell))) for cell in cells)
                lines.append(f"\\{marker} {' '.join(padded)}".rstrip())
            lines.append("")
        lines += [f"\\ft {translation}", ""]
    return "\r\n".join(lines)


def flextext(text):
    def item(kind, value):
        return f'<item type="{kind}" lang="x">{escape(value)}</item>'

    def word(own, morphemes):
        morphs = "".join(f"<morph>{item('txt', f)}{item('gls', g)}</morph>" for f, g in morphemes)
        return (
            f"<word>{item('txt', own)}"
            + f"<morphemes>{morphs}</morphemes>" * bool(morphs)
            + "</word>"
        )

    phrases = "".join(
        f"<phrase><words>{''.join(word(w, ms * glossed) for w, ms in own)}</words>"
        f"{item('gls', 'a & b')}</phrase>"
        for _, own, glossed in text
    )
    return (
        "<document><interlinear-text><paragraphs><paragraph><phrases>"
        f"{phrases}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )


WRITERS = {
    **{f"{kind}.eaf": lambda text, kind=kind: eaf(rows(text), kind) for kind in KINDS[1:]},
    "apart.toolbox": lambda text: toolbox(text, True),
    "joined.toolbox": lambda text: toolbox(text, False),
    "a.flextext": flextext,
}


def opened(path):
    return folders.opened(str(path), folders.format_of(str(path), ReadOptions()), ReadOptions())


def analyses(sentence):
    return [(w.text, [(m.form, m.gloss) for m in w.morphemes]) for w in sentence.all_tokens]


def assert_unchanged(path):
    document = opened(path)
    for found in [None] * len(document.sentences), document.sentences:
        copy = document.written(found, path)
        if copy.startswith(b"<?xml"):
            own, source = (
                ElementTree.canonicalize(from_file=f, with_comments=True)
                for f in (io.BytesIO(copy), path)
            )
            assert own == source
        else:
            assert copy == path.read_bytes()


@pytest.mark.parametrize("name", WRITERS)
@given(text=texts)
def test_reading_copying_and_filling(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(WRITERS[name](text).encode())
    document = opened(path)
    expected = [[(w, ms * glossed) for w, ms in own] for _, own, glossed in text]
    assert list(map(analyses, document.sentences)) == expected
    assert {each.translation for each in document.sentences} == {"a & b"}
    assert_unchanged(path)

    def guessed(word, morphemes):
        guess = Guess.FORM | Guess.GLOSS
        return sg.Word(word, tuple(sg.Morpheme(f, g, guessed=guess) for f, g in morphemes))

    filled = [
        old if glossed else replace(old, tokens=tuple(guessed(*word) for word in own))
        for old, (_, own, glossed) in zip(document.sentences, text, strict=True)
    ]
    (copy := tmp_path / f"copy-{name}").write_bytes(document.written(filled, copy, GLOSSING))
    again = opened(copy)
    assert list(map(analyses, again.sentences)) == [own for _, own, _ in text]
    for sentence, (*_, glossed) in zip(again.sentences, text, strict=True):
        assert {bool(m.guessed) for w in sentence.tokens for m in w.morphemes} == {not glossed}
    if path.suffix == ".eaf":
        check_constraints(copy)
        assert elements(path) <= elements(copy) and Eaf(copy).tiers

    # Better guesses take the place of the first.
    better = [
        old if glossed else replace(old, tokens=tuple(guessed(w, [("o", "x")]) for w, _ in own))
        for old, (_, own, glossed) in zip(again.sentences, text, strict=True)
    ]
    copy.write_bytes(again.written(better, copy, GLOSSING))
    assert list(map(analyses, opened(copy).sentences)) == list(map(analyses, better))


# Sentences, words, morphemes and glosses.
COUNTS = {
    "turkish.eaf": (9, 60, 126, 126),
    "komnzo.eaf": (78, 276, 322, 322),
    "komnzo.TextGrid": (78, 276, 322, 322),
    "apalai.flextext": (61, 311, 533, 532),
    "toolbox.txt": (295, 2645, 4657, 4613),
    "zho-conversation.cha": (5, 21, 0, 0),
    "english-child-speech.cha": (3, 15, 0, 0),
    "retrace.cha": (13, 34, 0, 0),
}


@pytest.mark.parametrize("name", COUNTS)
def test_real_files(corpora, name):
    sentences = sg.read_sentences(path := corpora / "formats" / name)
    words = [word for each in sentences if each.speaker != "CD" for word in each.words]
    morphemes = [each for word in words for each in word.morphemes]
    found = len(sentences), len(words), len(morphemes), sum(bool(m.gloss) for m in morphemes)
    assert found == COUNTS[name]
    assert_unchanged(path)


def test_a_real_project_gets_tiers_that_others_can_read(corpora, cli):
    run = cli("data=file", f'data.path="{corpora}/formats/*.eaf"', "morphemes=true", "report=false")
    for name in "turkish.eaf", "komnzo.eaf":
        # komnzo.eaf itself has its last elements in another order than the schema's.
        check_constraints(copy := run.folder / "segmented" / name, in_order=name != "komnzo.eaf")
        assert elements(corpora / "formats" / name) < elements(copy)
        assert any(tier.endswith("_mb") for tier in Eaf(copy, suppress_version_warning=True).tiers)


def test_a_real_lexicon(corpora):
    from segmenter.documents.lexicons import lift_words

    assert (
        len(list(sg.read_lexicon(path := str(corpora / "formats/apalai.lift")))) == 137 + 30
    )  # variants
    assert "kae" in lift_words(path) and "-no" not in lift_words(path)

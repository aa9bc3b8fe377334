"""What the glosser makes of words that it has not seen. The little languages are made up."""

import pytest

import segmenter as sg
from segmenter.api import glossing
from segmenter.documents.interlinear import line_of
from segmenter.glossing.candidates import Candidate
from segmenter.glossing.settling import Novel, Offer, settled
from segmenter.glossing.translations import Language, WordClass
from tests.glossing.test_glosser import TEST, TRAIN, written

STEMS = {"torak": "run", "bisen": "buy", "sudop": "write", "kemit": "eat", "lanus": "swim"}


@pytest.fixture(scope="module")
def model():
    return sg.Glosser().fit(TRAIN)


def unglossed(text, translation):
    return sg.Sentence(text=text, translation=translation)


def fitted(folder, triples):
    text = "".join("\\t {}\n\\m {}\n\\g {}\n\n".format(*each) for each in triples)
    return sg.Glosser().fit(written(folder, text))


def with_bare_stems(folder, inflect):
    bare = [(f"{stem} na", f"{stem} na", f"{gloss} now") for stem, gloss in STEMS.items()]
    inflected = [(f"{a} na", f"{b} na", f"{c} now") for a, b, c in map(inflect, STEMS)]
    return fitted(folder, bare + inflected)


def test_an_infix_in_a_new_stem(tmp_path):
    def inflect(stem):
        return f"{stem[0]}um{stem[1:]}", f"{stem[0]}<um>{stem[1:]}", f"<AV>{STEMS[stem]}"

    found = with_bare_stems(tmp_path, inflect).gloss([unglossed("pumigal na", "He cuts now.")])[0]
    assert line_of(found, "form") == "p<um>igal na"
    assert line_of(found, "gloss") == "<AV>cut now"


def test_reduplication_of_a_new_stem(tmp_path):
    def inflect(stem):
        return stem[:2] + stem, f"{stem[:2]}~{stem}", f"IPFV~{STEMS[stem]}"

    found = with_bare_stems(tmp_path, inflect).gloss([unglossed("pipigal na", "He cuts now.")])[0]
    assert line_of(found, "form") == "pi~pigal na"
    assert line_of(found, "gloss") == "IPFV~cut now"


def test_no_alternative_has_a_prefix_after_a_suffix(tmp_path):
    triples = [(f"ni{s}ok", f"ni-{s}-ok", f"NEG-{gloss}-PST") for s, gloss in STEMS.items()]
    alternatives = fitted(tmp_path, triples).analyse(["torakokniok"])[0].alternatives[0]
    orders = ["-".join(m.gloss or "" for m in each.word.morphemes) for each in alternatives]
    assert orders and not any("PST-NEG" in each for each in orders)


def test_a_new_stem_means_a_lemma_and_no_function_word(model):
    found = model.analyse([unglossed("xoqet nuk", "The geese of his sleep.")])[0]
    assert line_of(found.sentence, "gloss") == "goose-PL sleep"
    offered = {each.word.morphemes[0].gloss for each in found.alternatives[0]}
    assert not offered & {"the", "of", "his"}


def test_two_stems_share_out_the_meanings_and_keep_them(model):
    pairs = [
        ("xoq zarfet", "An owl and herons."),
        ("xoqet nuk", "Owls sleep."),
        ("zarf nuk", "A heron sleeps."),
    ]
    found = model.gloss([unglossed(*pair) for pair in pairs])
    stems = [[word.morphemes[0].gloss for word in each.tokens] for each in found]
    assert stems == [["owl", "heron"], ["owl", "sleep"], ["heron", "sleep"]]


def test_the_surer_stem_chooses_first():
    def token(word, stem, owl):
        chances = {"owl": owl, "fox": 1 - owl}
        return Novel(0, word, [Offer(Candidate(word, m), stem, p) for m, p in chances.items()])

    found = settled([token(0, "xoq", 0.6), token(1, "zarf", 0.9)])
    assert [candidate.meaning for candidate, _ in found] == ["fox", "owl"]
    assert [chance for _, chance in found] == pytest.approx([0.4, 0.9])


@pytest.mark.parametrize(
    ("translation", "code", "lemmas"),
    [
        ("The children ate the fishes.", "en", ["child", "eat", "fish"]),
        ("Los perros comieron con las gallinas.", "es", ["perro", "comer", "gallina"]),
        ("Он видел собак.", "ru", ["видеть", "собака"]),
    ],
)
def test_lemmas_are_those_of_the_translations_language(translation, code, lemmas):
    language = Language.of([translation])
    assert language.code == code
    assert [lemma for lemma, _ in language.word_classes(translation)] == lemmas


def test_neighbours_suggest_a_words_class():
    classes = dict(Language().word_classes("The dog will sleep in a tall tree."))
    found = [classes[each] for each in ("dog", "sleep", "tall")]
    assert found == [WordClass.NOUN, WordClass.VERB, WordClass.MODIFIER]


def test_it_starts_from_nothing_and_learns_from_the_first_sentence():
    others = [unglossed("xoq", "An owl."), unglossed(TRAIN[0].text, None)]
    with pytest.warns(sg.InputWarning, match="no sentence is glossed yet"):
        model = sg.Glosser().fit(others)
    assert line_of(model.result.sentences[0], "gloss") == "owl"
    model.correct([TRAIN[0]])
    assert line_of(model.gloss([TRAIN[0].text])[0], "gloss") == line_of(TRAIN[0], "gloss")


def test_too_much_text_is_refused(model, monkeypatch):
    monkeypatch.setattr(glossing, "LARGEST_TEXT", 100)
    with pytest.raises(sg.InputError, match="at most 100 characters"):
        model.gloss(each.text for each in TEST)

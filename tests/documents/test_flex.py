"""What FLEx gets of our files, and what we get of its own."""

import pytest

import segmenter as sg
from tests.documents.flex_importer import Flex
from tests.documents.making import (
    QUIETLY,
    accept_and_save,
    flextext,
    gloss,
    glossed,
    item,
    lift,
    lines,
    morph,
    phrase,
    saved,
    sense,
    word,
)
from tests.helpers import read_table

DOGS = word("kanu", morph("kan", "dog"), morph("-u", "PL"), gloss="dogs")
RAN = word("lomi", morph("lom", "run"), morph("-i", "PST"), gloss="ran")
DONE = phrase("kanu lomi", DOGS, RAN, translation="The dogs ran.")
LEXICON = lift(
    ("kan", "stem", sense(gloss("dog"))),
    ("lom", "stem", sense(gloss("run"))),
    ("u", "suffix", sense(gloss("PL"))),
    ("i", "suffix", sense(gloss("PST"))),
)


@pytest.fixture
def flex(tmp_path):
    flex = Flex()
    flex.import_lift(saved(tmp_path, "flex.lift", LEXICON))
    return flex


def test_guesses_arrive_as_notes_and_checked_work_as_analyses(cli, flex):
    path = saved(cli.folder, "a.flextext", flextext(DONE, phrase("lomu kani")))
    checked, guessed = flex.import_text(glossed(cli, path).folder / "glossed.flextext")
    assert checked.words[0] == ("kanu", "dogs", [("kan", "dog"), ("-u", "PL")])
    assert [morphs for _, _, morphs in guessed.words] == [[], []]
    assert "lomu = lom-u" in guessed.notes[0] and "run-PL" in guessed.notes[0]


def test_a_new_morpheme_arrives_after_its_lexicon(tmp_path, flex):
    path = saved(tmp_path, "a.flextext", flextext(DONE, phrase("tapesu lomi")))
    file = accept_and_save(path, 1, 0, "ta-pes-u", "DEF-bird-PL")
    assert flex.import_text(path)[1].words[0][2] == [("ta-", None), ("pes", None), ("-u", "PL")]
    (lexicon,) = file.companions
    assert [(e.form, e.type) for e in sg.read_lexicon(lexicon)] == [
        ("ta", "prefix"),
        ("pes", "stem"),
    ]
    flex.import_lift(lexicon)
    arrived = flex.import_text(path)[1].words[0]
    assert arrived == ("tapesu", "DEF-bird-PL", [("ta-", "DEF"), ("pes", "bird"), ("-u", "PL")])


def test_a_corrected_word_is_not_taken_for_the_one_that_flex_knows(tmp_path, flex):
    with_id = DONE.replace("<word>", '<word guid="1">', 1)
    path = saved(tmp_path, "a.flextext", flextext(with_id))
    flex.import_text(path)
    flex.import_lift(accept_and_save(path, 0, 0, "kan-u", "wolf-PL").companions[0])
    assert flex.import_text(path)[0].words[0][2] == [("kan", "wolf"), ("-u", "PL")]


def test_no_guess_stands_beside_a_words_own_gloss(cli):
    own = phrase("kanu", word("kanu", gloss="hounds"))
    path = saved(cli.folder, "a.flextext", flextext(DONE, own))
    (found,) = sg.read_sentences(glossed(cli, path).folder / "glossed.flextext")[1].tokens
    assert (found.gloss, found.morphemes, found.checked) == ("hounds", (), True)


def test_word_glosses_are_learnt(cli):
    done = phrase("kanu lomi", word("kanu", gloss="dogs"), word("lomi", gloss="ran"))
    run = glossed(cli, saved(cli.folder, "a.flextext", flextext(done, phrase("lomi kanu"))))
    assert lines(sg.read_sentences(run.folder / "glossed.flextext")[1])[1] == "ran dogs"


def test_glosses_are_in_one_language_which_a_key_chooses(cli):
    dog = morph("kan", "dog", more=item("gls", "chien", "fr"))
    plural = morph("-u", "PL", more=item("gls", "PLU", "fr"))
    only_english = word("lom", morph("lom", "run"))
    done = phrase("kanu lom", word("kanu", dog, plural), only_english)
    path = saved(cli.folder, "a.flextext", flextext(done, phrase("kanu")))
    english = sg.read_sentences(path)[0]
    assert lines(english)[1] == "dog-PL run"
    assert english.tokens[0].morphemes[0].other_glosses == (("fr", "chien"),)
    copy = glossed(cli, path, "data.tiers.glosses=fr").folder / "glossed.flextext"
    assert lines(sg.read_sentences(copy, tiers={"glosses": "fr"})[1])[1] == "chien-PLU"
    assert 'lang="en">chien' not in copy.read_text() and 'lang="fr">dog' not in copy.read_text()
    with pytest.raises(sg.InputError, match="no language 'de', but en, fr"):
        sg.read_sentences(path, tiers={"glosses": "de"})


def test_entries_are_as_in_flex(cli):
    words = [
        word("kanu", morph("kan", "dog"), morph("-u", "PL", citation="-U")),
        word("miry", morph("mir", "cat"), morph("-y", "PL", citation="-U")),
        word("ulom", morph("u-", "PL"), morph("lom", "run")),
    ]
    path = saved(cli.folder, "a.flextext", flextext(phrase("kanu miry ulom", *words)))
    rows = read_table(glossed(cli, path).folder / "lexicon.csv")
    plurals = {(e["form"], e["type"], e["variants"]) for e in rows if e["gloss"] == "PL"}
    assert plurals == {("U", "suffix", "u y"), ("u", "prefix", "u")}


def test_an_irregular_form_has_what_flex_appends_to_its_gloss(tmp_path):
    went = word("wen", morph("wen", "go", citation="ta", more=item("glsAppend", ".PST")))
    bound = word("sepi", morph("*sep", "sleep", "bound root", more=item("hn", "2")))
    path = saved(tmp_path, "a.flextext", flextext(phrase("wen sepi", went, bound)))
    (sentence,) = sg.read_sentences(path)
    assert lines(sentence) == ("wen sep", "go.PST sleep")
    entries = [(m.citation, m.homograph) for w in sentence.tokens for m in w.morphemes]
    assert entries == [("ta", None), ("sep", 2)]


def test_the_baseline_shows_new_word_boundaries(cli):
    path = saved(cli.folder, "a.flextext", flextext(phrase("kanulomi"), phrase("lomikanu")))
    saved(cli.folder, "known.txt", "kanu lomi\nlomi kanu\n")
    run = cli("data=file", f"data.path={path}", "supervision.sentences=known.txt", *QUIETLY)
    phrases = Flex().import_text(run.folder / "segmented.flextext")
    assert [each.baseline for each in phrases] == ["kanu lomi", "lomi kanu"]


def test_morphs_that_stay_keep_their_entries_and_new_ones_get_the_files_marks(tmp_path):
    stem = morph("olom", "run", "root", "lom", item("hn", "2"))
    path = saved(tmp_path, "a.flextext", flextext(phrase("tolomi", word("tolomi", stem))))
    accept_and_save(path, 0, 0, "t-olom=i", "3-run=PST")
    (found,) = sg.read_sentences(path)[0].tokens
    assert [(m.lead + m.form + m.trail, m.type) for m in found.morphemes] == [
        ("t-", "prefix"),
        ("olom", "stem"),
        ("=i", "clitic"),
    ]
    assert stem in path.read_text()

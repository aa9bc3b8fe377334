"""Every sense of a dictionary is read."""

import segmenter as sg
from segmenter.documents.lexicons import lift_words
from tests.documents.making import gloss, glossed, lift, lines, saved, sense

DEFINITION = '<definition><form lang="en"><text>to sleep, to rest</text></form></definition>'
LIFT = lift(
    ("kan", "stem", sense(gloss("chien", "fr"), gloss("dog"), gloss("hound"))),
    ("mir", "root", sense(gloss("cat"), f"<subsense>{gloss('lynx')}</subsense>")),
    ("sep", "stem", sense(DEFINITION)),
    ("u", "suffix", sense(gloss("PL"))),
)


def test_lift(tmp_path):
    path = saved(tmp_path, "a.lift", LIFT)
    assert [(each.lead + each.form, each.gloss) for each in sg.read_lexicon(path)] == [
        ("kan", "dog"),
        ("kan", "hound"),
        ("mir", "cat"),
        ("mir", "lynx"),
        ("sep", "sleep"),
        ("-u", "PL"),
    ]
    assert [each.gloss for each in sg.read_lexicon(path, language="fr")] == ["chien"]
    assert set(lift_words(str(path))) == {"kan", "mir", "sep"}


def test_a_subentry_has_its_own_gloss(tmp_path):
    path = saved(tmp_path, "a.txt", "\\lx lom\n\\ps v\n\\ge run\n\\se lomer\n\\ps n\n\\ge runner\n")
    found = [(each.form, each.gloss, each.category) for each in sg.read_lexicon(path)]
    assert found == [("lom", "run", "v"), ("lomer", "runner", "n")]


def test_a_run_takes_several(cli):
    saved(cli.folder, "a.lift", LIFT)
    saved(cli.folder, "b.csv", "form,gloss\npes,bird\n")
    path = saved(cli.folder, "a.csv", "text,morphemes,glosses\nlomu,lom-u,run-PL\nsepu pesu,,\n")
    run = glossed(cli, path, "supervision.lexicon=[a.lift,b.csv]")
    assert lines(sg.read_sentences(run.folder / "glossed.csv")[1])[1] == "sleep-PL bird-PL"

"""ELAN takes our files back with the user's own conventions."""

import shutil

import pytest
from pympi.Elan import Eaf

import segmenter as sg
from segmenter.documents import folders
from segmenter.documents.options import ReadOptions
from tests.documents.eaf import check_constraints, eaf
from tests.documents.making import (
    QUIETLY,
    accept_and_save,
    elan_tiers,
    flextext,
    glossed,
    lines,
    phrase,
    saved,
)
from tests.documents.test_flex import DONE


def values(path, tier):
    found = Eaf(path, suppress_version_warning=True).get_annotation_data_for_tier(tier)
    return [each[2] for each in found]


def two_words(forms, glosses, *more):
    """`takanu` is analysed, and `tolomi` is not."""
    return elan_tiers(
        ("tx", None, False, [["takanu tolomi"]]),
        ("wd", "tx", True, [["takanu", "tolomi"]]),
        ("mb", "wd", True, [forms.split(), []]),
        ("gl", "mb", True, [each.split("+") for each in glosses.split()]),
        *more,
    )


@pytest.mark.parametrize(
    ("forms", "glosses", "new_forms", "new_glosses"),
    [
        ("ta- kan -u", "DEF- dog -PL", "t- olom -i", "3- run -PST"),
        ("ta- kan -u", "DEF dog PL", "t- olom -i", "3 run PST"),
        ("ta kan u", "DEF dog PL", "t olom i", "3 run PST"),
    ],
)
def test_a_typed_word_gets_the_files_marks(tmp_path, forms, glosses, new_forms, new_glosses):
    path = saved(tmp_path, "a.eaf", two_words(forms, glosses))
    accept_and_save(path, 0, 1, "t-olom-i", "3-run-PST")
    assert values(path, "mb") == f"{forms} {new_forms}".split()
    assert values(path, "gl") == f"{glosses} {new_glosses}".split()
    types = [each.type for each in sg.read_sentences(path)[0].tokens[1].morphemes]
    assert types == ["prefix", "stem", "suffix"]


def test_a_hyphen_corrected_to_a_clitics_mark(tmp_path):
    path = saved(tmp_path, "a.eaf", two_words("ta- kan -u", "DEF- dog -PL"))
    accept_and_save(path, 0, 0, "ta-kan=u", "DEF-dog=PL")
    assert (values(path, "mb"), values(path, "gl")) == (
        ["ta-", "kan", "=u"],
        ["DEF-", "dog", "=PL"],
    )


def test_a_moved_boundary_keeps_the_parts_of_speech_and_names_what_stays_behind(tmp_path):
    categories = "ps", "mb", False, [["det"], ["proper noun"], ["num"]]
    phones = "ph", "mb", True, [["t", "a"], ["k", "a", "n"], ["u"]]
    path = saved(tmp_path, "a.eaf", two_words("ta- kan -u", "DEF- Kan -PL", categories, phones))
    with pytest.warns(sg.InputWarning, match="takanu tolomi.*takanu: .* but not ph"):
        accept_and_save(path, 0, 0, "ta-ka-nu", "DEF-Kan-PL")
    assert values(path, "mb") == ["ta-", "ka", "-nu"]
    assert values(path, "ps") == ["det", "proper noun", "num"]
    assert "".join(values(path, "ph")) == "takanu"


def test_a_renaming_keeps_labels_in_annotations_of_their_own(tmp_path):
    path = saved(tmp_path, "a.eaf", two_words("ta kan u", "DEF dog POSS+1SG"))
    project = sg.Project(path)
    project.rename("POSS", "GEN")
    project.save()
    assert values(path, "gl") == ["DEF", "dog", "GEN", "1SG"]


@pytest.mark.parametrize(("new", "reference"), [("PLUR", None), ("DU", "dual")])
def test_a_value_and_its_vocabularys_entry_agree(tmp_path, new, reference):
    text = two_words("ta kan u", "DEF dog PL")
    text = text.replace("><ANNOTATION_VALUE>PL<", ' CVE_REF="plural"><ANNOTATION_VALUE>PL<')
    text = text.replace('ID="parts"', 'ID="parts" CONTROLLED_VOCABULARY_REF="labels"')
    entries = "".join(
        f'<CV_ENTRY_ML CVE_ID="{name}"><CVE_VALUE LANG_REF="und">{label}</CVE_VALUE></CV_ENTRY_ML>'
        for name, label in (("plural", "PL"), ("dual", "DU"))
    )
    vocabulary = f'<CONTROLLED_VOCABULARY CV_ID="labels">{entries}</CONTROLLED_VOCABULARY>'
    path = saved(
        tmp_path, "a.eaf", text.replace("</ANNOTATION_DOC", f"{vocabulary}</ANNOTATION_DOC")
    )
    project = sg.Project(path)
    project.rename("PL", new)
    project.save()
    assert 'CVE_REF="plural"' not in path.read_text()
    assert (f'CVE_REF="{reference}"' in path.read_text()) == bool(reference)


def test_marks_and_entries_go_where_elans_flex_converter_takes_them(cli):
    text = elan_tiers(
        ("A_phrase-txt-qaa", None, False, [["kanu lomu"]]),
        ("A_word-txt-qaa", "A_phrase-txt-qaa", True, [["kanu", "lomu"]]),
        ("A_morph-txt-qaa", "A_word-txt-qaa", True, [["kan", "-u"], []]),
        ("A_morph-gls-en", "A_morph-txt-qaa", False, [["dog"], ["PL"]]),
        ("A_morph-cf-qaa", "A_morph-txt-qaa", False, [["kan"], ["-u"]]),
        ("A_morph-type", "A_morph-txt-qaa", False, [["root"], ["suffix"]]),
    )
    copy = glossed(cli, saved(cli.folder, "a.eaf", text)).folder / "glossed.eaf"
    check_constraints(copy)
    assert values(copy, "A_phrase-note-en")[0].startswith("unchecked: lomu?")
    count = len(values(copy, "A_morph-txt-qaa"))
    assert len(values(copy, "A_morph-cf-qaa")) == len(values(copy, "A_morph-type")) == count > 2
    assert [word.checked for word in sg.read_sentences(copy)[0].tokens] == [True, False]


def test_a_flex_copy_that_has_lost_its_status_keeps_its_guesses(cli):
    path = saved(cli.folder, "a.flextext", flextext(DONE, phrase("lomu")))
    copy = (glossed(cli, path).folder / "glossed.flextext").read_text()
    converted = copy.replace(' analysisStatus="guessByStatisticalAnalysis"', "")
    assert converted != copy
    sentence = sg.read_sentences(saved(cli.folder, "b.flextext", converted))[1]
    assert lines(sentence)[1] == "run-PL" and not sentence.tokens[0].checked


def test_a_copy_finds_its_recording_where_it_lies_and_over_its_original(cli):
    path = saved(cli.folder, "texts/a.eaf", eaf([("Ana", "kanulomi", "", [])]))
    recording = saved(cli.folder, "texts/talk.wav", "RIFF")
    copy = cli("data=file", f"data.path={path}", *QUIETLY).folder / "segmented.eaf"

    def found(file):
        places = folders.opened(str(file), "eaf", ReadOptions()).recordings
        return next(each for each in places if each.exists()).resolve()

    assert found(copy) == recording
    shutil.copy(copy, path)
    moved = path.parent.rename(cli.folder / "elsewhere")
    assert found(moved / "a.eaf") == moved / "talk.wav"

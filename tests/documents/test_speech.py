"""TextGrids, as Praat itself reads them, and CHAT, as PyLangAcq does."""

import parselmouth
import pylangacq
import pytest
from parselmouth.praat import call

import segmenter as sg
from tests.documents.making import QUIETLY, accept_and_save, saved, textgrid


def in_praat(path):
    """Each tier's name, and its intervals or points."""
    grid, tiers = parselmouth.read(str(path)), []
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        unit, asked = "point", ("Get time", "Get label")
        if call(grid, "Is interval tier", tier):
            unit, asked = "interval", ("Get start time", "Get end time", "Get label")
        numbers = range(1, call(grid, f"Get number of {unit}s", tier) + 1)
        parts = [tuple(call(grid, f"{each} of {unit}", tier, k) for each in asked) for k in numbers]
        tiers.append((call(grid, "Get tier name", tier), parts))
    return tiers


TEXT = "tx", [("-0.5", "5e-05", "kanulomi"), ("5e-05", "2", "ŋəʃulomi")]
GAPS = "notes", [("-0.5", "0", ""), ("0", "1", ""), ("1", "2", 'a "b"')]
POINTS = "tones", [("0.25", ""), ("1.5", "H")]


def test_the_users_tiers_stay_as_they_are(cli):
    path = saved(cli.folder, "a.TextGrid", textgrid(TEXT, GAPS, POINTS, GAPS))
    assert [each.times for each in sg.read_sentences(path)] == [(-0.5, 5e-05), (5e-05, 2)]
    copy = cli("data=file", f"data.path={path}", *QUIETLY).folder / "segmented.TextGrid"
    tiers = in_praat(copy)
    assert tiers[:4] == in_praat(path) and tiers[4][0] == "tx_words"
    assert [label.replace(" ", "") for *_, label in tiers[4][1]] == ["kanulomi", "ŋəʃulomi"]
    assert path.read_text().partition("item []")[2].rstrip() in copy.read_text()


def test_two_texts_of_one_name_are_both_read(tmp_path):
    other = "tx", [("-0.5", "1", ""), ("1", "2", "miru")]
    path = saved(tmp_path, "a.TextGrid", textgrid(TEXT, other))
    assert [each.text for each in sg.read_sentences(path)] == ["kanulomi", "ŋəʃulomi", "miru"]
    accept_and_save(path, 2, 0, "mir-u", "cat-PL")
    assert [name for name, _ in in_praat(path)][:2] == ["tx", "tx"]
    assert [each.is_glossed for each in sg.read_sentences(path)] == [False, False, True]


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_what_praat_saves_is_read_and_written(tmp_path, command):
    path = saved(tmp_path, "a.TextGrid", textgrid(TEXT, POINTS))
    call(parselmouth.read(str(path)), command, str(path))
    accept_and_save(path, 1, 0, "ŋəʃ-u-lomi", "bird-PL-run")
    assert dict(in_praat(path))["tx_glosses"][1] == (5e-05, 2, "bird-PL-run")


CHAT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Target_Child
@ID:\teng|own|CHI|||||Target_Child|||
@Media:\ttalk, audio
*CHI:\t↫d-d↫duck on the wi^ndow . \x150_900\x15
*CHI:\t↑big °so:ft° ≠apple . \x15900_1800\x15
@End
"""


def test_a_chat_copy_keeps_its_name_and_has_only_what_was_spoken(cli):
    path = saved(cli.folder, "talk.cha", CHAT)
    assert [each.text for each in sg.read_sentences(path)] == [
        "duck on the window",
        "big soft apple",
    ]
    copy = cli("data=file", f"data.path={path}", *QUIETLY).folder / "segmented/talk.cha"
    ours, theirs = (pylangacq.read_chat(str(each)) for each in (copy, path))
    assert ours.words() == theirs.words() and "%xwords" in copy.read_text()


def test_tones_that_espeak_merges_are_warned_of(cli, espeak):
    path = saved(cli.folder, "a.txt", "妈 骂\n")
    run = cli("data=file", f"data.path={path}", "data.phonemes=cmn-latn-pinyin", *QUIETLY)
    assert "differ only in tone" in run.err

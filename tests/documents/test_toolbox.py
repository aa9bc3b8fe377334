"""Toolbox's lines are columns of bytes."""

import segmenter as sg
from tests.documents.making import accept_and_save, glossed, lines, saved

HEADER = "\\_sh v3.0  400  Text\n"
DONE = r"""
\ref 1
\tx takanu       lomi
\mb ta-  kan -u  lom -i
\ge DEF- dog -PL run -PST
"""


def toolbox(folder, *records):
    return saved(folder, "a.toolbox", HEADER + "".join(records))


def test_items_that_touch_are_told_apart_by_their_columns(cli):
    touching = "\n\\ref 2\n\\tx mir sep\n\\mb mir sep\n\\ge catssleep\n"
    path = toolbox(cli.folder, DONE, touching)
    assert lines(sg.read_sentences(path)[1]) == ("mir sep", "cats sleep")
    assert touching in glossed(cli, path).text("glossed.toolbox")


def test_a_compound_stays_two_stems(cli):
    compound = "\n\\ref 2\n\\tx kanmiru     lomi\n\\mb kan mir -u\n\\ge dog cat -PL\n"
    path = toolbox(cli.folder, DONE, compound)
    first, second = sg.read_sentences(path)[1].tokens
    assert [m.type for m in first.morphemes] == ["stem", "stem", "suffix"] and not second.morphemes
    copy = glossed(cli, path).text("glossed.toolbox")
    assert "\\mb kan mir -u  lom -i\n\\ge dog cat -PL run -PST\n" in copy


def test_new_lines_are_aligned_by_bytes(tmp_path):
    path = toolbox(tmp_path, DONE, "\n\\ref 2\n\\tx ŋəʃu tolomi\n")
    accept_and_save(path, 1, 0, "ŋəʃ-u", "bird-PL")
    accept_and_save(path, 1, 1, "t-olom-i", "3-run-PST")
    text, forms, glosses = path.read_bytes().splitlines()[-3:]
    assert forms.decode().split()[1:] == ["ŋəʃ", "-u", "t-", "olom", "-i"]
    assert text.index(b"tolomi") == forms.index(b"t-") == glosses.index(b"3-")
    assert forms.index(b"-u") == glosses.index(b"-PL")


def test_a_failed_look_up_is_a_gap(cli):
    failed = "\n\\ref 2\n\\tx lomu  kanu\n\\mb *lomu kan -u\n\\ge ***   *** -PL\n"
    copy = glossed(cli, toolbox(cli.folder, DONE, failed)).folder / "glossed.toolbox"
    sentence = sg.read_sentences(copy)[1]
    assert lines(sentence) == ("lom-u kan-u", "run-PL dog-PL")
    assert not any(word.checked for word in sentence.tokens)


def test_another_interlinear_line_stays_in_its_bundle(cli):
    own = "\n\\ref 2\n\\tx lomi   kanu\n\\mb lom -i kan -u\n\\gn kor -P hun -M\n\n\\ft Dogs ran.\n"
    copy = glossed(cli, toolbox(cli.folder, DONE, own)).text("glossed.toolbox")
    rows = copy.partition("\\ref 2\n")[2].splitlines()
    assert [row.split()[0] for row in rows[:5]] == ["\\tx", "\\mb", "\\ge", "\\gn", "\\unchecked"]
    assert rows[1].index("kan") == rows[2].index("dog") == rows[3].index("hun")


def test_a_record_begins_at_its_own_marker(tmp_path):
    records = (
        f"\n\\block {k}\n\\ELANBegin {k}.0\n\\ELANEnd {k}.5\n\\ELANParticipant {who}\n\\tx kan\n"
        for k, who in enumerate(("Ana", "Bo", "Cy"))
    )
    found = [(each.speaker, each.times) for each in sg.read_sentences(toolbox(tmp_path, *records))]
    assert found == [("Ana", (0, 0.5)), ("Bo", (1, 1.5)), ("Cy", (2, 2.5))]

"""The program is killed at random moments of accepting, saving and merging."""

import os
import random
import shutil
import signal
import time
from itertools import count

import pytest

import segmenter as sg
from segmenter.documents.interlinear import joined
from tests.project import texts

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")]
ROWS = 40


def work_until_killed(folder, other, first, confirm):
    """Each step glosses a word of its own, here or in the colleague's copy, and then says so."""
    ours, theirs = sg.Project(folder), sg.Project(other, author="bo")
    os.write(confirm, b"ready\n")
    for step in count(first):
        project = theirs if step % 3 == 0 else ours
        sentence = project.sentences[step // 30 % (ROWS * 3)]
        project.accept(texts.glossed(sentence, step % 30, f"g{step}"), [step % 30])
        if project is theirs:
            ours.merge(other)
        if step % 3 == 2:
            ours.save()
        os.write(confirm, f"{step}\n".encode())


def test_a_hundred_kills_lose_nothing_that_was_confirmed(tmp_path):
    folder, rng = tmp_path / "texts", random.Random(0)
    for suffix in ".eaf", ".toolbox", ".flextext":
        lines = (" ".join(f"w{row}x{k}{suffix[1]}" for k in range(30)) for row in range(ROWS))
        texts.write(folder / f"a{suffix}", list(map(texts.record, lines)))
    names = {path.name for path in folder.iterdir()} | {".segmenter"}
    lift = folder / "a.new-morphemes.lift"
    sg.Project(folder)
    other, confirmed = shutil.copytree(folder, tmp_path / "other"), set()
    for kill in range(100):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                work_until_killed(folder, other, 36 * kill, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading) as said:
            assert said.readline() == "ready\n"
            time.sleep(rng.uniform(0, 0.6))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            confirmed |= set(map(int, said))
        assert {path.name for path in folder.iterdir()} - {lift.name} == names
        assert not lift.exists() or sg.read_lexicon(lift)
        assert [len(each.all_tokens) for each in sg.read_sentences(folder)] == [30] * ROWS * 3
        project = sg.Project(folder)
        words = [word for each in project.sentences for word in each.all_tokens]
        assert {f"g{step}" for step in confirmed} <= {
            joined(w, "gloss") for w in words if w.checked
        }
        assert not project.conflicts
    print(len(confirmed), "steps were confirmed")
    assert len(confirmed) > 30

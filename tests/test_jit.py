import json
import os
import subprocess
import sys

import pytest

from segmenter.compiling import folders
from tests.helpers import ROOT

RUNS = """
import json, segmenter as sg
from tests.helpers import UNSPACED
lines, found = UNSPACED[:12] + ["a\u2060b\u2060c"], []
for model in (
    sg.Segmenter(iterations=2, base=sg.BigramBase(), anneal=sg.LinearSchedule()),
    sg.Segmenter(iterations=2, sampler=sg.TypeSampler()),
    sg.Segmenter.best(iterations=2, init=sg.EMInit(exponent=1.5, passes=1, iterations=1)),
):
    found += model.fit(lines, words=["the"]).result.lines + model.segment(UNSPACED[12:15])
tagger = sg.Tagger(iterations=3).fit([[("a", "X"), ("b", "Y")], [("b", "X")]])
print(json.dumps([found, tagger.sample([["a", "b"]]).tags, tagger.viterbi([["b", "a"]])]))
"""


def test_kernels_give_the_same_in_the_interpreter():
    compiled, interpreted = (
        subprocess.check_output(
            [sys.executable, "-c", RUNS], cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": flag}
        )
        for flag in "01"
    )
    assert json.loads(compiled) == json.loads(interpreted)


def test_a_changed_constant_renews_the_cache(monkeypatch):
    kernel, source = "segmenter.segmentation.bayes.pointwise.kernel", folders._source
    before = folders.source_digest(kernel)
    monkeypatch.setattr(
        folders, "_source", lambda name: source(name).replace("= 0, 1, 2", "= 2, 1, 0")
    )
    assert folders.source_digest(kernel) != before


@pytest.mark.slow
def test_after_the_compile_command_no_preset_compiles(cli, tmp_path):
    def output(*arguments):
        process = cli.start(*arguments, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        text = process.communicate()[0]
        assert process.returncode == 0, text
        return text

    quiet = "tracking.uri=null", "report=false"
    assert output("iterations=1", *quiet).count("Compiling") == 1
    output("--compile")
    for preset in "experiment=universal", "experiment=dibs", "model=glosser", "model=trigram":
        assert "Compiling" not in output(preset, *quiet)


def test_compiling_needs_a_folder(cli, tmp_path):
    (tmp_path / "file").touch()
    process = cli.start("--compile", NUMBA_CACHE_DIR=str(tmp_path / "file"))
    assert "nowhere to keep kernels" in process.communicate()[0]
    assert process.returncode == 1

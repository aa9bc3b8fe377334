import signal
from dataclasses import replace

import pytest

import segmenter as sg
from tests.helpers import UNSPACED, untimed

LINES = UNSPACED[:120]
MODELS = {
    "dp": sg.Segmenter(anneal=sg.LinearSchedule(), decode=sg.BestSample(), iterations=8),
    "dp learned": sg.Segmenter(base=sg.LearnedBase(), iterations=8),
    "dp types": sg.Segmenter(
        model=sg.DirichletProcess(resample=True),
        sampler=sg.TypeSampler(),
        anneal=sg.LinearSchedule(),
        iterations=8,
    ),
    "dp blocked": sg.Segmenter(sampler=sg.BlockedSampler(), iterations=8),
    "best": sg.Segmenter.best(init=sg.EMInit(refinements=0, iterations=1), iterations=8),
}


def interrupt(record):
    if record["iteration"] == 3:
        signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("name", MODELS)
def test_a_resumed_run_equals_an_uninterrupted_one(name, tmp_path):
    path, whole = tmp_path / "checkpoint.npz", replace(MODELS[name]).fit(LINES)
    with pytest.raises(KeyboardInterrupt):
        replace(MODELS[name]).fit(LINES, checkpoint=path, callback=interrupt)
    with sg.storage.reading(path, "checkpoint") as (header, _):
        assert len(header["history"]) == 4
    resumed = replace(MODELS[name]).fit(LINES, checkpoint=path)
    assert untimed(resumed.result.history) == untimed(whole.result.history)
    assert (resumed.result.lines, resumed.result.candidates) == (
        whole.result.lines,
        whole.result.candidates,
    )
    assert resumed.segment(UNSPACED[-50:]) == whole.segment(UNSPACED[-50:])


def test_another_corpus_or_setting_is_refused(tmp_path):
    path = tmp_path / "checkpoint.npz"
    sg.Segmenter(iterations=1).fit(LINES, checkpoint=path)
    with pytest.raises(sg.InputError, match="corpus has changed"):
        sg.Segmenter(iterations=1).fit(LINES[1:], checkpoint=path)
    with pytest.raises(sg.InputError, match="another model"):
        sg.Segmenter(iterations=1, model=sg.DirichletProcess(s=2)).fit(LINES, checkpoint=path)

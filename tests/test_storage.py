"""Files of every released format version must keep opening. Never rewrite a fixture."""

import json
import shutil

import numpy as np
import pytest

import segmenter as sg
from segmenter import storage
from tests.helpers import ROOT

V1 = ROOT / "tests/fixtures/v1"
EXPECTED = json.loads((V1 / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["dp", "bigram"])
def test_version_1_segmenters(name):
    assert sg.load(V1 / f"{name}.npz").segment(EXPECTED["lines"]) == EXPECTED[name]


def test_version_1_tagger():
    assert sg.load(V1 / "hmm.npz").viterbi(EXPECTED["words"]) == EXPECTED["hmm"]


@pytest.mark.parametrize("name", ["dp", "bigram", "hmm"])
def test_version_1_runs_resume(name, cli):
    shutil.copytree(V1, cli.folder, dirs_exist_ok=True)
    folder = cli.folder / f"{name}-run"
    with storage.reading(folder / "checkpoint.npz", "checkpoint") as (header, _):
        past = [record["log_joint"] for record in header["history"]]
    cli(f"resume={folder.name}")
    history = np.genfromtxt(folder / "history.csv", delimiter=",", names=True)["log_joint"]
    assert (len(history), history[:3].tolist()) == (5, past)


def test_files_that_are_not_models(tmp_path):
    whole = (V1 / "dp.npz").read_bytes()
    (tmp_path / "truncated").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text").write_text("hello")
    np.savez(tmp_path / "foreign.npz", weights=np.ones(3))
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], object))
    with storage.reading(V1 / "bigram.npz", "model") as (header, arrays):
        storage.write(
            tmp_path / "altered", "model", header, arrays | {"pairs": arrays["pairs"] + 9999}
        )
    for path in [*tmp_path.iterdir(), V1 / "dp-run/checkpoint.npz"]:
        with pytest.raises(sg.InputError, match="not a segmenter model"):
            sg.load(path)
    storage.write(tmp_path / "newer", "model", {"version": 99}, {})
    with pytest.raises(sg.InputError, match="upgrade segmenter"):
        sg.load(tmp_path / "newer")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), storage.replacing(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("file", "old")]

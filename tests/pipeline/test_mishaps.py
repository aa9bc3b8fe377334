"""Leaks, full disks, damaged caches, mistyped keys, and stops at awkward moments."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from segmenter.pipeline.run import writing
from tests.helpers import ROOT, SAMPLES, STORIES, UNSPACED, read_table, wait_for
from tests.pipeline.test_survival import group_is_gone

QUIET = "report=false", "tracking.uri=null"
TEXTS = {
    "glosser": ("word_accuracy", *(SAMPLES / f"glossed-{k}.txt" for k in ("train", "test"))),
    "hmm": ("accuracy", *(SAMPLES / f"tagged-{k}.txt" for k in ("train", "test"))),
    "dp": ("test_token_fscore", "\n".join(STORIES[:60]), "\n".join(STORIES[60:90])),
}


@pytest.mark.parametrize("model", TEXTS)
def test_test_sentences_are_never_training_sentences(cli, model):
    score, *sources = TEXTS[model]
    train, test = (each if isinstance(each, str) else each.read_text() for each in sources)
    if model == "glosser":
        train = "\n\n".join(train.split("\n\n")[:20])
    (cli.folder / "t").mkdir()
    (cli.folder / "t/train.txt").write_text(train)
    (cli.folder / "t/test.txt").write_text(test)
    (cli.folder / "all.txt").write_text(f"{train}\n\n{test}")
    keys = [f"model={model}", "data=file", "data.test=t/test.txt", *QUIET]
    keys += ["data.spaces=gold"] * (model == "dp")
    apart = cli(*keys, "data.path=t/train.txt").metrics[score]
    for together in "t", "'t/*.txt'":
        assert cli(*keys, f"data.path={together}").metrics[score] == apart
    for leaking in "all.txt", "t/test.txt":
        if model == "hmm":
            tagged = cli(*keys, f"data.path={leaking}")
            assert score not in tagged.metrics and "not scored" in tagged.out
        else:
            assert "holds the sentences of" in cli.refuses(*keys, f"data.path={leaking}")
    if model != "hmm":
        taught = "data.path=t", "supervision.sentences=t/test.txt"
        assert "supervision.sentences holds" in cli.refuses(*keys, *taught)


def test_a_rerun_on_a_full_disk_leaves_the_old_run_as_it_was(cli, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def contents():
        paths = [path for path in folder.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in paths if ".next" not in path.parts}

    (cli.folder / "text.txt").write_text("\n".join(UNSPACED[:300]))
    keys = "experiment=universal", "data=file", "data.path=text.txt", "hydra.run.dir=r", *QUIET
    folder = cli(*keys).folder
    before = contents()
    with monkeypatch.context() as patch:
        patch.setattr(writing, "write_text", full)
        for seed in 1, 2:
            assert "Make room" in cli.refuses(*keys, f"seed={seed}")
    assert contents() == before
    assert "0 lines changed" in cli("revise=r").out
    cli("resume=r")
    assert "seed=2" in (folder / ".hydra/overrides.yaml").read_text()
    assert not (folder / ".next").exists()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("model.resample_tables=true", "it belongs to model=adaptor"),
        (
            "model=tp model.resample=true",
            "model=adaptor and model=bigram and model=dp",
        ),
        ("anneal.steps=3", "it belongs to anneal=steps"),
        ("-m anneal.stepps=3,4", "did you mean anneal.steps? It belongs to anneal=steps"),
    ],
)
def test_a_key_of_another_option_is_traced_to_it(cli, arguments, advice):
    assert advice in cli.refuses(*arguments.split(), *QUIET)


def test_ones_own_schedule_works_from_the_working_folder(cli):
    (cli.folder / "myconf/anneal").mkdir(parents=True)
    (cli.folder / "myconf/anneal/half.yaml").write_text("_target_: mine.Half\n")
    keys = "--config-dir", "myconf", "anneal=half", "iterations=1", *QUIET
    missing = cli.start(*keys)
    assert missing.communicate()[0].startswith("error: anneal._target_=mine.Half cannot be loaded")
    (cli.folder / "mine.py").write_text(
        "import segmenter\n"
        "class Half(segmenter.Schedule):\n"
        "    def __call__(self, iteration, total):\n"
        "        return 0.5\n"
    )
    sweep = cli.start("-m", *keys, "seed=0,1", "hydra.sweep.dir=d")
    output = sweep.communicate()[0]
    assert sweep.returncode == 0, output
    assert read_table(cli.folder / "d/1/history.csv")[1]["tau"] == "0.5"


ONE_KERNEL = """
import errno, sys
from numba.core.caching import IndexDataCacheFile
from segmenter.corpus.span_index import span_keys
import numpy as np

def full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")

if "full" in sys.argv:
    IndexDataCacheFile._save_data = full
print(span_keys(np.arange(3, dtype=np.int32), np.array([0]), np.array([3])))
"""


def test_a_kernel_outlives_a_damaged_or_full_cache(tmp_path):
    def run(*arguments):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", ONE_KERNEL, *arguments]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True)

    on_full_disk = run("full")
    assert f"the kernel cache {tmp_path}" in on_full_disk.stderr.decode()
    assert run().stdout == on_full_disk.stdout
    for suffix in "nbc", "nbi":
        (path,) = tmp_path.rglob(f"*.{suffix}")
        path.write_bytes(path.read_bytes()[:40])
        again = run()
        assert (again.stdout, again.stderr) == (on_full_disk.stdout, b"")
        assert path.stat().st_size > 40


def has_loaded(process, library):
    """Whether it, or a process that it started, has."""
    children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True)
    for pid in [process.pid, *children.stdout.split()]:
        try:
            with open(f"/proc/{pid}/maps") as maps:
                if library in maps.read():
                    return True
        except OSError:
            continue
    return False


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it watches the imports through /proc")
@pytest.mark.parametrize("shape", [[], ["-m", "seed=0,1,2"]], ids=["run", "sweep"])
@pytest.mark.parametrize(
    ("library", "later"), [("numpy", 0), ("yaml", 0), ("yaml", 0.4), ("yaml", 0.7), ("llvm", 0)]
)
def test_ctrl_c_during_the_imports_is_quiet(cli, shape, library, later):
    process = cli.start(*shape, "iterations=10000000", *QUIET)
    wait_for(lambda: has_loaded(process, library))
    time.sleep(later)
    os.killpg(process.pid, signal.SIGINT)
    output = process.communicate(timeout=60)[0]
    assert process.returncode == 130 and "Traceback" not in output, output
    assert "Interrupt" not in output and "error" not in output, output
    wait_for(lambda: group_is_gone(process), 20)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["experiment=universal tracking.uri=null", "--compile"])
def test_a_kill_while_compiling_leaves_no_helper_and_no_folder(cli, command):
    if command != "--compile" and len(os.sched_getaffinity(0)) < 2:
        pytest.skip("with one core there is no helper")
    scratch = cli.folder / "scratch"
    scratch.mkdir()
    places = {"NUMBA_CACHE_DIR": str(cli.folder / "cache"), "TMPDIR": str(scratch)}
    process = cli.start(*command.split(), **places)
    wait_for(lambda: any(scratch.glob("*/run")))
    helpers = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).split()
    process.kill()
    process.communicate()

    def have_ended():
        listing = ["ps", "-o", "stat=", "-p", ",".join(helpers)]
        states = subprocess.run(listing, capture_output=True, text=True).stdout.split()
        return all("Z" in state for state in states)

    wait_for(have_ended, 30)
    assert not any(scratch.iterdir())
    shutil.rmtree(cli.folder / "cache")

"""The filter."""

import json
import subprocess
import sys

import pytest

import segmenter as sg
from tests.helpers import ROOT, UNSPACED


@pytest.fixture
def model(cli):
    fitted = sg.Segmenter(iterations=5).fit(UNSPACED)
    fitted.save("model.npz")
    return fitted


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, ROOT / "run.py", "--cut", "model.npz", *arguments]
    return subprocess.Popen(command, **pipes, encoding="utf-8")


def test_each_line_is_answered_at_once_and_a_closed_pipe_ends_it(model, cli):
    with start() as process:
        for line in UNSPACED[:3]:
            print(line, file=process.stdin, flush=True)
            assert process.stdout.readline() == model.segment([line])[0] + "\n"
        process.stdout.close()
        print(UNSPACED[0], file=process.stdin, flush=True)
        assert (process.wait(60), process.stderr.read()) == (0, "")
    assert [path.name for path in cli.folder.iterdir()] == ["model.npz"]


def test_large_files_keep_their_order(model, cli):
    lines = [f"{number} {line}" for number, line in enumerate(UNSPACED * 80)]
    (cli.folder / "big.txt").write_text("\ufeff" + "\n".join(lines), "utf-8", newline="\r\n")
    output, _ = start("big.txt", "-", "--jobs", "3").communicate("thedog\n\n")
    assert output.splitlines() == model.segment([*lines, "thedog", ""])


def test_json_has_offsets(model, cli):
    (cli.folder / "a.txt").write_text(' cafe\u0301"thedog\n', "utf-8")
    found = json.loads(cli("--cut", "model.npz", "--json", "a.txt").out)
    assert [t["text"] for t in found["tokens"]] == model.segment([found["text"]])[0].split()
    assert all(found["text"][t["start"] : t["end"]] == t["text"] for t in found["tokens"])


def test_a_tagger(cli):
    sg.Tagger().fit([[("a", "X"), ("b", "Y")]]).save("model.npz")
    (cli.folder / "a.txt").write_text("a  b\n")
    assert cli("--cut", ".", "a.txt").out == "a\tX\nb\tY\n\n"
    last = json.loads(cli("--cut", "model.npz", "a.txt", "--json").out)["tokens"][-1]
    assert last == {"text": "b", "start": 3, "end": 4, "tag": "Y"}


def test_bad_input_is_named_after_the_good_lines(model, cli):
    (cli.folder / "a.txt").write_bytes(b"a\n\xe9\n")
    run = cli.attempt("--cut", "model.npz", "a.txt")
    assert (run.code, run.out) == (1, "a\n") and "line 2" in run.err and "--encoding" in run.err
    assert "cannot read none.txt" in cli.refuses("--cut", "model.npz", "none.txt")
    assert "not a segmenter model" in cli.refuses("--cut", "a.txt")

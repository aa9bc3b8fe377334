"""The server, without a browser."""

import http.client
import json
import shutil
import sys
from urllib.parse import urlsplit

import pytest
from werkzeug.serving import BaseWSGIServer

import segmenter as sg
from segmenter.editor.background import BackgroundLearner
from segmenter.editor.glosses import GlossEditor
from segmenter.editor.server import application
from segmenter.pipeline.commands.run_workspace import RunWorkspace
from tests.editor.conftest import QUIETLY
from tests.helpers import ROOT, UNSPACED


def ask(address, route, body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc)
    headers["Content-Type"] = "application/json"
    connection.request(
        "POST" if body else "GET", parts.path + route, body and json.dumps(body), headers
    )
    with connection.getresponse() as response:
        return response.status, json.load(response)


def test_strangers_and_bad_requests_are_refused_and_units_are_kept(cli, serve):
    (cli.folder / "units.txt").write_text("\n".join("h ".join(line) for line in UNSPACED[:300]))
    data = "data=file", "data.path=units.txt", "data.format=prepared", "report=false"
    cli("experiment=universal", *data, "hydra.run.dir=run", "tracking.uri=null")
    _, address = serve()
    assert "another page" in cli.refuses("--correct", "run")
    assert "not a run's folder" in cli.refuses("--correct", "nowhere")
    sentence = ask(address, "sentence", {"row": 3})[1]["sentence"]
    body = {key: sentence[key] for key in ("id", "version", "revision")}
    body["marks"] = [1] + [0] * (len(sentence["units"]) - 1)

    assert ask(address, "status", Host="localhost")[0] == 403
    assert ask(address, "accept", body, Origin="http://127.0.0.1:1")[0] == 403
    assert ask(address[:-2] + "/", "accept", body)[0] == 404
    for wrong in {"id": "999"}, {"id": 1}, {"marks": [1]}, {"marks": [[]] * len(body["marks"])}:
        assert ask(address, "accept", body | wrong)[0] == 400
    assert not sg.Project("run").history

    assert ask(address, "accept", body)[1]["status"]["saved"] == 1
    revised = cli("revise=run")
    first, *rest = sentence["units"]
    assert revised.text("segmented.txt").splitlines()[3] == f"{first} {''.join(rest)}"


@pytest.mark.parametrize(("name", "saved", "phrases"), [("cues", 2, 1), ("universal", 6, 2)])
def test_released_runs_show_all_their_work(cli, serve, name, saved, phrases):
    shutil.copytree(ROOT / "tests/fixtures/v2", cli.folder, dirs_exist_ok=True)
    for path in cli.folder.glob(f"{name}-run*"):
        path.rename(path.with_name(path.name.removeprefix(f"{name}-")))
    _, address = serve()
    entries = ask(address, "record", {"count": 99})[1]["entries"]
    texts = {k: [e["text"] for e in entries if e["kind"] == k] for k in ("sentence", "phrase")}
    assert (len(texts["sentence"]), len(texts["phrase"])) == (saved, phrases)
    assert set(sg.read_lines(cli.folder / "run/corrections.txt")) <= set(texts["sentence"])
    for entry in entries:
        if entry["kind"] == "sentence" and entry["text"] != "zorb-s nap":
            shown = ask(address, "sentence", {"row": entry["row"]})[1]["sentence"]
            marked = (
                unit + ["", " ", "-"][k]
                for unit, k in zip(shown["units"], shown["marks"], strict=True)
            )
            assert "".join(marked).strip() == entry["text"]


def test_the_address_is_printed_before_learning_can_warn(cli, monkeypatch):
    cli("model=glosser", *QUIETLY)
    monkeypatch.setattr(BackgroundLearner, "start", lambda self: print("learning"))
    monkeypatch.setattr(BaseWSGIServer, "serve_forever", BaseWSGIServer.server_close)
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    lines = cli("--correct", "run").out.splitlines()
    assert [line.split()[0] for line in lines] == ["Open", "Your", "learning"]


def test_port_80_and_bad_analyses(cli):
    cli("model=glosser", *QUIETLY)
    editor = GlossEditor(RunWorkspace(cli.folder / "run", cli.folder))
    editor.learner.start()
    client = application(editor, 80, "/secret").test_client()

    def post(route, **body):
        origin = "http://127.0.0.1"
        answer = client.post(
            f"/secret/{route}", json=body, base_url=origin, headers={"Origin": origin}
        )
        return answer.status_code, answer.json

    sentence = post("sentence", row=0)[1]["sentence"]
    lines = [word["lines"] for word in sentence["words"]]
    seen = {key: sentence[key] for key in ("id", "version", "revision")}
    assert post("accept", lines=lines, **seen)[1]["added"] == []
    for first, cause in (
        (["a b", "x"], "not a space"),
        (["a\0", "x"], "control character"),
        (["a-b", "x"], "do not pair up"),
        (["a", "erg"], "erg is a new label (you have ERG)"),
        (["a", "x-PL"], "x-PL is one new gloss, as a is not cut"),
        (["a", 1], "do not fit"),
    ):
        assert cause in post("accept", lines=[first, *lines[1:]], **seen)[1]["error"]
    for text in "", "a-b", "*a":
        assert post("preview", key=["et", "PL"], text=text, chosen=[], count=1)[0] == 400
    assert not editor.project.history


def test_phrases_split_and_join_as_the_preview_says():
    lines = [*UNSPACED[:400], "theriver river"]
    model = sg.Segmenter.universal().fit(lines, supervised=["the river river"])
    phrases = ["ri ver", "inthe"]
    promised = model.preview(phrases)
    assert promised.words["river"] == -promised.words["ri"] < 0 < promised.words["inthe"]
    assert model.correct(phrases=phrases) == promised
    assert model.result.lines[-1] == "the river river"
    with pytest.raises(sg.InputError, match="needs experiment=universal"):
        sg.Segmenter().fit(lines, phrases=phrases)

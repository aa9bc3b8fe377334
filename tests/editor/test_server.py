"""The server, without a browser."""

import http.client
import json
import shutil
import sys
from urllib.parse import urlsplit

import pytest
from werkzeug.serving import BaseWSGIServer

import segmenter as sg
from segmenter.editor.editor import Editor
from segmenter.editor.letters import runs, units_of
from segmenter.editor.opening import Opening
from segmenter.editor.server import application
from segmenter.pipeline.commands.workspaces import RunWorkspace, TextsWorkspace
from tests.editor.conftest import QUIETLY
from tests.helpers import ROOT, UNSPACED
from tests.project import texts


def ask(address, route, body, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc)
    headers["Content-Type"] = "application/json"
    connection.request("POST", parts.path + route, json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status, json.load(response)


def client_of(workspace):
    """A function that posts to a server on port 80, once its models have learnt."""
    opening = Opening(lambda fields: workspace)
    opening.editor.start()
    for learner in opening.editor.learners:
        learner.wait(600)
    client, origin = application(opening, 80, "/secret").test_client(), "http://127.0.0.1"

    def post(route, **body):
        headers = {"Origin": origin}
        return client.post(f"/secret/{route}", json=body, base_url=origin, headers=headers).json

    return post


def word(text, forms="", glosses=""):
    lines = {"forms": forms, "glosses": glosses, "categories": ""}
    return {"text": text, "lines": lines, "typed": ["forms", "glosses"]}


def test_strangers_and_bad_requests_are_refused_and_units_are_kept(cli, serve):
    (cli.folder / "units.txt").write_text("\n".join("h ".join(line) for line in UNSPACED[:300]))
    data = "data=file", "data.path=units.txt", "data.format=prepared", "report=false"
    cli("experiment=universal", *data, "hydra.run.dir=run", "tracking.uri=null")
    _, address = serve("run")
    assert "another page" in cli.refuses("--correct", "run")
    assert "nowhere" in cli.refuses("--correct", "nowhere")
    assert "its own keys" in cli.refuses("--correct", "run", "data.field=text")
    source = sg.Project("run").sentences[3]
    sentence = ask(address, "sentence", {"id": source.id})[1]["sentence"]
    first, *rest = units = [unit for each in sentence["words"] for unit in each["units"]]
    body = sentence | {"words": [word(first), word("".join(rest))], "byDoubt": False}

    assert tuple(units) == source.units
    assert ask(address, "status", {}, Host="localhost")[0] == 403
    assert ask(address, "accept", body, Origin="http://127.0.0.1:1")[0] == 403
    assert ask(address[:-2] + "/", "accept", body)[0] == 404
    for wrong in {"id": "999"}, {"id": 1}, {"words": [word(first)]}, {"words": [[]]}, {"only": 2}:
        assert ask(address, "accept", body | wrong)[0] == 400
    assert not sg.Project("run").history

    assert ask(address, "accept", body)[1]["status"]["files"][0]["done"] == 1
    assert cli("revise=run").text("segmented.txt").splitlines()[3] == f"{first} {''.join(rest)}"


@pytest.mark.parametrize(("name", "sentences", "phrases"), [("cues", 2, 1), ("universal", 6, 2)])
def test_released_runs_show_all_their_work(cli, tmp_path_factory, name, sentences, phrases):
    shutil.copytree(ROOT / "tests/fixtures/v2", cli.folder, dirs_exist_ok=True)
    post = client_of(RunWorkspace(cli.folder / f"{name}-run", tmp_path_factory.mktemp("scratch")))
    changes = post("history", count=99)["changes"]
    kinds = [each["summary"].split()[0] for each in changes]
    assert (kinds.count("sentence") >= sentences, kinds.count("phrase")) == (True, phrases)
    newest = {each["sentence"]: each["summary"] for each in reversed(changes) if each["sentence"]}
    assert len(newest) >= sentences - 1
    for id, summary in newest.items():
        shown = post("sentence", id=id)["sentence"]
        words = (each["lines"]["forms"] or each["text"] for each in shown["words"])
        assert (f"sentence {' '.join(words)}", shown["heading"]) == (summary, "checked")


def test_the_address_is_printed_before_learning_can_warn(cli, monkeypatch):
    cli("model=glosser", *QUIETLY)
    monkeypatch.setattr(Editor, "start", lambda self: print("learning"))
    monkeypatch.setattr(BaseWSGIServer, "serve_forever", BaseWSGIServer.server_close)
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    lines = cli("--correct", "run", "--no-browser").out.splitlines()
    assert [line.split()[0] for line in lines] == ["Open", "Your", "learning"]


def test_parts_of_speech_that_no_longer_pair_up_are_not_in_the_way(cli):
    path = cli.folder / "a.toolbox"
    path.write_text("\\ref 1\n\\tx kanuli\n\\mb kan-u-li\n\\ge dog-PL-LOC\n\\ps n-num-case\n")
    workspace = TextsWorkspace(path, cli.folder, None, {})
    post, words = client_of(workspace), [word("kanuli", "kanu-li", "dogs-LOC")]
    sentence = post("sentence", id=workspace.project.sentences[0].id)["sentence"]
    (shown,) = post("typing", **sentence | {"words": words})["sentence"]["words"]
    assert not post("hints", words=[shown], field="", form="", gloss="")["remark"]
    assert not shown["lines"]["categories"]
    assert "is stored" in post("accept", **sentence | {"words": [shown], "byDoubt": True})["said"]
    (stored,) = workspace.project.sentences[0].tokens
    assert [each.category for each in stored.morphemes] == [None, "case"]


def test_bad_analyses_are_refused_and_a_repeated_request_does_no_harm(cli):
    texts.write(cli.folder / "texts/a.toolbox", texts.story())
    workspace = TextsWorkspace(cli.folder / "texts", cli.folder, None, {})
    post, project = client_of(workspace), workspace.project
    sentence = post("sentence", id=project.sentences[0].id)["sentence"] | {"byDoubt": True}
    assert "was stored so already" in post("accept", **sentence)["said"]
    for lines, cause in (
        (["a b", "x"], "not a space"),
        (["a\0", "x"], "control character"),
        (["a-b", "x"], "do not pair up"),
        (["a", "pst"], "pst is a new label (you have PST)"),
        (["a", "PRZ"], "PRZ is a new label (you have PRS)"),
        (["a", "x-PL"], "x-PL is one new gloss, as a is not cut"),
        (["a", 1], "lacks glosses"),
    ):
        words = [word("kanu", *lines), sentence["words"][1]]
        assert cause in post("accept", **sentence | {"words": words})["error"]
    request = {"key": ["gloss", "PL", ""], "count": 1}
    assert all("error" in post("preview", text=text, **request) for text in ("", "a-b", "*a"))
    assert not project.history

    request |= {"text": "DU", "seal": post("preview", text="DU", **request)["seal"], "ticket": "1"}
    assert post("apply", **request)["change"] == post("apply", **request)["change"] == 1
    assert all("Taken back" in post("turn", number=1, isUndo=True)["said"] for _ in range(2))
    assert len(project.history) == 2


def test_units_spell_their_word_and_runs_follow_the_script():
    assert units_of("tsha\u00adts", ["ts", "tsh"]) == ["tsh", "a\u00ad", "ts"]
    assert units_of("စာ") == ["စာ"]
    assert runs(list("אב1.5ג,Ab!"), "rtl") == [
        ("rtl", 2),
        ("ltr", 3),
        ("rtl", 2),
        ("ltr", 2),
        ("rtl", 1),
    ]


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

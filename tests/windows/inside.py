"""Runs on Windows Python, in a scratch folder: python inside.py NAME. It needs no pytest."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
import winreg
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))
RUN = sys.executable, str(ROOT / "run.py")
QUIETLY = "tracking.uri=null", "report=false", "iterations=2"
TOOLBOX = "\\ref 1\n\\tx kanu\n\\mb kan-u\n\\ge dog-PL\n\n\\ref 2\n\\tx ŋemu\n\\ft Cats.\n"


def run(*arguments):
    done = subprocess.run([*RUN, *arguments], capture_output=True, stdin=subprocess.DEVNULL)
    return done.returncode, (done.stdout + done.stderr).decode("utf-8")


def succeeds(*arguments):
    code, said = run(*arguments)
    assert code == 0, said
    return said


def written(name, text):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


@contextmanager
def started(*arguments):
    options = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
    process = subprocess.Popen([*RUN, *arguments], **options)
    try:
        yield process
    finally:
        process.kill()


def sweep_and_its_ui():
    os.mkdir("my runs")
    os.chdir("my runs")
    assert "BPA" in succeeds("-m", "model.gamma=0.1,0.5", "anneal=linear")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with started("--ui", "--port", str(port)) as ui:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(180):
            time.sleep(1)
            assert ui.poll() is None, ui.stdout.read()
            with suppress(OSError):
                assert opener.open(f"http://127.0.0.1:{port}/health").read() == b"OK"
                return
    raise AssertionError("MLflow never answered")


def project():
    import segmenter as sg
    from segmenter.documents.interlinear import line_of

    path = written("José's texts/a.txt", TOOLBOX)
    project = sg.Project(path.parent)
    project.rename("PL", "PLUR")
    with path.open("rb"):
        try:
            project.save()
        except sg.InputError as error:
            assert "close a.txt" in str(error), error
    assert path.read_text("utf-8") == TOOLBOX
    sg.Project(path.parent).save()
    assert line_of(sg.read_sentences(path)[0], "gloss") == "dog-PLUR"
    for _ in range(2):
        assert "Entries: 2" in succeeds("--publish", str(path.parent), "book")


def page_with_a_registry_that_mistakes_scripts():
    winreg.SetValueEx(
        winreg.CreateKey(winreg.HKEY_CLASSES_ROOT, ".js"),
        "Content Type",
        0,
        winreg.REG_SZ,
        "text/plain",
    )
    written("texts/a.txt", TOOLBOX)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with started("--correct", "texts", "--no-browser") as server:
        address = server.stdout.readline().decode().split()[1]
        assert opener.open(address + "main.js").headers.get_content_type() == "text/javascript"
        asked = urllib.request.Request(
            address + "status", b"{}", {"Content-Type": "application/json"}
        )
        assert json.load(opener.open(asked))["status"]["name"] == "texts"


def media_on_another_drive():
    from tests.documents.eaf import eaf

    folder = Path(r"C:\recordings")
    written(folder / "talk.wav", "")
    written(folder / "a.eaf", eaf([("Ana", "kanulomi", "", [])]))
    succeeds("data=file", f"data.path={folder / 'a.eaf'}", "hydra.run.dir=run", *QUIETLY)
    assert "file:///C:/recordings/talk.wav" in Path("run/segmented.eaf").read_text("utf-8")
    shutil.rmtree(folder)


def rerun_while_an_output_is_open():
    def outputs():
        return {path.name: path.read_bytes() for path in Path("run").glob("[a-z]*.*")}

    succeeds("hydra.run.dir=run", *QUIETLY)
    before = outputs()
    with open("run/lexicon.csv", "rb"):
        code, said = run("hydra.run.dir=run", "seed=1", *QUIETLY)
    assert code == 1 and "close lexicon.csv" in said and outputs() == before, said


def replacing_a_file_that_is_read():
    from segmenter import storage

    path, is_done = written("run.json", "0"), threading.Event()

    def read():
        while not is_done.wait(0.001):
            storage.patiently(path.read_text)

    (reader := threading.Thread(target=read, daemon=True)).start()
    for number in range(300):
        with storage.replacing(path) as partial:
            partial.write_text(str(number))
    assert reader.is_alive() and path.read_text() == "299"
    is_done.set()


def output_that_is_closed_or_redirected():
    written("text.txt", "ŋaŋuŋa\nŋuŋaŋa\n")
    assert "ŋ" in succeeds("data=file", "data.path=text.txt", *QUIETLY)
    with started("hydra.run.dir=run", *QUIETLY) as process:
        process.stdout.close()
        assert process.wait() == 0
    assert json.loads(Path("run/run.json").read_text("utf-8"))["status"].lower() == "finished"


def paths_as_they_are_typed():
    from hydra.core.override_parser.overrides_parser import OverridesParser

    from segmenter.pipeline.paths import with_path_quoted

    path = written("José/O'Brien/a.txt", "thedog\nthecat\n").absolute()
    succeeds("data=file", f"data.path={path.parent}\\", *QUIETLY)
    for typed in r"\\server\share\a.txt", r"C:\a b\(c)\ d.txt":
        (parsed,) = OverridesParser.create().parse_overrides(
            [with_path_quoted(f"data.path={typed}")]
        )
        assert parsed.value() == typed


globals()[sys.argv[1]]()

"""The page on 20,000 sentences while it learns, in turns with release 1.2 on 10,000.

It needs Chromium.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import segmenter as sg
from benchmarks.release import ROOT, workshop
from benchmarks.world import data_folder
from segmenter.api.glossing import hidden
from segmenter.documents.interlinear import record

_OFFLINE = "background-networking", "component-update", "sync", "quic"
_GLOSSED, _PRESSES = 150, 30
# The milliseconds from a key to the frame after its effect.
_PRESS = """async key => {
    const where = () => document.getElementById("where").textContent;
    const [started, before] = [performance.now(), where()];
    const isWaiting = () => key === "Enter" && where() === before;
    const isAsked = () => document.querySelector("[role=alert] button");
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    do await new Promise(requestAnimationFrame);
    while (isWaiting() && !isAsked() && performance.now() < started + 9000);
    return isWaiting() ? null : performance.now() - started;
}"""


def _train(tree: Path, folder: Path, *keys: str) -> None:
    data = "data=file", "data.path=text.txt"
    quiet = "hydra.run.dir=run", "tracking.uri=null", "report=false"
    command = [sys.executable, str(tree / "run.py"), *keys, *data, *quiet]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _segmenting(tree: Path, folder: Path, size: int) -> None:
    lines = (folder.parent / "cbt.txt").read_text().splitlines()
    (folder / "text.txt").write_text("\n".join(islice(cycle(lines), size)))
    _train(tree, folder, "experiment=universal")


def _glossing(tree: Path, folder: Path, size: int) -> None:
    tsez = sg.read_sentences(data_folder() / "glossed/tsez-train.txt")
    glossed, others = tsez[:_GLOSSED], islice(cycle(tsez[_GLOSSED:]), size - _GLOSSED)
    path = folder / "text.txt"
    path.write_text("".join(map(record, glossed)), "utf-8")
    _train(tree, folder, "model=glosser")
    # The page reads the text anew, and glosses a sentence only when it is shown.
    unglossed = (replace(hidden(each), id="") for each in others)
    path.write_text("".join(map(record, [*glossed, *unglossed])), "utf-8")


def _times(address: str) -> dict[str, list[float]]:
    from playwright.sync_api import sync_playwright

    times: dict[str, list[float]] = {" ": [], "Enter": []}
    with sync_playwright() as playwright:
        options = [f"--disable-{name}" for name in _OFFLINE]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        page = browser.new_page()
        page.goto(address)
        page.wait_for_selector("#sentence:focus", timeout=600_000)
        for key in [*times] * _PRESSES:
            page.wait_for_timeout(300)
            taken = page.evaluate(_PRESS, key)
            if taken is not None:  # otherwise the page has asked a question
                times[key].append(taken)
    return times


def _latencies(tree: Path, folder: Path) -> str:
    command = [sys.executable, str(tree / "run.py"), "--correct", "run"]
    options = {"cwd": folder, "env": os.environ | {"BROWSER": "true"}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
        try:
            times = _times(server.stdout.readline().split()[1])
        finally:
            server.kill()
    key, following = (
        f"{median(each):.0f} ms ({max(each):.0f} at worst)" for each in times.values()
    )
    return f"a key shows in {key}, and the next sentence in {following}"


def latency() -> Iterator[str]:
    with workshop() as parent:
        for task, prepare in ("segmenting", _segmenting), ("glossing", _glossing):
            for name, tree, size in ("now", ROOT, 20_000), ("release 1.2", parent / "old", 10_000):
                folder = parent / f"{task}-{size}"
                folder.mkdir()
                prepare(tree, folder, size)
                yield f"{task}, {name}, {size:,} sentences: {_latencies(tree, folder)}"

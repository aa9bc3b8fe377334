import csv
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from segmenter.mcmc.checkpoint import STOP_SIGNALS

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "segmenter/corpus/samples"
STORIES = (SAMPLES / "stories.txt").read_text().splitlines()
UNSPACED = [line.replace(" ", "") for line in STORIES]


def read_table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def unsealed(text):
    """With a bare ? for each mark."""
    return re.sub(r"\?\d{5}", "?", text)


def untimed(records):
    return [{k: v for k, v in record.items() if not k.endswith("_seconds")} for record in records]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Finished:
    code: int
    out: str
    err: str
    folder: Path

    def text(self, name):
        return (self.folder / name).read_text("utf-8")

    @property
    def metrics(self):
        return json.loads(self.text("metrics.json"))


class Cli:
    """Calling it runs in this process, which spares MLflow's import; `start` uses a new one."""

    def __init__(self, folder, monkeypatch, capsys):
        self.folder, self.monkeypatch, self.capsys, self.count = folder, monkeypatch, capsys, 0

    def attempt(self, *arguments):
        from segmenter.pipeline.cli import main
        from segmenter.pipeline.run.stopping import stop

        self.count += 1
        named = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
        folder = self.folder / named.get(
            "hydra.run.dir", named.get("hydra.sweep.dir", f"run{self.count}")
        )
        places = [] if "resume" in named else [f"hydra.run.dir={folder.name}"]
        places += [f"hydra.sweep.dir={folder.name}", "hydra.launcher.n_jobs=1"]
        places *= not arguments or not arguments[0].startswith("--")
        self.monkeypatch.setattr(sys, "argv", ["run.py", *arguments, *places])
        handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
        self.capsys.readouterr()
        try:
            main()
        except SystemExit as leaving:
            return Finished(leaving.code, *self.capsys.readouterr(), folder)
        finally:
            stop.__init__()
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def __call__(self, *arguments):
        finished = self.attempt(*arguments)
        assert finished.code == 0, finished.err
        return finished

    def refuses(self, *arguments):
        """The one line that bad input earns."""
        finished = self.attempt(*arguments)
        assert finished.code == 1
        assert finished.err.count("\n") == 1, finished.err
        return finished.err

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [sys.executable, str(ROOT / "run.py"), *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | environment,
            start_new_session=True,
        )


def mlflow_runs(uri, search=""):
    from mlflow import MlflowClient

    client = MlflowClient(uri)
    return client, client.search_runs(
        [e.experiment_id for e in client.search_experiments()], search
    )

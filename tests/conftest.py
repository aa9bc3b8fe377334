import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.helpers import Cli

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ.pop("MLFLOW_TRACKING_URI", None)
# Nothing listens here, so no test can download a corpus by accident.
os.environ["SEGMENTER_MIRROR"] = "http://127.0.0.1:9"

# A shell ignores Ctrl-C for what it runs in the background.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=700)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whatever modules are loaded, and has no setting against it.
# The examples would then depend on which tests ran before.
assert hasattr(providers, "_get_local_constants")
providers._get_local_constants = providers.Constants


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("SEGMENTER_DATA"):
        pytest.skip("SEGMENTER_DATA does not name a folder of real corpora")
    return Path(os.environ["SEGMENTER_DATA"]).absolute()


@pytest.fixture(scope="session")
def espeak():
    if not (shutil.which("espeak-ng") or os.environ.get("SEGMENTER_NEEDS_ESPEAK")):
        pytest.skip("espeak-ng is not installed")


@pytest.fixture(scope="session")
def shared_store(tmp_path_factory):
    return f"sqlite:///{tmp_path_factory.mktemp('store')}/mlflow.db"


@pytest.fixture
def cli(tmp_path, shared_store, monkeypatch, capsys):
    """The command line, in a folder of its own."""
    if os.environ.get("SEGMENTER_DATA"):
        monkeypatch.setenv("SEGMENTER_DATA", str(Path(os.environ["SEGMENTER_DATA"]).absolute()))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", shared_store)
    return Cli(tmp_path, monkeypatch, capsys)

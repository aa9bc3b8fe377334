"""The folder is the record, and an unreliable server still ends up with all of it."""

import random
import signal
import threading
import time

import pytest

from tests.helpers import read_table, untimed, wait_for
from tests.pipeline.servers import HANG, LOSE_ANSWER, PASS, assert_mirrored, mlflow_server, proxy

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with mlflow_server(tmp_path_factory.mktemp("server")) as uri:
        yield uri


def test_the_last_batch_is_tried_again(cli, server):
    refusals = [429, 429, LOSE_ANSWER]

    def fault(path, body):
        return refusals.pop(0) if refusals and b"decoded_" in body else PASS

    with proxy(server, fault) as uri:
        run = cli("iterations=5", f"tracking.uri={uri}")
    assert not refusals and not run.err
    assert_mirrored(server, run.folder)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "SIGTERM"])
def test_a_stop_while_the_upload_hangs_costs_only_the_upload(cli, server, number):
    uploading, folder = threading.Event(), cli.folder / "run"

    def fault(path, body):
        if path.endswith("model.npz") and not uploading.is_set():
            uploading.set()
            return HANG
        return PASS

    with proxy(server, fault) as uri:
        # The request never times out, so only the signal can end the process.
        process = cli.start(
            "hydra.run.dir=run", f"tracking.uri={uri}", MLFLOW_HTTP_REQUEST_TIMEOUT="9999"
        )
        wait_for(uploading.is_set)
        process.send_signal(number)
        output = process.communicate(timeout=120)[0]
        assert number == signal.SIGKILL or (process.returncode, "resume=run" in output) == (143, 1)
        written = (folder / "history.csv").stat().st_mtime_ns
        cli("resume=run")
        assert (folder / "history.csv").stat().st_mtime_ns == written
    assert_mirrored(server, folder)


def test_a_password_is_kept_nowhere(cli, server):
    uri = server.replace("//", "//ana:p@ss-word@")
    run = cli("iterations=1", f"tracking.uri='{uri}'")
    tracked = assert_mirrored(server, run.folder)
    kept = [run.text(name) for name in ("run.json", "report.html")]
    assert "ss-word" not in str([run.out, run.err, kept, tracked.to_dictionary()])


def test_twenty_kills_and_a_server_that_fails_a_third_of_its_requests(cli, server):
    settings = "iterations=4000", "decode=mbr", "anneal=linear", "checkpoint.seconds=0.3"
    whole, folder = cli(*settings, "tracking.uri=null"), cli.folder / "run"
    moments, luck, requests = random.Random(0), random.Random(1), []

    def fault(path, body):
        requests.append(path)
        return luck.choice([429, 503, LOSE_ANSWER]) if luck.random() < 1 / 3 else PASS

    with proxy(server, fault) as uri:
        arguments = [*settings, f"tracking.uri={uri}", "hydra.run.dir=run"]
        for kill in range(20):
            process, asked = cli.start(*arguments), len(requests) + moments.randint(1, 14)
            wait_for((folder / "run.json").exists)
            # Some kills fall in the start-up or the sampling, and the others amid the requests.
            if kill % 4:
                wait_for(lambda: len(requests) >= asked or process.poll() is not None)  # noqa: B023
            time.sleep(moments.uniform(0, 0.1 if kill % 4 else 3))
            process.kill()
            process.communicate()
            arguments = ["resume=run"]
        cli("resume=run")
    assert untimed(read_table(folder / "history.csv")) == untimed(
        read_table(whole.folder / "history.csv")
    )
    for name in "segmented.txt", "probabilities.txt", "lexicon.csv", "model.npz":
        assert (folder / name).read_bytes() == (whole.folder / name).read_bytes()
    assert_mirrored(server, folder)

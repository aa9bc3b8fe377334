"""An MLflow server on loopback, and a proxy that makes it unreliable."""

import http.client
import http.server
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

from segmenter.pipeline.tracking.store import SERVER_SETTINGS
from tests.helpers import free_port, mlflow_runs, read_table, wait_for

# What a fault does with a request, if it is not a status to answer with.
PASS, HANG, LOSE_ANSWER = "pass", "hang", "lose the answer"


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def mlflow_server(folder):
    port = free_port()
    command = "-m mlflow server --backend-store-uri sqlite:///server.db --workers 1"
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, *f"{command} --host 127.0.0.1 --port {port}".split()],
            cwd=folder,
            env=os.environ | SERVER_SETTINGS,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        wait_for(lambda: listening(port))
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@contextmanager
def proxy(uri, fault):
    """`fault(path, body)` decides each request's fate."""
    closing = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, answer = fault(self.path, body), b"{}"
            if status == HANG:
                closing.wait()
                return
            if status in (PASS, LOSE_ANSWER):
                upstream = http.client.HTTPConnection(uri.removeprefix("http://"))
                upstream.request(self.command, self.path, body, dict(self.headers))
                response = upstream.getresponse()
                status, answer = response.status if status == PASS else 502, response.read()
                upstream.close()
            with suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Length", len(answer))
                self.end_headers()
                self.wfile.write(answer)

        do_GET = do_POST = do_PUT = relay

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            closing.set()
            server.shutdown()


def assert_mirrored(uri, folder):
    """One finished run, with each point of the history once, and just the run's files."""
    record = json.loads((folder / "run.json").read_text())
    client, (run,) = mlflow_runs(uri, f"tags.key = '{record['key']}'")
    assert run.info.status == "FINISHED" and "decoded_log_joint" in run.data.metrics
    history = read_table(folder / "history.csv")
    decoded = json.loads((folder / "metrics.json").read_text())
    for key in history[0].keys() - {"iteration", "sweep_seconds"}:
        curve = client.get_metric_history(run.info.run_id, key)
        wanted = [(step, float(row[key])) for step, row in enumerate(history) if row[key]]
        if decoded.get(key, wanted[-1][1]) != wanted[-1][1]:
            wanted.append((len(history), decoded[key]))
        assert sorted((point.step, point.value) for point in curve) == wanted
    artifacts = {each.path: each.file_size for each in client.list_artifacts(run.info.run_id)}
    assert artifacts.pop("run.json") and artifacts.pop("model") is None
    assert artifacts == {name: (folder / name).stat().st_size for name in record["files"]}
    return run

import multiprocessing

from segmenter.pipeline.tracking import store
from tests.helpers import mlflow_runs


def open_a_run(uri, start):
    start.wait()
    client = store.connect(uri)
    client.create_run(store.experiment_id(client, uri, "race"))


def test_eight_processes_create_one_store_at_once(tmp_path):
    # They share one import of MLflow, which also makes them arrive together.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["numba", "mlflow.store.tracking.sqlalchemy_store"])
    uri, start = f"sqlite:///{tmp_path}/new/mlflow.db", context.Barrier(8, timeout=120)
    workers = [context.Process(target=open_a_run, args=(uri, start)) for _ in range(8)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 8
    assert len(mlflow_runs(uri)[1]) == 8

"""Running jobs on this machine, as `hydra/launcher=joblib` describes it.

That plugin sends each job a copy of Hydra's whole state, and its worker then searches for all
plugins again, so that it could compose. Our jobs come composed, which saves a tenth of a sweep of
short ones. Each still goes through Hydra's `run_job`, with its callbacks and settings.
"""

from collections.abc import Callable, Iterable
from typing import Any

from hydra import version
from hydra.core.utils import run_job, setup_globals
from hydra.types import HydraContext
from omegaconf import DictConfig

from segmenter.pipeline import processes
from segmenter.pipeline.run import hydra_files

TARGET = "hydra_plugins.hydra_joblib_launcher.joblib_launcher.JoblibLauncher"


def _run_in_worker(task: Callable[..., Any], context: HydraContext, config: DictConfig) -> None:
    setup_globals()
    version.setbase(config.hydra.runtime.version_base)
    hydra_files.register_resolver()
    job = run_job(task, config, "hydra.sweep.dir", "hydra.sweep.subdir", context)
    job.return_value  # noqa: B018 (raises what kept the job from recording its own failure)


def run_jobs(
    task: Callable[..., Any],
    context: HydraContext,
    configs: Iterable[DictConfig],
    launcher: DictConfig,
) -> None:
    """`launcher` has joblib's settings."""
    from hydra_plugins.hydra_joblib_launcher._core import process_joblib_cfg
    from joblib import Parallel, delayed

    settings: dict[str, Any] = {str(k): v for k, v in launcher.items() if k != "_target_"}
    process_joblib_cfg(settings)
    settings["backend"] = "loky"  # threads would share Hydra's state
    processes.let_children_keep_pages()
    Parallel(**settings)(delayed(_run_in_worker)(task, context, config) for config in configs)

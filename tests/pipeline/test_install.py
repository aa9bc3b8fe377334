import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT, read_table


@pytest.mark.slow
def test_the_wheel_runs_a_sweep_outside_the_checkout(cli):
    source, site = cli.folder / "source", cli.folder / "site"
    for name in ("segmenter", "conf"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, source)
    install = (
        f"-m pip install -q --no-deps --no-index --no-build-isolation --target {site} {source}"
    )
    subprocess.run([sys.executable, *install.split()], check=True)
    shutil.rmtree(source)
    sweep = "-m", "model.gamma=0.1,0.5", "anneal=linear", "iterations=2", "hydra.sweep.dir=sweep"
    subprocess.run(
        [site / "bin/segmenter", *sweep], env=os.environ | {"PYTHONPATH": str(site)}, check=True
    )
    assert len(read_table(cli.folder / "sweep/summary.csv")) == 2

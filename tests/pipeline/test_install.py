import os
import shutil
import subprocess
import sys
import urllib.request

import pytest

from tests.helpers import ROOT, SAMPLES, read_table

PIP = sys.executable, "-m", "pip", "--quiet"
OFFLINE = "--no-deps", "--no-index", "--no-build-isolation"


def as_wheel(source):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", source, source], check=True)
    return next(source.glob("*.whl"))


def as_git_url(source):
    identity = "-c", "user.name=Ana", "-c", "user.email=ana@example.org"
    for command in ["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "All"]:
        subprocess.run(["git", *command], cwd=source, check=True)
    return f"git+{source.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("packed", [as_wheel, as_git_url])
def test_it_runs_outside_the_checkout(cli, packed):
    source, site = cli.folder / "source", cli.folder / "site"
    for name in ("segmenter", "conf"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, packed(source)], check=True)
    shutil.rmtree(source)
    program, environment = site / "bin/segmenter", os.environ | {"PYTHONPATH": str(site)}

    sweep = "-m", "model.gamma=0.1,0.5", "anneal=linear", "iterations=2", "hydra.sweep.dir=sweep"
    subprocess.run([program, *sweep], env=environment, check=True)
    assert len(read_table(cli.folder / "sweep/summary.csv")) == 2

    texts = shutil.copy(SAMPLES / "glossed-test.txt", cli.folder)
    subprocess.run([program, "--publish", texts, "book"], env=environment, check=True)
    command = [program, "--correct", texts, "--no-browser"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"export function" in opener.open(address + "views/work.js").read()
        finally:
            server.kill()

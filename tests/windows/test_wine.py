"""The product on Windows Python, under Wine. `.ci/wine FOLDER` sets that up."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

INSIDE = Path(__file__).with_name("inside.py")
HELPERS = ("run", "succeeds", "written", "started")
CHECKS = [
    name
    for name in re.findall(r"^def (\w+)", INSIDE.read_text("utf-8"), re.M)
    if name not in HELPERS
]


@pytest.mark.slow
@pytest.mark.timeout(1500)
@pytest.mark.parametrize("check", CHECKS)
def test_on_windows(check, tmp_path):
    if not os.environ.get("SEGMENTER_WINE"):
        pytest.skip("SEGMENTER_WINE does not name a folder that .ci/wine has filled")
    home = Path(os.environ["SEGMENTER_WINE"])
    # Wine's Python takes only pipes for its streams.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = [home / "python", INSIDE, check]
    with FileLock(home / "tests.lock"), subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        try:
            code = process.wait()
        finally:  # ends whatever the check has left running
            subprocess.call([home / "wine", "wineboot", "--kill"])
        assert code == 0, process.stdout.read().decode("utf-8", "replace")[-3000:]

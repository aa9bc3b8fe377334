import csv
import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.helpers import UNSPACED

MARKUP = "<img/src=x/onerror=document.title='hit'><b>"
_OFFLINE = "background-networking component-update sync quic"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    with sync_playwright() as playwright:
        try:
            flags = [f"--disable-{name}" for name in _OFFLINE.split()]
            launched = playwright.chromium.launch(executable_path=path, args=flags)
        except Error:
            if os.environ.get("SEGMENTER_NEEDS_BROWSER"):
                raise
            pytest.skip("no Chromium: install it, or run `playwright install chromium`")
        expect.set_options(timeout=120_000)
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    """Opens an address. A script error or a request to another address fails the test."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(120_000)

    def opened(address):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.goto(address)
        expect(page.get_by_role("application")).to_be_focused()
        return page

    yield opened
    context.close()
    assert not faults


@pytest.fixture
def serve(cli):
    """Starts the command on `run`, and gives its process and address."""
    processes = []

    def started():
        processes.append(process := cli.start("--correct", "run"))
        line = process.stdout.readline()
        assert line.startswith("Open http://127.0.0.1:"), line + process.stdout.read()
        return process, line.split()[1]

    yield started
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def run(cli):
    """A run on a table with translations, whose last line is markup."""
    with open(cli.folder / "texts.csv", "w", encoding="utf-8", newline="") as file:
        rows = [[line, f"meaning {k}"] for k, line in enumerate(UNSPACED[:400], 1)]
        csv.writer(file).writerows([["text", "gloss"], *rows, [MARKUP, MARKUP]])
    data = "data=file", "data.path=texts.csv", "data.field=text", "morphemes=true"
    marks = 'data.letters="<>/=\'."'
    return cli("experiment=universal", *data, marks, "report=false", "hydra.run.dir=run")

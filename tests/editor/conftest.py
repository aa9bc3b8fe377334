import csv

import pytest
from playwright.sync_api import expect

from tests.browsers import BROWSERS, PATIENCE, launcher
from tests.helpers import UNSPACED
from tests.project import texts

QUIETLY = "report=false", "tracking.uri=null", "hydra.run.dir=run"
MARKUP = "<img/src=x/onerror=document.title='hit'><b>"
in_both_browsers = pytest.mark.parametrize("engine", list(BROWSERS))


@pytest.fixture
def engine():
    return "chromium"


@pytest.fixture(scope="module")
def launch():
    with launcher() as launched:
        yield launched


@pytest.fixture
def tab(launch, engine):
    """Opens an address. A script error or a request to another address fails the test."""
    context, faults = launch(engine).new_context(), []
    context.set_default_timeout(PATIENCE)

    def opened(address, has_sentence=True):
        page, allowed = context.new_page(), (address.partition("#")[0], "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(allowed) or faults.append(r.url))
        page.goto(address)
        if has_sentence:
            expect(page.get_by_role("application")).to_be_focused()
        return page

    yield opened
    context.close()
    assert not faults


@pytest.fixture
def serve(cli):
    """Starts the command on texts or a run, and gives its process and address."""
    processes = []

    def started(name="texts", *more, **environment):
        environment = {"BROWSER": "true"} | environment
        processes.append(process := cli.start("--correct", name, *more, **environment))
        line = process.stdout.readline()
        while line.startswith("warning"):
            line = process.stdout.readline()
        if not line.startswith("Open http://127.0.0.1:"):
            process.kill()  # the output of a live server never ends
            pytest.fail(line + process.stdout.read())
        return process, line.split()[1]

    yield started
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def story(cli):
    """Three glossed sentences, and two that are not: `pesa loma` and `kanu sepa miru`."""
    return texts.write(cli.folder / "texts/a.toolbox", texts.story())


@pytest.fixture
def page(story, serve, tab):
    return tab(serve()[1])


@pytest.fixture
def open_text(cli, serve, tab):
    """Runs `experiment=universal` on some lines, and opens the page."""

    def opened(lines, *keys):
        (cli.folder / "text.txt").write_text("\n".join(lines), "utf-8")
        cli("experiment=universal", "data=file", "data.path=text.txt", *keys, *QUIETLY)
        return tab(serve("run")[1])

    return opened


@pytest.fixture
def run(cli):
    """A run on a table with translations, whose last line is markup."""
    with open(cli.folder / "texts.csv", "w", encoding="utf-8", newline="") as file:
        rows = [[line, f"meaning {k}"] for k, line in enumerate(UNSPACED[:400], 1)]
        csv.writer(file).writerows([["text", "sense"], *rows, [MARKUP, f"“{MARKUP}”"]])
    data = "data=file", "data.path=texts.csv", "data.field=text", "morphemes=true"
    marks = 'data.letters="<>/=\'."'
    return cli("experiment=universal", *data, marks, "report=false", "hydra.run.dir=run")

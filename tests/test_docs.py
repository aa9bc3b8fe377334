"""The examples in the docs run, on small data."""

import re
import shlex
import shutil

import pytest

from segmenter.pipeline.job import Job
from tests.documents.chat import SPEECH, write_chat
from tests.helpers import ROOT, SAMPLES, STORIES, read_table


def examples_in(text):
    return re.findall(r"```(sh|python|yaml)\n(.*?)```", text, re.DOTALL)


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


SECTIONS = {
    section.partition("\n")[0]: examples_in(section)
    for name in (
        "how-to.md",
        "child-speech.md",
        "corrections.md",
        "api.md",
        "sweeps.md",
        "project.md",
    )
    for section in page(name).split("\n## ")
}
# In these, each step builds on those before it.
STEP_BY_STEP = (
    "tutorial.md",
    "own-sampler.md",
    "search.md",
    "page.md",
    "publishing.md",
    "../README.md",
)
SECTIONS |= {name: examples_in(page(name)) for name in STEP_BY_STEP}
CURVE = "From CHAT files to a learning curve"


def write_inputs(folder):
    gold = STORIES[:60]
    sentences = [line.split() for line in gold]
    hanzi = str.maketrans({chr(97 + k): chr(0x4E00 + k) for k in range(26)})
    thai = str.maketrans({chr(97 + k): chr(0xE01 + k) for k in range(26)})

    def phones(word):
        return " ".join(letter + "h" * (letter in "aeiou") for letter in word)

    files = {
        "speech.txt": [
            " ".join(f"{phones(word)} ;esyll ;eword" for word in words) for words in sentences
        ],
        "gold.txt": gold,
        "texts.txt": map("".join, sentences),
        "longer.txt": [line.replace(" ", "") for line in STORIES[:62]],
        "project/story.tbt": [
            f"\\ref {k}\n\\sp {'Ana' if k else 'Linguist'}\n\\tx {''.join(words)}\n"
            for k, words in enumerate(sentences)
        ],
        "corrected.txt": gold[:5],
        "phrases.txt": ["ri ver"],
        "texts.csv": ["id,text", *(f"{k},{''.join(words)}" for k, words in enumerate(sentences))],
        "thai.txt": [line.replace(" ", "").translate(thai) for line in gold],
        "words.txt": sentences[-1],
        "train.conllu": [
            "".join(
                f"{k}\t{word.translate(hanzi)}\t_\tX\tL{len(word)}\t_\t_\t_\t_\t_\n"
                for k, word in enumerate([*words, "。"], 1)
            )
            for words in sentences
        ],
    }
    write_chat(folder / "transcripts/ana.cha", SPEECH)
    write_chat(folder / "transcripts/ben.cha", SPEECH[::-1])
    (folder / "project").mkdir()
    (folder / "glossed").mkdir()
    shutil.copy(SAMPLES / "glossed-train.txt", folder / "glossed")
    shutil.copytree(folder / "glossed", folder / "texts")
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    (folder / "新闻 1.txt").write_text("thedog，新闻\n\n".translate(hanzi), "gb18030")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*little to learn from")
@pytest.mark.parametrize("title", [title for title, examples in SECTIONS.items() if examples])
def test_examples(title, cli, monkeypatch, capsys, request):
    if title == CURVE:
        request.getfixturevalue("espeak")
    write_inputs(cli.folder)
    for language, code in SECTIONS[title]:
        if named := re.match(r"# (\S+\.(py|yaml))\n", code):
            (cli.folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (cli.folder / named[1]).write_text(code)
            monkeypatch.syspath_prepend(cli.folder)
            continue
        if language == "python":
            exec(code, {})
            assert capsys.readouterr().out
            continue
        for command in code.splitlines():
            if command.startswith("make test"):
                continue  # this is it
            # The README says in a comment what `make run` runs.
            typed = re.split(r"^segmenter |python run\.py ", command)[1]
            assert "'" not in re.sub(r'".*?"', "", typed), "cmd knows double quotes only"
            arguments = shlex.split(typed)
            if arguments[0] == "--correct":
                with cli.start(*arguments, BROWSER="true") as server:
                    first_line = server.stdout.readline()
                    server.kill()
                assert first_line.startswith("Open http://127.0.0.1:")
            elif "iterations=100000" in arguments:
                with monkeypatch.context() as patch:
                    patch.setattr(Job, "_on_record", press_ctrl_c)
                    assert cli.attempt(*arguments, "iterations=6").code == 130
            else:
                said = cli(*arguments).out
                is_run = not arguments[0].startswith("--")
                assert re.search("Files:|has all of it", said) if is_run else said
    if title == CURVE:
        check_curve(cli.folder)


def test_links_lead_somewhere():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}

    for source in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)\s]+)\)", source.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            target = source.parent / name if name else source
            assert target.exists() and (not anchor or anchor in anchors(target)), (source, link)


def check_curve(folder):
    for name in "vocabulary", "curve":
        spellings = {row["spelling"] for row in read_table(folder / name / "by_word.csv")}
        assert "doggie" in spellings and "zoom" not in spellings
    rows = {row["method"]: row for row in read_table(folder / "curve/table.csv")}
    assert list(rows) == ["tp", "dibs", "puddle"]
    assert float(rows["dibs"]["transcripts 8"]) < float(rows["dibs"]["transcripts 77"])
    assert "Learning curves" in (folder / "curve/report.html").read_text("utf-8")


def press_ctrl_c(job, record):
    job._begin()
    if record["iteration"] == 3:
        raise KeyboardInterrupt

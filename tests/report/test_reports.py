from html.parser import HTMLParser

from segmenter.report import mistakes
from tests.helpers import read_table

ATTACK = "<script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for key, value in attributes if key == "src"]

    def handle_data(self, data):
        self.text += data


def check_inert(html):
    page = Page(html)
    assert ATTACK in page.text and "script" not in page.tags
    assert page.sources and all(source.startswith("data:image/") for source in page.sources)


def test_users_text_stays_text(cli):
    (cli.folder / "text.txt").write_text(f"{ATTACK}\n=1+1\n@a b\n")
    data = "data=file", "data.path=text.txt", "data.spaces=gold"
    run = cli(*data, "init=none", "iterations=0")
    check_inert(run.text("report.html"))
    assert {row["word"] for row in read_table(run.folder / "lexicon.csv")} == {
        ATTACK,
        "'=1+1",
        "'@ab",
    }
    run = cli(*data, "anneal.tau=0.01", "iterations=30", "report=false")
    doubts = {row["line"]: row["sentence"] for row in read_table(run.folder / "uncertain.csv")}
    assert doubts["2"].replace(" ", "") == "'=1+1" and not (run.folder / "report.html").exists()


def test_swept_values_stay_text(cli):
    sweep = cli("-m", f'separator="{ATTACK}","=1+1","$\\x$"', "iterations=1", "report=false")
    check_inert(sweep.text("report.html"))
    assert "'=1+1" in [row["separator"] for row in read_table(sweep.folder / "summary.csv")]


def test_tags_stay_text(cli):
    (cli.folder / "tagged.txt").write_text(f"{ATTACK}\t{ATTACK}\na\tX\nb\tY\n")
    run = cli(
        "model=hmm", "data=file", "data.path=tagged.txt", "data.test=tagged.txt", "iterations=2"
    )
    check_inert(run.text("report.html"))
    assert "Sampled against exact" in run.text("report.html")


def test_mistakes_are_sorted_into_kinds():
    found = [line.split() for line in ("ofthe cat s", "ofthe do gran")]
    gold = [line.split() for line in ("of the cats", "of the dog ran")]
    kinds = mistakes.Alignment(mistakes.Words(found), mistakes.Words(gold)).mistakes(10)
    assert [
        (m.found, m.gold, m.count)
        for kind in (kinds["under"], kinds["over"], kinds["crossing"])
        for m in kind
    ] == [
        ("ofthe", "of the", 2),
        ("cat s", "cats", 1),
        ("do gran", "dog ran", 1),
    ]
    assert kinds["over"][0].context == ("ofthe", "cat s", "")
    assert mistakes.marked(found[0], gold[0]) == [
        ("of", "missed"),
        ("the", "right"),
        ("cat", "extra"),
        ("s", "right"),
    ]

"""From texts with no gloss to a glossed file, with no run."""

import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

import segmenter as sg
from segmenter.documents.interlinear import joined, line_of, outline
from tests.documents.making import elan_tiers, saved
from tests.editor.actions import (
    accept,
    cut,
    expect_line,
    export,
    gloss,
    go_to,
    line,
    look_up,
    press,
    reference,
    save,
    stored,
    type_in,
    view,
)
from tests.editor.conftest import in_both_browsers
from tests.project import texts

pytestmark = pytest.mark.slow
# The index of the first word that differs, or else Enter. A new guess cannot come in between.
_ENTER_UNLESS_WRONG = """wanted => {
    const lines = token => [...token.querySelectorAll(".forms, .glosses")].map(e => e.textContent);
    const shown = [...document.querySelectorAll("#sentence .token")].map(lines);
    const wrong = wanted.findIndex((each, at) => each.join("|") !== shown[at].join("|"));
    const enter = new KeyboardEvent("keydown", { key: "Enter", bubbles: true });
    if (wrong < 0) document.getElementById("sentence").dispatchEvent(enter);
    return wrong;
}"""


@in_both_browsers
def test_texts_with_no_gloss_open_in_the_browser(cli, serve, tab):
    path = texts.write(cli.folder / "texts/a.eaf", map(texts.record, ["kanu lomi", "lomi kanu"]))
    opener = saved(cli.folder, "browser.py", "import sys; open('opened', 'w').write(sys.argv[1])")
    _, address = serve(BROWSER=f"{sys.executable} {opener} %s")
    page = tab(address)
    expect(page.locator("#notices")).to_contain_text("Nothing is glossed yet")
    page.keyboard.press("m")
    for text in "kan-u", "dog-PL", "n-num", "lom-i", "run-PST", "v":
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text)
        page.keyboard.press("Enter" if text == "v" else "Tab")
    accept(page, True)
    expect_line(page, "glosses", ["run-PST", "dog-PL"])
    expect_line(page, "categories", ["v-?", "n-num"])
    assert stored() == ["dog-PL run-PST", "? ?"] and (cli.folder / "opened").read_text() == address

    view(page, "Save and share")
    expect(page.locator("#unsaved h3")).to_have_text("a.eaf: 1 sentence will change")
    expect(page.locator("#unsaved ins")).to_contain_text("kan-u dog-PL n-num")
    assert not sg.read_sentences(path)[0].is_glossed
    save(page)
    expect(page.locator("#unsaved")).to_have_text("Your files have all of your work.")
    assert line_of(sg.read_sentences(path)[0], "category") == "n-num v-?"
    export(page, "texts-corrected-1")
    copy = sg.read_sentences(cli.folder / "texts-corrected-1/glossed")
    assert [texts.glosses(each) for each in copy] == ["dog-PL run-PST", "run-PST? dog-PL?"]
    assert (
        sg.load(cli.folder / "texts-corrected-1/model.npz").gloss(["kanu"])[0].tokens[0].morphemes
    )


def test_the_page_asks_which_tier_has_the_text(cli, serve, tab):
    tiers = ("notes", None, False, [["a note"]]), ("speech", None, False, [["kanu lomi"]])
    saved(cli.folder, "texts/a.eaf", elan_tiers(*tiers))
    page = tab(serve()[1], has_sentence=False)
    page.get_by_label("speech").check()
    page.get_by_role("button", name="Open my texts").click()
    expect_line(page, "text", ["kanu", "lomi"])
    assert [each.text for each in sg.Project("texts").sentences] == ["kanu lomi"]


def test_alternatives_completions_and_a_label_that_may_be_a_slip(page):
    go_to(page, "t.4")
    expect(page.locator("#standing")).to_contain_text("guessed")
    page.keyboard.press("2")
    assert line(page, "glosses").split()[0] == page.locator(".chosen bdi").nth(1).inner_text()
    page.keyboard.press("m")
    page.keyboard.type("pes-u")
    page.get_by_role("option", name="u PL").click()
    page.keyboard.press("Enter")
    page.keyboard.press("g")
    page.keyboard.type("bird-PR")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["aPRS"])
    for key in "ArrowDown", "Enter", "Enter":
        page.keyboard.press(key)
    assert (line(page, "forms"), line(page, "glosses")) == ("pes-a lom-a", "bird-PRS run-PRS")
    page.keyboard.press("z")
    expect_line(page, "forms", ["pes-u", "lom-a"])

    type_in(page, 0, "pes-a", "bird")
    page.keyboard.press("ArrowRight")
    press(page, "Enter", "Nothing has been changed.")
    expect(page.get_by_role("alert")).to_contain_text("do not pair up")
    expect(page.locator("#token")).to_have_text("pesa")
    type_in(page, 0, "pesa", "bird.PTS")
    expect(page.locator("#remark")).to_have_text("PTS is a new label (you have PST)")
    press(page, "Enter", "Nothing has been changed.")
    expect(page.get_by_role("alert")).to_contain_text("Accept it anyway?")
    accept(page, True)
    assert stored()[3] == "bird.PTS run-PRS"


def test_a_word_is_accepted_alone_and_states_have_their_signs(story, page):
    go_to(page, "t.5")
    type_in(page, 2, "mir-u", "lynx-PL")
    type_in(page, 1, "sep-a", "doze-PRS")
    press(page, "a", "“sepa” in a.toolbox t.5 is stored")
    assert stored()[4] == "? doze-PRS ?"
    expect(page.locator("#heading")).to_have_text("partly checked: 1 of 3 words")
    tokens = page.locator("#sentence .token")
    assert [each.get_attribute("data-sign") for each in tokens.all()][1:] == ["✓", "…"]

    records = texts.read(story)
    records[4].items[0] = texts.Item("kanu", "kan-u", "hound-PL", "kanu?00000")
    records[4].items[1] = texts.Item("sepa", "sep-a", "nap-PRS")
    texts.write(story, records)
    expect(tokens.nth(0)).to_have_attribute("data-sign", "✎")
    expect(tokens.nth(1)).to_have_attribute("data-sign", "≠")
    view(page, "To check")
    expect(page.locator("[data-list=conflicts]")).to_contain_text(re.compile("doze.*nap"))
    page.get_by_role("button", name="Check them all").click()
    expect(page.locator("[data-list=edited]")).to_have_count(0)
    page.locator("[data-list=conflicts] .reference").click()
    tokens.nth(1).click()
    page.locator("#alternatives li", has_text="doze").click()
    press(page, "Enter", "Nothing has been changed.")
    accept(page, True)
    assert stored()[4] == "hound-PL doze-PRS lynx-PL"


def test_a_colleagues_work_is_merged_and_any_change_is_taken_back(cli, story, serve, tab):
    shutil.copytree("texts", "theirs")
    theirs = sg.Project("theirs", author="Bo")
    theirs.accept(texts.glossed(theirs.sentences[4], 0, "wolf-PL", "kan-u"))
    page = tab(serve("texts", "--author", "Ana")[1])
    gloss(page, "t.4", 0, "pesa", "bird")
    view(page, "Save and share")
    page.get_by_label("Their folder").fill(str(cli.folder / "theirs"))
    press(page, "Enter", "Changes taken in: 1.")
    view(page, "History")
    expect(page.locator("#changes li", has_text="wolf")).to_contain_text("Bo")
    page.locator("#changes li", has_text="Ana", has=page.get_by_text("bird")).get_by_text(
        "Take back"
    ).click()
    expect(page.get_by_role("button", name="Bring back")).to_have_count(1)
    assert stored()[3:] == ["? ?", "wolf-PL ? ?"]

    texts.write(story, texts.story()[:4])
    view(page, "To check")
    expect(page.locator("[data-list=gone]")).to_contain_text("wolf")
    page.get_by_role("button", name="Take off the list").click()
    expect(page.locator("main")).to_contain_text("Nothing needs you")


def test_markup_stays_text_in_every_view(cli, serve, tab):
    markup = "<img/src/onerror>&amp;<b>"
    records = [*texts.story(), texts.record(f"{markup} kan", translation=markup)]
    texts.write(cli.folder / "texts/<b>a.eaf", records)
    page = tab(serve()[1])
    view(page, "Texts")
    page.locator("#text .reference").last.click()
    type_in(page, 0, markup, f"x{markup}")
    accept(page, True)
    look_up(page, markup, "morpheme", "<")
    for name in "Lexicon", "Texts", "History", "Save and share":
        view(page, name)
        name == "Lexicon" or expect(page.locator("main")).to_contain_text(f"x{markup}")
        assert not page.locator("img, main b, #files b").count()


def test_sentences_have_their_files_references_and_none_is_out_of_reach(cli, serve, tab):
    saved(cli.folder, "texts/a.csv", "id,text,translation\nx7,kanu lomi,\n")
    saved(cli.folder, "texts/b.csv", f"text,translation\nmiru sepi,Cats slept.\n{'ab ' * 1100},\n")
    page = tab(serve()[1])
    expect(page.locator("#where")).to_have_text("a.csv x7")
    expect(page.locator(".translation")).to_have_count(0)
    page.wait_for_timeout(550)
    press(page, "s", "a.csv x7 is skipped")
    expect(page.locator("#where")).to_have_text("b.csv 1")
    view(page, "To check")
    expect(page.locator("[data-list=overlong]")).to_contain_text("b.csv 2")
    page.locator("[data-list=skipped] .reference").click()
    expect(page.locator("#where")).to_have_text("a.csv x7")


def test_forty_unspaced_sentences_go_through_the_page_into_the_file(corpora, cli, serve, tab):
    def is_plain(sentence):
        words = sentence.all_tokens
        is_glossed = all(w.morphemes and all(m.gloss for m in w.morphemes) for w in words)
        return is_glossed and not sentence.unpaired and 1 < len(words) < 7

    every = sg.read_sentences(corpora / "interlinear/vera1241.txt")
    gold = list(filter(is_plain, every))[:40]
    records = (
        f"\\ref v.{k}\n\\tx {''.join(each.text.split())}\n\\ft {each.translation}\n\n"
        for k, each in enumerate(gold)
    )
    path = saved(cli.folder, "texts/a.txt", "\\_sh v3.0  400  Text\n\n" + "".join(records))
    page, typed = tab(serve()[1]), 0
    for _ in gold:
        words = gold[int(reference(page).removeprefix("v."))].all_tokens
        cut(page, [word.text for word in words])
        expect_line(page, "text", [word.text for word in words])
        page.wait_for_timeout(550)
        name, question = reference(page), page.get_by_role("button", name="Yes")
        is_stored = page.locator("#said", has_text=f" {name} is stored")
        wanted = [[joined(word, part) for part in ("form", "gloss")] for word in words]
        while (wrong := page.evaluate(_ENTER_UNLESS_WRONG, wanted)) >= 0:
            type_in(page, wrong, *wanted[wrong])
            typed += 1
        expect(is_stored.or_(question)).to_be_visible()
        if question.count():
            accept(page, True)
        expect(page.locator("#where bdi").get_by_text(f"a.txt {name}", exact=True)).to_have_count(0)
    expect(page.locator("#finished")).to_be_visible()
    save(page)
    print("typed", typed, "of", sum(len(each.all_tokens) for each in gold), "words")
    for found, sentence in zip(sg.read_sentences(path), gold, strict=True):
        expected = [(word.text, outline(word)) for word in sentence.all_tokens]
        assert [(word.text, outline(word)) for word in found.all_tokens] == expected

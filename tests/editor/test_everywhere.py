"""The lexicon: its counts, lines and previews agree, and what a preview promises happens."""

import re

import pytest
from playwright.sync_api import expect

import segmenter as sg
from tests.documents.making import saved
from tests.editor.actions import (
    accept,
    apply,
    correct,
    gloss,
    go_to,
    kept,
    line,
    look_up,
    preview,
    stored,
    view,
)
from tests.helpers import STORIES, UNSPACED

pytestmark = pytest.mark.slow


def number(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


def test_a_label_is_found_and_renamed_in_all_places(cli, serve, tab):
    rows = (
        "wen,wen,go.PFV\nkan lomi,kan=lom-i,dog=run-PFV\nkanu sep,kan-u sep,dog-PL sleep\na b,,\n"
    )
    saved(cli.folder, "texts/a.csv", "text,morphemes,glosses\n" + rows)
    page = tab(serve()[1])
    look_up(page, "PFV", "gloss")
    expect(page.locator("#effect")).to_have_text("2 times, in 2 sentences.")
    assert "merged" in preview(page, "PL")
    assert preview(page, "PST").startswith("2 sentences would change")
    expect(page.locator("#lines ins")).to_have_text(["go.PST", "dog=run-PST"])
    apply(page)
    second = sg.Project("texts").sentences[1]
    assert (stored()[0], second.unpaired[1]) == ("go.PST", "dog=run-PST")


def test_one_morpheme_is_renamed_and_the_guesses_follow(page):
    go_to(page, "t.4")
    look_up(page, "-a", "morpheme")
    preview(page, "NPST")
    apply(page)
    view(page, "Sentence")
    expect(page.locator("#sentence .glosses").last).to_have_text("run-NPST")


def test_only_what_was_previewed_is_applied(page, tab):
    look_up(page, "PL", "gloss")
    preview(page, "PLUR")
    page.route("**/status", lambda route: None)  # it does not hear of the other tab
    gloss(tab(page.url), "t.5", 1, "sep-a", "sleep-PRS")
    page.get_by_role("button", name="Apply everywhere").click()
    expect(page.locator("#said")).to_have_text("Nothing has been changed.")
    assert "PLUR" not in " ".join(stored())


@pytest.mark.parametrize("word", ["river", "ri\u200cver"])
def test_words_beside_punctuation_and_with_joiners_are_counted_once(open_text, word):
    lines = [each.replace("river", word) + "." for each in STORIES[:300]]
    times = sum(len(re.findall(rf"\b{word}\b", each)) for each in lines)
    sentences = sum(bool(re.search(rf"\b{word}\b", each)) for each in lines)
    assert any(f"{word}." in each for each in lines)
    page = open_text(lines, "morphemes=true")
    look_up(page, word, "word", "river")
    assert number(page.locator("#entries [data-kind=word] td").nth(3).inner_text()) == times
    expect(page.locator("#effect")).to_have_text(f"{times} times, in {sentences} sentences.")
    expect(page.locator("#lines li")).to_have_count(times)
    assert number(preview(page, "riv er")) == sentences
    apply(page)
    expect(page.locator("#changed")).to_be_visible()
    found = sg.Project("run").sentences
    assert sum(word[:-2] in [w.text for w in each.all_tokens] for each in found) == sentences


def test_what_changed_last_keeps_its_joiners(open_text):
    page = open_text([each.replace("river", "ri\u200cver") for each in UNSPACED[:400]])
    look_up(page, "ri\u200cver", "word", "river")
    preview(page, "riv er")
    apply(page)
    expect(page.locator("#gains")).to_contain_text("er+")
    assert "ri\u200cver−" in page.locator("#gains").text_content()


def test_a_split_is_undone_and_redone_and_a_pair_is_joined(cli, open_text):
    page = open_text(UNSPACED[:400])
    look_up(page, "river", "word")
    page.locator("#lines .reference").first.click()
    expect(page.locator("#sentence .token", has_text="river")).not_to_have_count(0)
    look_up(page, "river", "word")
    before = page.locator("#effect").inner_text()
    preview(page, "ri ver")
    apply(page)
    expect(page.locator("#effect")).to_have_text("0 times, in 0 sentences.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#effect")).to_have_text(before)
    page.locator("#suggestions button").first.click()
    expect(page.locator("#lines ins").first).to_contain_text("theriver")
    page.get_by_role("button", name="Redo").click()
    expect(page.locator("#said")).to_contain_text("Brought back")
    view(page, "Sentence")
    expect(page.locator("#sentence .text").get_by_text("ver", exact=True)).not_to_have_count(0)
    accept(page)
    assert "ri ver" in kept(cli)[0]


def test_every_entry_and_line_can_be_reached(open_text):
    page = open_text(UNSPACED[:400])
    look_up(page, "the", "word", " ")
    for items, counter, part in (
        ("#entries tr", "#found", "#list"),
        ("#lines li", "#effect", ".card"),
    ):
        total = number(page.locator(counter).inner_text())
        assert page.locator(items).count() < total
        while (count := page.locator(items).count()) < total:
            page.locator(part).get_by_role("button", name="Show more").click()
            expect(page.locator(items)).not_to_have_count(count)


def test_a_preview_gives_its_reason_and_takes_in_capitals(open_text):
    lines = [each.replace("river", "River") if k % 2 else each for k, each in enumerate(UNSPACED)]
    page = open_text(["zebu the", "zebu the", *lines[:500]])
    go_to(page, 1)
    correct(page, ["zebu the"])
    look_up(page, "river", "word")
    for text, reason in (
        ("iv e", "No whole words have these letters"),
        ("river", "cut so already"),
        ("zebuthe", "A space in the text itself"),
    ):
        assert reason in preview(page, text)
        expect(page.get_by_role("button", name="Apply everywhere")).to_have_count(0)
    assert "You have checked them otherwise" in preview(page, "ze bu")

    fewer = number(preview(page, "ri ver"))
    page.get_by_label("in capitals too").check()
    expect(page.locator("#lines")).to_contain_text("Ri ver")
    assert number(page.locator("#effect").inner_text()) > fewer
    apply(page)
    go_to(page, 3 + next(k for k, each in enumerate(lines) if "River" in each))
    assert "Ri ver" in line(page)

"""A seeded random walk of two tabs. After each step, both agree with the store."""

import random
import signal

import pytest
from playwright.sync_api import expect

import segmenter as sg
from segmenter.documents.interlinear import joined
from tests.editor.actions import reference, type_in
from tests.project import texts

pytestmark = pytest.mark.slow

_STEPS = 70
_CLAIMS = """() => ({
    heading: document.querySelector("#heading")?.textContent,
    done: document.querySelector("#done")?.textContent,
    words: [...document.querySelectorAll("#sentence .token")].map(token => [
        token.dataset.sign, token.querySelector(".glosses").textContent,
    ]),
})"""


class Walk:
    def __init__(self, seed, path, serve, tab):
        self.random, self.path, self.serve, self.tab = random.Random(seed), path, serve, tab
        self.meanings = (f"m{letter}{other}x" for letter in "abcdefg" for other in "hijklmnopqrstu")
        self.start()

    def start(self):
        self.process, address = self.serve()
        self.pages = [self.tab(address), self.tab(address)]

    def settle(self, page):
        """Until the server has answered, and any question too."""
        page.wait_for_timeout(100)
        expect(page.locator("#said")).not_to_contain_text("…")
        if page.get_by_role("button", name="Yes").count():
            page.get_by_role("button", name=self.random.choice(["Yes", "No"]), exact=True).click()
            expect(page.locator("#said")).not_to_contain_text("…")

    def type(self, page):
        words = page.locator("#sentence .token > .text").all_text_contents()
        at, meaning = self.random.randrange(len(words)), next(self.meanings)
        type_in(page, at, words[at], meaning)
        return reference(page), at, meaning

    def accept(self, page, key="Enter", stall=False):
        name, at, meaning = self.type(page)
        stall and self.process.send_signal(signal.SIGSTOP)
        page.keyboard.press(key)
        if stall:
            page.wait_for_timeout(1500)
            assert "stored" not in page.locator("#said").inner_text()
            self.process.send_signal(signal.SIGCONT)
        self.settle(page)
        word = self.sentences()[name].all_tokens[at]
        is_stored = word.checked and joined(word, "gloss") == meaning
        assert ("is stored" in page.locator("#said").inner_text()) == is_stored

    def accept_a_word(self, page):
        self.accept(page, "a")

    def stall(self, page):
        self.accept(page, stall=True)

    def turn(self, page):
        page.keyboard.press(self.random.choice("zzy"))
        self.settle(page)

    def move(self, page):
        page.keyboard.press(self.random.choice(["PageUp", "PageDown"]))

    def reload(self, page):
        page.reload()

    def kill(self, page):
        self.type(page)
        page.keyboard.press("Enter")
        page.wait_for_timeout(self.random.randrange(40))
        self.process.kill()
        self.process.wait()
        for each in self.pages:
            each.close()
        self.start()

    def edit_the_file(self, page):
        records = texts.read(self.path)
        item = self.random.choice(self.random.choice(records[:8]).items)
        item.forms, item.glosses = item.text, next(self.meanings)
        texts.write(self.path.with_name(".new.toolbox"), records).replace(self.path)

    def sentences(self):
        return {each.reference: each for each in sg.Project(self.path.parent).sentences}

    def faults(self, page, sentences):
        claims, words = page.evaluate(_CLAIMS), sentences[reference(page)].all_tokens
        done = sum(all(word.checked for word in each.all_tokens) for each in sentences.values())
        found = [] if claims["done"] == str(done) else ["the count"]
        if (claims["heading"] == "checked") != all(word.checked for word in words):
            found.append("the heading")
        for (sign, gloss), word in zip(claims["words"], words, strict=True):
            is_true = (sign == "✓") == word.checked and (sign == "≠") == (
                word.pending == "conflict"
            )
            if sign != "…" and not (is_true and (sign != "✓" or gloss == joined(word, "gloss"))):
                found.append(word)
        return found

    def check(self):
        """A tab has some seconds to hear of a change."""
        for page in self.pages:
            page.bring_to_front()
            expect(page.locator("#sentence")).to_be_visible()
            for _ in range(100):
                if not (faults := self.faults(page, self.sentences())):
                    break
                page.wait_for_timeout(150)
            assert not faults

    def step(self):
        steps = [self.type, self.accept, self.accept_a_word, self.turn, self.move]
        steps = 3 * steps + 2 * [self.reload, self.edit_the_file] + [self.stall, self.kill]
        step, page = self.random.choice(steps), self.random.choice(self.pages)
        page.bring_to_front()
        page.locator("#sentence").focus()
        step(page)
        self.check()
        return step.__name__


@pytest.mark.parametrize("seed", [1, 2])
def test_what_either_tab_claims_agrees_with_the_store(cli, serve, tab, seed):
    more = [
        texts.record(f"{word} loma kanu", translation=f"Line {word}")
        for word in "bcdfghjklmnpqrstvwxz"
    ]
    walk = Walk(seed, texts.write(cli.folder / "texts/a.toolbox", texts.story() + more), serve, tab)
    taken = {walk.step() for _ in range(_STEPS)}
    assert taken >= {"accept", "turn", "reload", "edit_the_file", "stall", "kill"}

// The view of the words: search, lines in context, and splitting or joining everywhere.

import { open } from "./correct.js";
import { $, ask, counted, guarded, make, percent } from "./page.js";

let searches = 0;
let previewed = "";

const text = (...children) => make("div", { dir: "auto" }, ...children);
const lineButton = (row) => make("button", { className: "plain", title: "Correct this line", onclick: () => open(row) }, `line ${row + 1}`);

export async function refresh() {
  const own = ++searches;
  const { total, entries } = await ask("words", { text: $("search").value, order: $("order").value });
  if (own !== searches) return;
  const focused = $("entries").contains(document.activeElement) && document.activeElement.textContent;
  const shown = total > entries.length ? `, of which the first ${entries.length} are shown` : "";
  $("found").textContent = total ? counted(total, "word") + shown : "No word has these letters.";
  $("entries").replaceChildren(
    ...entries.map(({ word, tokens, confidence }) => {
      const button = make("button", { className: "plain", dir: "auto", onclick: () => choose(word) }, word);
      return make("tr", {}, ...[button, tokens, percent(confidence)].map((cell) => make("td", {}, cell)));
    }),
  );
  [...$("entries").querySelectorAll("button")].find((button) => button.textContent === focused)?.focus();
}

function showEffect(sentence, phrase = "") {
  previewed = phrase;
  $("effect").textContent = sentence;
  $("apply").hidden = !phrase;
}

const choose = guarded(async (word) => {
  const { lines, pairs } = await ask("word", { text: word });
  $("no-word").hidden = true;
  $("detail").hidden = false;
  $("word").textContent = $("phrase").value = word;
  showEffect("");
  $("pairs").replaceChildren(
    ...pairs.map(([pair, count]) => {
      const join = () => preview(($("phrase").value = pair.join("")));
      return make("button", { onclick: join }, make("bdi", {}, pair.join(" + ")), make("bdi", { className: "note" }, ` ×${count}`));
    }),
  );
  $("lines").replaceChildren(
    ...lines.map(({ row, sides }) => make("li", {}, text(`${sides[0]} `, make("mark", {}, word), ` ${sides[1]}`), lineButton(row))),
  );
  $("phrase").focus();
});

// The words of `line`, with those marked that `other` does not have in the same place.
function differences(line, other) {
  const placed = (words, start = 0) => words.split(" ").map((word) => [word, `${start}-${(start += word.length)}`]);
  const shared = new Set(placed(other).map(([, place]) => place));
  return placed(line).flatMap(([word, place]) => [shared.has(place) ? word : make("mark", {}, word), " "]);
}

const preview = guarded(async (phrase) => {
  showEffect("Looking…");
  const { count, lines } = await ask("preview", { text: phrase });
  if (!count) showEffect("That would change no line.");
  else showEffect(`${counted(count, "line")} would change. Those that you corrected stay as they are.`, phrase);
  $("lines").replaceChildren(
    ...lines.map(([row, before, after]) => {
      const old = Object.assign(text(...differences(before, after)), { className: "note" });
      return make("li", {}, make("div", {}, old, text(...differences(after, before))), lineButton(row));
    }),
  );
});

const apply = guarded(async () => {
  await ask("phrase", {}, { text: previewed, holds: true });
  showEffect("Saved. You can take it back under “Everywhere”.");
  $("phrase").focus();
});

$("lexicon").addEventListener("shown", guarded(() => ($("search").focus(), refresh())));
$("search").addEventListener("input", guarded(refresh));
$("order").addEventListener("change", guarded(refresh));
$("phrase").addEventListener("input", () => showEffect(""));
$("rewrite").addEventListener("submit", (event) => (event.preventDefault(), preview($("phrase").value)));
$("apply").addEventListener("click", apply);

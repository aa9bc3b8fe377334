// All that waits for a person, a list for each kind.

import { useAnswer } from "../requests.js";
import { state } from "../state.js";
import { store } from "../storing.js";
import { html, useState } from "../vendor/htm-preact.js";
import { FIRST, More, Reference, Waiting } from "./parts.js";

const LISTS = {
  conflicts: [
    "Changed in two ways",
    "Open the sentence, choose a version or type your own, and accept it.",
  ],
  edited: [
    "Edited guesses and respelled words",
    "They were changed in your files, and are not checked yet.",
  ],
  gone: ["Work whose words have gone", "It comes back if its sentence does."],
  typing: ["Typed, and not accepted", ""],
  skipped: ["Skipped", ""],
  disagreements: [
    "Where your glossing disagrees with itself",
    "A word may well have two analyses. These are only places to look.",
  ],
  unpaired: ["Morphemes and glosses that do not pair up", ""],
  overlong: [
    "Too long for this page",
    "Split them in their files. You can read them under “Texts”.",
  ],
  letters: ["Letters that look alike, but differ", "Correct them in your files."],
};

function Item({ name, item }) {
  const dismiss = () =>
    store("Taking it off", name === "gone" ? "dismiss" : "typing", { id: item.id });
  const canBeDismissed = item.isGone && name !== "overlong";
  return html`<li>
    ${item.isGone ? html`<bdi class="note">${item.label}</bdi>` : item.id && html`<${Reference} ...${item} />`}
    <div dir="auto">${item.text}</div>
    ${canBeDismissed && html`<button class="plain" onClick=${dismiss}>Take off the list</button>`}
  </li>`;
}

export function Lists() {
  const [count, setCount] = useState(FIRST);
  const { seen, learnt } = state.status;
  const { answer, error } = useAnswer("lists", { count }, `${seen} ${learnt}`);
  if (!answer) return html`<${Waiting} error=${error} />`;
  const approve = () => store("Checking them", "approve", { stamp: answer.stamp });

  function list([name, [title, help]]) {
    const { items, total } = answer.lists[name];
    return html`<section key=${name} data-list=${name} class="card">
      <h2>${title} <span class="note">${total.toLocaleString("en")}</span></h2>
      <p class="note">${help}</p>
      ${name === "edited" && html`<p><button onClick=${approve}>Check them all as they stand</button></p>`}
      <ul class="lines">${items.map((item) => html`<${Item} name=${name} item=${item} />`)}</ul>
      <${More} count=${count} total=${total} setCount=${setCount} />
    </section>`;
  }

  const filled = Object.entries(LISTS).filter(([name]) => answer.lists[name].total > 0);
  return filled.length
    ? filled.map(list)
    : html`<p class="card">Nothing needs you: no conflicts, edited guesses or skipped sentences.</p>`;
}

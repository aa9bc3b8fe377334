// How far the work has come, and what the model has made of it.

import { state, update } from "../state.js";
import { html } from "../vendor/htm-preact.js";
import { counted } from "./parts.js";

function File({ name, done, total }) {
  return html`<li>
    <button class="plain" onClick=${() => update({ view: "texts", file: name })}><bdi>${name}</bdi></button>
    <span>${done} of ${total}</span>
    <progress max=${total} value=${done}></progress>
  </li>`;
}

function Estimate() {
  const { estimates, changed, gains } = state.status;
  const [count, score] = estimates.at(-1) ?? [];
  const gain = ([word, tokens]) =>
    html`<li><bdi>${word}</bdi><span>${tokens > 0 ? "+" : "−"}${Math.abs(tokens)}</span></li>`;
  return html`
    ${
      count &&
      html`<h2>Words cut right</h2>
      <p id="estimate"><b class="figure">${Math.round(100 * score)}%</b> <span class="note">or so, by your ${counted(count, "sentence")}</span></p>`
    }
    ${
      changed !== null &&
      html`<h2>What changed last</h2>
      <p id="changed" class="note">${counted(changed, "sentence")}</p>
      <ul id="gains">${gains.map(gain)}</ul>`
    }`;
}

export function Progress() {
  const { files, isLearning, store } = state.status;
  const done = files.reduce((sum, file) => sum + file.done, 0);
  return html`<aside aria-label="Progress">
    <h2>Checked sentences</h2>
    <p><b id="done" class="figure">${done.toLocaleString("en")}</b> <span id="learning" class="note">${isLearning ? "learning…" : ""}</span></p>
    <ul id="files">${files.map(File)}</ul>
    <${Estimate} />
    <p class="note small">Stored in <bdi>${store}</bdi></p>
  </aside>`;
}

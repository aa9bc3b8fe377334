// Copying sentences as examples for a paper.

import { ask } from "../requests.js";
import { update } from "../state.js";
import { html } from "../vendor/htm-preact.js";

const STYLES = { latex: "LaTeX", word: "Word", text: "plain text" };

// Safari lets a page copy only during the click, so the clipboard is given promises.
async function copy(ids, style) {
  update({ said: "", problem: "" });
  const asked = ask("examples", { ids, style });
  const blob = async (type, part) => new Blob([(await asked)[part]], { type });
  const parts = { "text/plain": blob("text/plain", "text") };
  if (style === "word") parts["text/html"] = blob("text/html", "html");
  const [answer, writing] = await Promise.allSettled([
    asked,
    navigator.clipboard.write([new ClipboardItem(parts)]),
    ...Object.values(parts),
  ]);
  const error = answer.reason ?? writing.reason;
  update(error ? { problem: `Nothing was copied: ${error.message}` } : { said: answer.value.said });
}

// A click leaves the keys where they were.
const keepFocus = (event) => event.preventDefault();

export function Copying({ ids, what }) {
  const button = ([style, name]) =>
    html`<button class="plain" onClick=${() => copy(ids, style)}>${name}</button>`;
  return html`<p class="row note copying" onMouseDown=${keepFocus}>
    Copy ${what} for ${Object.entries(STYLES).map(button)}
  </p>`;
}

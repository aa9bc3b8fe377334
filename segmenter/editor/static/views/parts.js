// Small pieces that several views use.

import { state } from "../state.js";
import { html } from "../vendor/htm-preact.js";
import { goTo } from "../work/moving.js";

export const FIRST = 50; // items of a long list

export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export function classes(flags) {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

export function Reference({ id, label }) {
  return html`<button class="plain reference" onClick=${() => goTo(id)}><bdi>${label}</bdi></button>`;
}

export function More({ count, total, setCount }) {
  if (count >= total) return null;
  const label = `Show more of the ${total.toLocaleString("en")}`;
  return html`<p><button onClick=${() => setCount(4 * count)}>${label}</button></p>`;
}

export function Waiting({ error }) {
  return html`<p class=${error ? "warning" : "note"}>${error ?? "One moment…"}</p>`;
}

// What the server had to add to its last answer.
export function Notes() {
  if (!state.notes.length) return null;
  const item = (note) => html`<li><bdi>${note}</bdi></li>`;
  return html`<ul id="notes" class="card">${state.notes.map(item)}</ul>`;
}

// Sentences as they are, and as they would be.
export function Changes({ lines }) {
  const line = (each) => html`<li key=${each.id}>
    <${Reference} ...${each} />
    <div><del dir="auto">${each.before}</del><ins dir="auto">${each.after}</ins></div>
  </li>`;
  return html`<ul class="lines">${lines.map(line)}</ul>`;
}

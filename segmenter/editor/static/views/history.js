// Who changed what, and when.

import { useAnswer } from "../requests.js";
import { turn } from "../storing.js";
import { html, useState } from "../vendor/htm-preact.js";
import { FIRST, More, Reference, Waiting } from "./parts.js";

function Change({ number, author, time, summary, words, sentence, canBeTurned, isUndone }) {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html`<li key=${number} class=${isUndone ? "undone" : ""} data-change=${number}>
    <div>
      <p>${sentence ? html`<${Reference} id=${sentence} label=${summary} />` : html`<bdi>${summary}</bdi>`}</p>
      <p class="words" dir="auto">${words}</p>
      <p class="note">${number}. <bdi>${author}</bdi>, ${when}</p>
    </div>
    ${canBeTurned && html`<button onClick=${() => turn(number, !isUndone)}>${isUndone ? "Bring back" : "Take back"}</button>`}
  </li>`;
}

export function History() {
  const [count, setCount] = useState(FIRST);
  const { answer, error } = useAnswer("history", { count });
  if (!answer) return html`<${Waiting} error=${error} />`;
  return html`<div class="card">
    ${answer.total === 0 && html`<p>Nothing has been changed yet.</p>`}
    <ul id="changes" class="lines">${answer.changes.map(Change)}</ul>
    <${More} count=${count} total=${answer.total} setCount=${setCount} />
  </div>`;
}

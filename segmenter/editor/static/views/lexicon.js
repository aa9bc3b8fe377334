// Finding a word, a morpheme or a gloss.

import { useAnswer } from "../requests.js";
import { state } from "../state.js";
import { html, useState } from "../vendor/htm-preact.js";
import { Entry } from "./entry.js";
import { counted, FIRST, More, Waiting } from "./parts.js";

const KINDS = {
  "": "everything",
  word: "words",
  morpheme: "morphemes",
  gloss: "glosses and labels",
};

function Entries({ search, onEntry }) {
  const [count, setCount] = useState(FIRST);
  const { stamp, learnt } = state.status;
  const { answer, error } = useAnswer("entries", { ...search, count }, `${stamp} ${learnt}`);
  if (!answer) return html`<${Waiting} error=${error} />`;

  function row(entry) {
    const [kind, , gloss] = entry.key;
    return html`<tr key=${entry.key.join(" ")} data-kind=${kind}>
      <td><button class="plain" onClick=${() => onEntry(entry)}><bdi>${entry.name}</bdi></button></td>
      <td><bdi>${gloss}</bdi></td>
      <td class="note">${kind}</td>
      <td>${entry.count.toLocaleString("en")}</td>
    </tr>`;
  }

  return html`
    <p id="found" class="note" role="status">${counted(answer.total, "entry", "entries")}</p>
    <div id="list">
      <table><tbody id="entries">${answer.rows.map(row)}</tbody></table>
      <${More} count=${count} total=${answer.total} setCount=${setCount} />
    </div>`;
}

export function Lexicon() {
  const [search, setSearch] = useState({ text: "", kind: "", rarestFirst: false });
  const [entry, setEntry] = useState(null);
  const set = (changes) => setSearch({ ...search, ...changes });
  return html`<div id="lexicon">
    <div>
      <p class="row">
        <label>Search <input type="search" dir="auto" size="10" value=${search.text} onInput=${({ target }) => set({ text: target.value })} /></label>
        <select aria-label="Kind" onChange=${({ target }) => set({ kind: target.value })}>
          ${Object.entries(KINDS).map(([kind, name]) => html`<option value=${kind}>${name}</option>`)}
        </select>
        <label><input type="checkbox" onChange=${({ target }) => set({ rarestFirst: target.checked })} /> rarest first</label>
      </p>
      <${Entries} search=${search} onEntry=${setEntry} />
    </div>
    <div class="card">
      ${entry ? html`<${Entry} key=${entry.key.join(" ")} entry=${entry} />` : html`<p class="note">Choose an entry to see where it stands, and to change it everywhere.</p>`}
    </div>
  </div>`;
}

// One entry of the lexicon: where it stands, and changing it everywhere.

import { useAnswer } from "../requests.js";
import { state } from "../state.js";
import { store } from "../storing.js";
import { html, useState } from "../vendor/htm-preact.js";
import { Copying } from "./copying.js";
import { Changes, counted, FIRST, More, Reference, Waiting } from "./parts.js";

const watched = () => `${state.status.stamp} ${state.status.learnt}`;

function Concordance({ entry, propose }) {
  const [count, setCount] = useState(FIRST);
  const { answer, error } = useAnswer("entry", { key: entry.key, count }, watched());
  if (!answer) return html`<${Waiting} error=${error} />`;
  const pair = ([left, right, times]) =>
    html`<button onClick=${() => propose(left + right)}>Join <bdi>${left} + ${right}</bdi> (${times})</button>`;
  const line = (each) => html`<li>
    <${Reference} ...${each} />
    <div>
      <p dir=${each.direction}>${each.before} <mark>${each.word}</mark> ${each.after}</p>
      <p class="note row">${each.analysis.map((text) => html`<bdi>${text}</bdi>`)}</p>
    </div>
  </li>`;
  return html`
    <p id="suggestions" class="row">${answer.neighbours.map(pair)}</p>
    <p id="effect">${counted(answer.total, "time")}, in ${counted(answer.sentences, "sentence")}.</p>
    <${Copying} ids=${answer.lines.map(({ id }) => id)} what="the lines below" />
    <ul id="lines" class="lines">${answer.lines.map(line)}</ul>
    <${More} count=${count} total=${answer.total} setCount=${setCount} />`;
}

function Preview({ proposal, onApplied }) {
  const [count, setCount] = useState(FIRST);
  const { answer, error, isCurrent } = useAnswer("preview", { ...proposal, count }, watched());
  if (!answer) return html`<${Waiting} error=${error} />`;
  const apply = () =>
    store(
      "Changing it everywhere",
      "apply",
      { ...proposal, seal: answer.seal },
      { onDone: onApplied },
    );
  return html`
    <p class="row">
      <span id="effect">${counted(answer.total, "sentence")} would change. ${answer.notes.join(" ")}</span>
      ${answer.total > 0 && html`<button class="main" disabled=${!isCurrent} onClick=${apply}>Apply everywhere</button>`}
    </p>
    <div id="lines"><${Changes} lines=${answer.lines} /></div>
    <${More} count=${count} total=${answer.total} setCount=${setCount} />`;
}

const HELP = {
  word: "Add a space to split it, or write it together with its neighbour.",
  morpheme: "Only this morpheme gets the new gloss.",
  gloss: "It is renamed wherever you have written it, also inside other glosses.",
};

export function Entry({ entry }) {
  const [kind, , gloss] = entry.key;
  const [form, setForm] = useState({
    text: kind === "morpheme" ? gloss : entry.name,
    anyCase: false,
    isPreviewed: false,
  });
  const set = (changes) => setForm({ ...form, ...changes });
  const { text, anyCase, isPreviewed } = form;

  function preview(event) {
    event.preventDefault();
    set({ isPreviewed: true });
  }

  const proposal = { key: entry.key, text, anyCase };
  return html`
    <h2 id="entry"><bdi>${entry.name}</bdi> <bdi class="note">${gloss}</bdi></h2>
    <form class="row" onSubmit=${preview}>
      <label>${kind === "word" ? "Write it as" : "Gloss it as"}
        <input id="phrase" dir="auto" required autocomplete="off" spellcheck=${false} value=${text}
          onInput=${({ target }) => set({ text: target.value, isPreviewed: false })} />
      </label>
      <button>Preview</button>
      ${kind === "word" && html`<label><input type="checkbox" onChange=${({ target }) => set({ anyCase: target.checked })} /> in capitals too</label>`}
    </form>
    <p class="note">${HELP[kind]}</p>
    ${
      isPreviewed
        ? html`<${Preview} key=${JSON.stringify(proposal)} proposal=${proposal} onApplied=${() => set({ isPreviewed: false })} />`
        : html`<${Concordance} entry=${entry} propose=${(joined) => set({ text: joined, isPreviewed: true })} />`
    }`;
}

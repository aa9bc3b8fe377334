// Saving into the user's own files, taking copies away, and merging a colleague's work.

import { useAnswer } from "../requests.js";
import { state } from "../state.js";
import { store } from "../storing.js";
import { html, useState } from "../vendor/htm-preact.js";
import { Changes, counted, FIRST, More, Notes, Waiting } from "./parts.js";

function Saving() {
  const [count, setCount] = useState(FIRST);
  const { answer, error, isCurrent } = useAnswer("unsaved", { count });
  if (!answer) return html`<${Waiting} error=${error} />`;
  if (!answer.files.length) return html`<p id="unsaved">Your files have all of your work.</p>`;

  const file = ({ name, lines, total, left }) => html`<div key=${name}>
    <h3><bdi>${name}</bdi>: ${counted(total, "sentence")} will change</h3>
    ${left > 0 && html`<p class="warning">This file cannot hold all the work on ${counted(left, "sentence")}. The project keeps it, and the table below has it.</p>`}
    <${Changes} lines=${lines} />
    <${More} count=${count} total=${total} setCount=${setCount} />
  </div>`;
  const save = () => store("Saving your files", "save", { stamp: answer.stamp });
  const canSave = isCurrent && answer.files.some(({ total }) => total > 0);
  return html`<div id="unsaved">
    <p class="note">Close them in ELAN or Toolbox first. Each is backed up, and no guess is written.</p>
    <p><button class="main" disabled=${!canSave} onClick=${save}>Save to my files</button></p>
    ${answer.files.map(file)}
  </div>`;
}

function Copies() {
  const { answer } = useAnswer("exports", {}, state.doing);
  const link = (run, name) => {
    const path = [run, ...name.split("/")].map(encodeURIComponent).join("/");
    return html`<a href="file/${path}" download><bdi>${name}</bdi></a>`;
  };
  const run = ({ name, path, files }) => html`<li key=${name}><div>
    <p><bdi>${path}</bdi></p><p class="row">${files.map((each) => link(name, each))}</p>
  </div></li>`;
  return html`
    <p>
      <a href="marked.csv" download>All sentences as a table</a>, with the guesses of this page, each marked as unchecked.
    </p>
    <p>
      An export is a new folder with the model, and with copies of your files in which the gaps are filled.
      Guesses are marked in every copy but one of plain text, which has no place for marks.
    </p>
    <p><button onClick=${() => store("Exporting", "export", {})}>Export copies and the model</button></p>
    <ul id="exports" class="lines">${answer?.runs.map(run)}</ul>`;
}

function merge(event) {
  event.preventDefault();
  store("Merging", "merge", { path: new FormData(event.target).get("path") });
}

export function Files() {
  return html`
    <${Notes} />
    <section class="card"><h2>Your own files</h2><${Saving} /></section>
    <section class="card"><h2>Copies with guesses</h2><${Copies} /></section>
    <section class="card">
      <h2>A colleague's work</h2>
      <p class="note">Their copy of the folder stays as it is. Words that you both changed are listed under “To check”.</p>
      <form class="row" onSubmit=${merge}>
        <label>Their folder <input name="path" required /></label><button>Merge</button>
      </form>
    </section>`;
}

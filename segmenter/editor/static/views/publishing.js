// Making a dictionary, interlinear texts and an archive's deposit of the checked work.

import { useAnswer } from "../requests.js";
import { state } from "../state.js";
import { store } from "../storing.js";
import { html } from "../vendor/htm-preact.js";
import { Notes, Waiting } from "./parts.js";

function leaveOut(event) {
  event.preventDefault();
  const form = event.target;
  const name = new FormData(form).get("name");
  store("Leaving it out", "leave_out", { name }, { onDone: () => form.reset() });
}

function LeftOut({ leftOut, names }) {
  const item = (name) => html`<li key=${name}>
    <bdi>${name}</bdi>
    <button class="plain" onClick=${() => store("Putting it back", "put_back", { name })}>Put back</button>
  </li>`;
  return html`<section class="card">
    <h2>Left out</h2>
    <p class="note">These appear in nothing that you publish here or copy as an example. Copies under “Save and share” are whole.</p>
    <ul id="left-out" class="lines">${leftOut.map(item)}</ul>
    <form class="row" onSubmit=${leaveOut}>
      <label>Speaker, file or reference <input name="name" list="names" dir="auto" required /></label>
      <datalist id="names">${names.map((name) => html`<option value=${name}></option>`)}</datalist>
      <button>Leave out</button>
    </form>
  </section>`;
}

function publish(event) {
  event.preventDefault();
  const { folder, guesses, ...facts } = Object.fromEntries(new FormData(event.target));
  store("Publishing", "publish", { folder, guesses: Boolean(guesses), facts });
}

function Fact({ name, hint, value }) {
  const title = name[0].toUpperCase() + name.slice(1).replace("_", " ");
  return html`<label>${name === "latex" ? "LaTeX" : title}
    <input name=${name} dir="auto" placeholder=${hint} defaultValue=${value} />
  </label>`;
}

export function Publishing() {
  const { answer, error } = useAnswer("stated", {}, `${state.status.stamp} ${state.doing}`);
  if (!answer) return html`<${Waiting} error=${error} />`;
  return html`
    <${Notes} />
    <form class="card" onSubmit=${publish}>
      <h2>A dictionary, your texts, and CLDF</h2>
      <p class="note">Of your checked work, as web pages, LIFT, LaTeX and Word. A file that you have edited is never overwritten.</p>
      <div id="facts">
        ${answer.facts.map((each) => html`<${Fact} key=${each.name} ...${each} />`)}
        <label>Folder <input name="folder" required defaultValue=${answer.folder} /></label>
      </div>
      <p class="row">
        <button class="main">Publish</button>
        <label><input type="checkbox" name="guesses" /> with guesses and conflicts, marked</label>
      </p>
    </form>
    <${LeftOut} ...${answer} />`;
}

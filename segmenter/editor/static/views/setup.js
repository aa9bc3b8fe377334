// The one question that may come first: where in the files the text is.

import { state } from "../state.js";
import { store } from "../storing.js";
import { html } from "../vendor/htm-preact.js";

function choose(event) {
  event.preventDefault();
  store("Reading your files", "fields", { names: new FormData(event.target).getAll("field") });
}

export function Setup() {
  const { file, kind, names } = state.status.unclear;
  const type = kind === "tier" ? "checkbox" : "radio";
  const option = (name) =>
    html`<li><label><input type=${type} name="field" value=${name} /> <bdi>${name}</bdi></label></li>`;
  return html`<form class="card" onSubmit=${choose}>
    <h2>Which ${kind} has the text?</h2>
    <p class="note">
      These are in <bdi>${file}</bdi>. Choose the one with the transcription${kind === "tier" ? ", or one for each speaker" : ""}.
    </p>
    <ul>${names.map(option)}</ul>
    <p><button class="main" disabled=${Boolean(state.doing)}>Open my texts</button></p>
  </form>`;
}

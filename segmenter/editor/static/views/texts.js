// A text read whole, a page at a time.

import { useAnswer } from "../requests.js";
import { state, update } from "../state.js";
import { html, useEffect, useState } from "../vendor/htm-preact.js";
import { goTo } from "../work/moving.js";
import { Interlinear, Legend } from "./interlinear.js";
import { classes, Reference, Waiting } from "./parts.js";

function Pages({ page, pages, turnTo }) {
  if (pages < 2) return null;
  return html`<p class="row">
    <button disabled=${page === 0} onClick=${() => turnTo(page - 1)}>Before</button>
    <span>Page ${page + 1} of ${pages}</span>
    <button disabled=${page === pages - 1} onClick=${() => turnTo(page + 1)}>After</button>
  </p>`;
}

function Text({ file }) {
  const [place, setPlace] = useState({ page: 0, reference: "" });
  const { seen, learnt } = state.status;
  const { answer, error, isCurrent } = useAnswer(
    "text",
    { file: file.name, ...place },
    `${seen} ${learnt}`,
  );
  useEffect(
    () => document.querySelector(".found")?.scrollIntoView({ block: "center" }),
    [answer?.found],
  );
  if (!answer) return html`<${Waiting} error=${error} />`;

  function find(event) {
    event.preventDefault();
    setPlace({ page: answer.page, reference: new FormData(event.target).get("reference") });
  }

  const sentence = (
    each,
  ) => html`<li key=${each.id} class=${classes({ found: each.id === answer.found })}>
    <p class="note">
      <${Reference} id=${each.id} label=${each.reference} /> <bdi>${each.speaker}</bdi>
      ${" "}<span class="heading">${each.heading}</span>${each.hasTyping && ", with typing that is not accepted"}
    </p>
    <${Interlinear} sentence=${each} onWord=${() => goTo(each.id)} />
  </li>`;
  const pages = html`<${Pages} ...${answer} turnTo=${(page) => setPlace({ page, reference: "" })} />`;
  return html`
    <form class="row" onSubmit=${find}>
      <label>Find reference <input name="reference" size="10" /></label>
      ${isCurrent && place.reference && !answer.found && html`<span class="note">This text has no such sentence.</span>`}
    </form>
    ${pages}
    <ol id="text">${answer.sentences.map(sentence)}</ol>
    ${pages}`;
}

export function Texts() {
  const { files } = state.status;
  const file = files.find((each) => each.name === (state.file ?? state.sentence?.file)) ?? files[0];
  if (!file) return html`<p class="card">There are no texts.</p>`;
  return html`
    <div class="card">
      <h2 class="row">
        <select aria-label="Text" value=${file.name} onChange=${({ target }) => update({ file: target.value })}>
          ${files.map(({ name }) => html`<option value=${name}>${name}</option>`)}
        </select>
        <span class="note">${file.done} of ${file.total} checked</span>
      </h2>
      <${Text} key=${file.name} file=${file} />
    </div>
    <${Legend} />`;
}

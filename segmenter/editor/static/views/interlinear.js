// A sentence's words, each above its morphemes, glosses and parts of speech.

import { html } from "../vendor/htm-preact.js";
import { classes } from "./parts.js";

// Each state has a sign and a line of its own, so that none is told by colour alone.
export const STATES = {
  checked: ["✓", "checked"],
  guessed: ["?", "guessed"],
  doubtful: ["??", "guessed, and in doubt"],
  edited: ["✎", "edited or respelled in its file, and not checked"],
  conflict: ["≠", "changed in two ways"],
  typed: ["…", "typed, and not accepted yet"],
  open: ["", "not glossed"],
  punctuation: ["", "punctuation"],
};

export const stateOf = (word) => (word.typed.length ? "typed" : word.state);

function Token({ word, isCurrent, onClick }) {
  const [sign, meaning] = STATES[stateOf(word)];
  const { forms, glosses, categories } = word.lines;
  return html`<div class=${classes({ token: true, [stateOf(word)]: true, current: isCurrent })} title=${meaning} data-sign=${sign} onClick=${onClick}>
    <bdi class="text">${word.text}</bdi>
    <bdi class="forms">${forms}</bdi>
    <bdi class="glosses">${glosses}</bdi>
    <bdi class="categories">${categories}</bdi>
    ${word.gloss && html`<bdi class="categories">‘${word.gloss}’</bdi>`}
  </div>`;
}

export function Interlinear({ sentence, current, onWord }) {
  const token = (word, index) =>
    html`<${Token} word=${word} isCurrent=${index === current} onClick=${() => onWord(index)} />`;
  return html`
    <div class="interlinear" dir=${sentence.direction}>${sentence.words.map(token)}</div>
    ${
      sentence.unpaired &&
      html`<p class="note unpaired">
      These lines do not pair up with the words:${sentence.unpaired.map((line) => html`<bdi>${line}</bdi>`)}
    </p>`
    }
    ${sentence.translation && html`<p class="translation" dir="auto">${sentence.translation}</p>`}`;
}

export function Legend() {
  const item = ([name, [sign, meaning]]) =>
    sign && html`<li><span class="token ${name}" data-sign=${sign}></span> ${meaning}</li>`;
  return html`<ul class="legend note">${Object.entries(STATES).map(item)}</ul>`;
}

// The view of one sentence, in which its words, morphemes, glosses and parts of speech are changed.

import { state, update } from "../state.js";
import { store } from "../storing.js";
import { html, useLayoutEffect, useRef } from "../vendor/htm-preact.js";
import { play } from "../work/audio.js";
import { acceptWord } from "../work/deciding.js";
import { choose, currentWord, dropTyping, isChosen } from "../work/editing.js";
import { lastUnits } from "../work/words.js";
import { Copying } from "./copying.js";
import { Fields } from "./fields.js";
import { Interlinear, Legend, STATES, stateOf } from "./interlinear.js";
import { Letters } from "./letters.js";

const focusSentence = () => document.getElementById("sentence").focus({ preventScroll: true });

// For a button after which the keys belong to the sentence again.
function thenFocus(action) {
  return () => {
    action();
    focusSentence();
  };
}

function Recording({ sentence }) {
  const { recording, id } = sentence;
  if (!recording) return null;
  if (recording.state === "ready") {
    return html`<button id="play" class="plain" onClick=${thenFocus(() => play(sentence))}>▶ Play</button>`;
  }
  if (recording.state === "missing") {
    return html`<span id="recording">The recording <bdi>${recording.path}</bdi> is missing.</span>`;
  }
  return html`<span id="recording">
    The recording <bdi>${recording.path}</bdi> lies outside your texts.
    <button class="plain" onClick=${thenFocus(() => store("Allowing it", "allow", { id }))}>Allow its folder</button>
  </span>`;
}

function Heading({ sentence }) {
  const setOrder = ({ target }) => {
    update({ byDoubt: target.value === "doubt" });
    focusSentence();
  };
  return html`<div id="place" class="row note">
    <span id="where"><bdi>${sentence.file} ${sentence.reference}</bdi>${sentence.speaker && html` (<bdi>${sentence.speaker}</bdi>)`}</span>
    <span id="heading">${sentence.heading}</span>
    <${Recording} sentence=${sentence} />
    <label>Next <select value=${state.byDoubt ? "doubt" : "text"} onChange=${setOrder}>
      <option value="doubt">by doubt</option><option value="text">in order</option>
    </select></label>
  </div>`;
}

function Notices({ sentence }) {
  const drop = html`<button class="plain" onClick=${thenFocus(dropTyping)}>Drop it</button>`;
  const kept = state.hasUnsentTyping && !state.isAnswering ? "only in this tab" : "kept";
  return html`<div id="notices">
    ${sentence.hasTyping && html`<p id="typing">Your typing is ${kept}, and not accepted yet. ${drop}</p>`}
    ${sentence.hasTyping && sentence.isOvertaken && html`<p>Another tab or your file has changed this sentence since you began.</p>`}
    ${sentence.strayTyping && html`<p>Its text has changed, and what you had typed no longer fits: <bdi>${sentence.strayTyping}</bdi> ${drop}</p>`}
    ${sentence.conflicts.map((conflict) => html`<p>Changed in two ways: <bdi>${conflict}</bdi></p>`)}
    ${state.status.needsGloss && !state.status.hasGlosses && html`<p>Nothing is glossed yet. The guesses get better with each word that you accept.</p>`}
  </div>`;
}

function Analysis({ word }) {
  const alternative = (
    each,
    rank,
  ) => html`<li class=${isChosen(word, each) ? "chosen" : ""} onClick=${thenFocus(() => choose(rank))}>
    <kbd>${rank + 1}</kbd><bdi>${each.lines.forms}</bdi><bdi>${each.lines.glosses}</bdi><bdi class="note">${each.note}</bdi>
  </li>`;
  return html`<div id="analysis" class="card">
    <div>
      <h2><bdi id="token">${word.text}</bdi> <span id="standing" class="note">${STATES[stateOf(word)][1]}</span></h2>
      <ol id="alternatives" aria-label="Alternatives">${word.alternatives.map(alternative)}</ol>
      <p><button onClick=${thenFocus(acceptWord)}>Accept only this word</button></p>
    </div>
    <${Fields} />
  </div>`;
}

function Keys() {
  const { findsWords } = state.status;
  const keys = [
    [["←", "→"], findsWords ? "by letter; with Shift, by word" : "by word; with Shift, by letter"],
    [["↑", "↓"], "to a doubt"],
    [findsWords ? ["Click", "Space"] : ["Click"], "word boundary"],
    [["Shift+Click", "-"], "morpheme boundary"],
    [findsWords ? ["1–8"] : ["1–8", "Space"], "alternative"],
    [["M", "G", "C"], "type morphemes, glosses, parts of speech"],
    [["Enter"], "accept"],
    [["A"], "accept the word"],
    [["S"], "skip"],
    [["Z", "Y"], "undo, redo"],
    [["PgUp", "PgDn"], "sentence before, after"],
    [["P"], "play"],
  ];
  const item = ([names, effect]) =>
    html`<li>${names.map((name) => html`<kbd>${name}</kbd> `)} ${effect}</li>`;
  return html`<ul id="keys" class="legend note">${keys.map(item)}</ul>`;
}

function Sentence({ sentence }) {
  const element = useRef();
  useLayoutEffect(focusSentence, [sentence.id]);
  useLayoutEffect(() => {
    const shown = state.status.findsWords ? ".cursor" : ".current";
    element.current.querySelector(shown)?.scrollIntoView({ block: "nearest" });
  }, [state.cursor]);
  const onWord = (index) => update({ cursor: lastUnits(sentence.words)[index] });
  return html`
    <div class="card">
      <${Heading} sentence=${sentence} />
      <div id="sentence" ref=${element} tabindex="0" role="application" aria-label="The sentence" aria-describedby="keys">
        <${Letters} />
        <${Interlinear} sentence=${sentence} current=${currentWord()} onWord=${onWord} />
      </div>
      <${Notices} sentence=${sentence} />
    </div>
    <${Analysis} word=${sentence.words[currentWord()]} />
    <${Copying} ids=${[sentence.id]} what="this sentence" />
    <${Legend} />
    <${Keys} />`;
}

export function Work() {
  const { sentence, status, isFinished } = state;
  if (sentence) return html`<${Sentence} sentence=${sentence} />`;
  if (isFinished) {
    return html`<p id="finished" class="card">No sentence is waiting. Any that you skipped are under “To check”.</p>`;
  }
  return html`<div id="opening" class="card">
    <p>Learning from your texts. You can read them meanwhile, under “Texts”.</p>
    ${status.progress ? html`<progress value=${status.progress[1]}></progress>` : html`<progress></progress>`}
  </div>`;
}

// What stands around every view: its tabs, its buttons, and what the server has to say.

import { state, update } from "../state.js";
import { html } from "../vendor/htm-preact.js";
import { accept, canRedo, canUndo, redo, skip, undo } from "../work/deciding.js";
import { Files } from "./files.js";
import { History } from "./history.js";
import { Lexicon } from "./lexicon.js";
import { Lists } from "./lists.js";
import { Progress } from "./progress.js";
import { Publishing } from "./publishing.js";
import { Setup } from "./setup.js";
import { Texts } from "./texts.js";
import { Work } from "./work.js";

const VIEWS = {
  work: ["Sentence", Work],
  texts: ["Texts", Texts],
  lexicon: ["Lexicon", Lexicon],
  lists: ["To check", Lists],
  history: ["History", History],
  files: ["Save and share", Files],
  publishing: ["Publish", Publishing],
};
const SILENT =
  "The program does not answer. If it has stopped, start it again and open its new address.";

function Tabs() {
  const tab = ([view, [name]]) => {
    const open = () => update({ view, problem: "", question: null, notes: [] });
    return html`<button aria-current=${view === state.view ? "page" : "false"} onClick=${open}>${name}</button>`;
  };
  return html`<nav aria-label="Views">${Object.entries(VIEWS).map(tab)}</nav>`;
}

function message() {
  if (!state.doing) return state.said;
  return state.isAnswering
    ? `${state.doing}…`
    : `${state.doing}… It is not known yet whether that has happened.`;
}

// A click leaves the keys with the sentence, or Enter would press the button again.
const keepFocus = (event) => event.preventDefault();

function Tools() {
  const isAtWork = state.view === "work" && state.sentence;
  return html`<div id="tools" class="row" onMouseDown=${keepFocus}>
    <button class="main" disabled=${!isAtWork} onClick=${accept}>Accept</button>
    <button disabled=${!isAtWork} onClick=${skip}>Skip</button>
    <button disabled=${!canUndo()} onClick=${undo}>Undo</button>
    <button disabled=${!canRedo()} onClick=${redo}>Redo</button>
    <span id="said" class="note" role="status">${message()}</span>
  </div>`;
}

function Alert() {
  const { question, problem, status, isAnswering } = state;
  if (question && isAnswering) {
    return html`<div id="alert" class="question row" role="alert" onMouseDown=${keepFocus}>
      <span>${question.text}</span>
      <button class="main" onClick=${question.agree}>Yes</button>
      <button onClick=${() => update({ question: null })}>No</button>
    </div>`;
  }
  const text = isAnswering ? problem || status?.problem : SILENT;
  return text ? html`<p id="alert" class="warning" role="alert">${text}</p>` : null;
}

export function Frame() {
  const { status } = state;
  if (!status || status.unclear) {
    return html`<header><h1>segmenter</h1></header>${status && html`<${Setup} />`}<${Alert} />`;
  }
  const [name, View] = VIEWS[state.view];
  return html`
    <header><h1>segmenter <bdi>${status.name}</bdi></h1><${Tabs} /></header>
    <${Tools} />
    <div id="columns"><main aria-label=${name}><${View} /></main><${Progress} /></div>
    <${Alert} />`;
}

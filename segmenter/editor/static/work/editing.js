// Typing into the sentence at hand. It shows at once, and the server keeps it until it is accepted.

import { ask, inTurn } from "../requests.js";
import { state, update } from "../state.js";
import { show } from "./moving.js";
import {
  lastUnits,
  unitsOf,
  withBoundaryToggled,
  withLines,
  withMorphemeToggled,
  wordAt,
} from "./words.js";

export function asShown({ id, version, revision, words }) {
  return {
    id,
    version,
    revision,
    words: words.map(({ text, lines, typed }) => ({ text, lines, typed })),
  };
}

async function sendTyping() {
  const { sentence, hasUnsentTyping } = state;
  if (!hasUnsentTyping) return;
  const body = sentence.hasTyping ? asShown(sentence) : { id: sentence.id };
  const answer = await ask("typing", body);
  if (state.sentence !== sentence) return; // more has been typed, and is sent next
  update({ hasUnsentTyping: false });
  show(answer.sentence);
}

export function setTyping({ words, hasTyping }) {
  const sentence = { ...state.sentence, words, hasTyping };
  update({ sentence, hasUnsentTyping: true, shownAt: 0, question: null, problem: "", said: "" });
  inTurn(sendTyping);
}

// `goesOn` makes it part of the last step, as the letters of one field are.
export function edit(words, goesOn = false) {
  const before = state.sentence;
  // The words go first: to draw the old ones would undo the key in its field.
  setTyping({ words, hasTyping: true });
  if (!goesOn) update({ typingSteps: [...state.typingSteps, before], undoneSteps: [] });
}

export function dropTyping() {
  update({ typingSteps: [...state.typingSteps, state.sentence], undoneSteps: [] });
  setTyping({ words: state.sentence.words, hasTyping: false });
}

export const currentWord = () => wordAt(state.sentence.words, state.cursor);

export function setLines(lines, goesOn = false) {
  edit(withLines(state.sentence.words, currentWord(), lines), goesOn);
}

export function choose(rank) {
  const alternative = state.sentence.words[currentWord()].alternatives[rank];
  if (alternative) setLines(alternative.lines);
}

export const isChosen = (word, { lines }) =>
  lines.forms === word.lines.forms && lines.glosses === word.lines.glosses;

export function chooseNext() {
  const word = state.sentence.words[currentWord()];
  const rank = word.alternatives.findIndex((each) => isChosen(word, each));
  choose((rank + 1) % word.alternatives.length);
}

export function toggleBoundary(site) {
  const { words, sites } = state.sentence;
  if (!sites[site]) return;
  update({ cursor: site });
  if (sites[site].isFixed) {
    update({ said: "That space is in the text itself." });
  } else {
    edit(withBoundaryToggled(words, site));
  }
}

export function toggleMorpheme(site) {
  const { words, sites } = state.sentence;
  if (!sites[site]) return;
  update({ cursor: site });
  if (
    unitsOf(words)
      .slice(site, site + 2)
      .includes("-")
  ) {
    update({ said: "The hyphen parts the morphemes already." });
  } else if (!lastUnits(words).includes(site)) {
    edit(withMorphemeToggled(words, site));
  } else if (sites[site].isFixed) {
    update({ said: "That space is in the text itself." });
  } else {
    edit(withMorphemeToggled(withBoundaryToggled(words, site), site));
  }
}

// Accepting, skipping, undoing and redoing.

import { ask } from "../requests.js";
import { state, update } from "../state.js";
import { store, turn } from "../storing.js";
import { asShown, currentWord, setTyping } from "./editing.js";
import { showUnlessTyping } from "./moving.js";
import { lastUnits } from "./words.js";

// A second press of a key, or half a double click, is not meant for a sentence that nobody has read.
const READING_MS = 500;
const hasBeenRead = () => state.sentence && performance.now() > state.shownAt + READING_MS;

function goToWord({ word }) {
  if (word !== undefined) update({ cursor: lastUnits(state.sentence.words)[word] });
}

function acceptWords(only) {
  if (!hasBeenRead()) return;
  const body = { ...asShown(state.sentence), only, byDoubt: state.byDoubt };
  const onDone = (answer) => {
    if (!state.hasUnsentTyping) update({ typingSteps: [], undoneSteps: [] });
    showUnlessTyping(answer.sentence);
  };
  store("Storing it", "accept", body, { onDone, onRefusal: goToWord });
}

export function accept() {
  if (state.question) {
    state.question.agree();
  } else {
    acceptWords(null);
  }
}

export const acceptWord = () => acceptWords(currentWord());

export function skip() {
  if (!hasBeenRead()) return;
  const body = { id: state.sentence.id, byDoubt: state.byDoubt };
  store("Skipping it", "skip", body, { onDone: (answer) => showUnlessTyping(answer.sentence) });
}

async function showTurned({ id }) {
  if (id) showUnlessTyping((await ask("sentence", { id, byDoubt: state.byDoubt })).sentence);
}

const hasSteps = (steps) => state.view === "work" && steps.length > 0;
export const canUndo = () => hasSteps(state.typingSteps) || state.changes.length > 0;
export const canRedo = () => hasSteps(state.undoneSteps) || state.undoneChanges.length > 0;

// The typing in this sentence goes first, and then what this tab has stored.
export function undo() {
  const { typingSteps, undoneSteps, changes, undoneChanges, sentence } = state;
  if (hasSteps(typingSteps)) {
    update({ typingSteps: typingSteps.slice(0, -1), undoneSteps: [...undoneSteps, sentence] });
    setTyping(typingSteps.at(-1));
  } else if (changes.length) {
    turn(changes.at(-1), true, (answer) => {
      update({ changes: changes.slice(0, -1), undoneChanges: [...undoneChanges, changes.at(-1)] });
      return showTurned(answer);
    });
  }
}

export function redo() {
  const { typingSteps, undoneSteps, changes, undoneChanges, sentence } = state;
  if (hasSteps(undoneSteps)) {
    update({ undoneSteps: undoneSteps.slice(0, -1), typingSteps: [...typingSteps, sentence] });
    setTyping(undoneSteps.at(-1));
  } else if (undoneChanges.length) {
    turn(undoneChanges.at(-1), false, (answer) => {
      update({
        undoneChanges: undoneChanges.slice(0, -1),
        changes: [...changes, undoneChanges.at(-1)],
      });
      return showTurned(answer);
    });
  }
}

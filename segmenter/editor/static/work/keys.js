// The keyboard.

import { state, update } from "../state.js";
import { play } from "./audio.js";
import { accept, acceptWord, redo, skip, undo } from "./deciding.js";
import { choose, chooseNext, currentWord, toggleBoundary, toggleMorpheme } from "./editing.js";
import { doubts, goBy } from "./moving.js";
import { lastUnits, unitsOf } from "./words.js";

export function moveByWord(step) {
  const cursor = lastUnits(state.sentence.words)[currentWord() + step];
  if (cursor !== undefined) update({ cursor });
}

function moveBySite(step) {
  const last = unitsOf(state.sentence.words).length - 1;
  update({ cursor: Math.min(Math.max(state.cursor + step, 0), last) });
}

// Where the words are still to be found, the arrows go by letters. Shift does the other.
function move(rightwards, { shiftKey }) {
  const step = state.sentence.direction === "rtl" ? -rightwards : rightwards;
  if (state.status.findsWords === shiftKey) {
    moveByWord(step);
  } else {
    moveBySite(step);
  }
}

function moveToDoubt(step) {
  const all = doubts(state.sentence);
  const found =
    step > 0
      ? all.find((unit) => unit > state.cursor)
      : all.findLast((unit) => unit < state.cursor);
  update({ cursor: found ?? state.cursor });
}

export function typeIn(field) {
  const input = document.getElementById(field);
  input.focus();
  input.select();
}

const MOVES = {
  arrowleft: (event) => move(-1, event),
  arrowright: (event) => move(1, event),
  arrowup: () => moveToDoubt(-1),
  arrowdown: () => moveToDoubt(1),
  pageup: () => goBy(-1),
  pagedown: () => goBy(1),
};
const EVERYWHERE = { z: undo, y: redo, escape: () => update({ question: null, problem: "" }) };
const IN_SENTENCE = {
  ...MOVES,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((digit) => [digit, () => choose(digit - 1)])),
  " ": () => (state.status.findsWords ? toggleBoundary(state.cursor) : chooseNext()),
  "-": () => toggleMorpheme(state.cursor),
  enter: accept,
  a: acceptWord,
  s: skip,
  m: () => typeIn("forms"),
  g: () => typeIn("glosses"),
  c: () => typeIn("categories"),
  p: () => play(state.sentence),
};

// On a keyboard with other letters, a key counts by its place.
function nameOf({ key, code }) {
  const isOtherLetter = /^[^\p{ASCII}]$/u.test(key) && code.startsWith("Key");
  return (isOtherLetter ? code.slice(3) : key).toLowerCase();
}

function isForElement({ target }, name) {
  if (target.matches("input, select")) return !name.startsWith("page");
  return target.matches("button:not(:disabled), a, summary") && [" ", "enter"].includes(name);
}

export function onKey(event) {
  const name = nameOf(event);
  const isAtWork = state.view === "work" && state.sentence;
  const hasControl = event.ctrlKey || event.metaKey;
  const action = EVERYWHERE[name] ?? (isAtWork && !hasControl && IN_SENTENCE[name]);
  if (!action || event.altKey || event.isComposing || isForElement(event, name)) return;
  event.preventDefault();
  if (!event.repeat || name in MOVES) action(event);
}

// Going to a sentence, and keeping the one at hand as the store has it.

import { ask, inTurn } from "../requests.js";
import { state, update } from "../state.js";
import { stopPlaying } from "./audio.js";
import { lastUnits, unitsOf } from "./words.js";

const DOUBTED = ["doubtful", "edited", "conflict", "open"];

// The units at which something is in doubt: a site, or a word.
export function doubts({ words, sites }) {
  const ends = lastUnits(words);
  const ofSites = [...sites.keys()].filter((site) => sites[site].isDoubtful);
  const ofWords = ends.filter((_, index) => DOUBTED.includes(words[index].state));
  return [...new Set([...ofSites, ...ofWords])].sort((first, second) => first - second);
}

export function show(sentence) {
  if (sentence && sentence.id === state.sentence?.id) {
    update({ sentence, cursor: Math.min(state.cursor, unitsOf(sentence.words).length - 1) });
    return;
  }
  stopPlaying();
  history.replaceState(null, "", sentence ? `#${encodeURIComponent(sentence.id)}` : "#");
  const cursor = sentence ? (doubts(sentence)[0] ?? lastUnits(sentence.words)[0]) : 0;
  const anew = { typingSteps: [], undoneSteps: [], hasUnsentTyping: false, question: null };
  update({ ...anew, sentence, cursor, isFinished: !sentence, shownAt: performance.now() });
}

// Typing that has begun meanwhile keeps its sentence on the page.
export function showUnlessTyping(sentence) {
  if (!state.hasUnsentTyping) show(sentence);
}

async function fetchSentence(id, step) {
  const answer = await ask("sentence", { id, step, byDoubt: state.byDoubt });
  showUnlessTyping(answer.sentence);
}

export function goTo(id) {
  inTurn(async () => {
    await fetchSentence(id);
    update({ view: "work", problem: "" });
  });
}

export function goBy(step) {
  if (state.sentence) inTurn(() => fetchSentence(state.sentence.id, step));
}

let seenWhenFinished = null;
let isFollowing = false;

function isOutdated() {
  const { sentence, status, hasUnsentTyping, doing } = state;
  if (!status.isReady || hasUnsentTyping || doing) return false;
  if (!sentence) return seenWhenFinished !== status.seen;
  const hasBetterGuesses = sentence.learnt !== null && sentence.learnt !== status.learnt;
  return sentence.seen !== status.seen || hasBetterGuesses;
}

export async function followStore() {
  if (isFollowing || !isOutdated()) return;
  isFollowing = true;
  await inTurn(async () => {
    if (!isOutdated()) return;
    seenWhenFinished = state.status.seen;
    await fetchSentence(state.sentence?.id ?? (decodeURIComponent(location.hash.slice(1)) || null));
  });
  isFollowing = false;
}

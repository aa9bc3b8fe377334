// Going through the sentences. A task draws one, and says what its own keys do.

import { play, stop } from "./audio.js";
import { inTurn, isWaiting, place, remember, save, unlessWaiting } from "./history.js";
import { $, ask, guarded, isTyping, keyOf, plainButton, reported, say, showView, status } from "./page.js";

// A second Enter or click within this time was meant for the sentence before.
const UNSEEN_MILLISECONDS = 500;
let task;
let shownAt = -Infinity;
let isFollowing = false;

function show() {
  const { sentence } = place;
  $("sentence").hidden = $("accept").disabled = $("skip").disabled = !sentence;
  $("play").hidden = $("play-key").hidden = !sentence?.times;
  $("order").value = place.order;
  $("translation").textContent = sentence?.note ?? "";
  $("where").textContent = sentence
    ? `Line ${sentence.row + 1}${sentence.file && ` · ${sentence.file}`}${sentence.saved ? ", as you corrected it" : ""}`
    : "Every sentence is checked or skipped.";
  task.draw();
}

export const focus = () => $("sentence").focus({ preventScroll: true });

function begin(sentence) {
  stop();
  Object.assign(place, { sentence, cursor: sentence ? Math.max(task.stops(sentence).indexOf(true), 0) : 0 });
  show();
}

// `change` alters the sentence. Further typing in one field is part of the same step.
export function edit(change, isNewStep = true) {
  if (isWaiting) return;
  if (isNewStep) remember();
  change(place.sentence);
  place.sentence.isTouched = true;
  shownAt = -Infinity;
  say("");
  show();
}

export function moveTo(cursor) {
  place.cursor = cursor;
  task.draw();
}

function move(step, onlyDoubts) {
  const stops = task.stops(place.sentence);
  let at = place.cursor + step;
  while (onlyDoubts && stops[at] === false) at += step;
  if (at in stops) moveTo(at);
}

const fetched = async (query) => (await ask("sentence", query)).sentence;
const following = (skipped = place.skipped) => fetched({ row: place.sentence?.row ?? -1, order: place.order, skipped });
const act = (action) => guarded(() => (focus(), unlessWaiting(action)()));

const accept = act(async () => {
  const { sentence } = place;
  if (performance.now() - shownAt < UNSEEN_MILLISECONDS || (isFollowing && !sentence.isTouched)) return;
  try {
    const body = { id: sentence.id, version: sentence.version, revision: sentence.revision, labels: sentence.labels, ...task.edits(sentence) };
    await save("accept", body, `Line ${sentence.row + 1}`, { place: structuredClone(place) });
    begin(await following());
  } catch (error) {
    const { cursor = place.cursor, ...answers } = error.details ?? {};
    Object.assign(sentence, answers);
    moveTo(cursor);
    throw error;
  } finally {
    shownAt = performance.now();
  }
});

const skip = act(async () => {
  const { id, row } = place.sentence;
  const next = await following([...place.skipped, id]);
  remember();
  place.skipped.push(id);
  say(`Line ${row + 1} is skipped.`);
  begin(next);
});

export const open = guarded(
  inTurn(async (row, step) => {
    const sentence = await fetched({ row: row ?? place.sentence.row, step });
    if (place.sentence) remember();
    say("");
    begin(sentence);
    showView("correct");
  }),
);

export const lineButton = (row) => plainButton(`line ${row + 1}`, () => open(row), { title: "Go to this line" });

// Only a change that holds everywhere, or a lesson that came late, replaces an untouched sentence.
export const follow = reported(async () => {
  const { sentence } = place;
  const isCurrent = sentence?.rules === status.rules && !(sentence.behind && !status.busy);
  if (isWaiting || isFollowing || isCurrent || sentence?.isTouched) return;
  isFollowing = true;
  const now = await (sentence ? fetched({ row: sentence.row }) : following()).finally(() => (isFollowing = false));
  if (isWaiting || place.sentence !== sentence || sentence?.isTouched) return;
  if (!sentence) return begin(now);
  if (JSON.stringify(task.edits(now)) !== JSON.stringify(task.edits(sentence))) shownAt = performance.now();
  place.sentence = now;
  show();
});

function onKey(event) {
  const { sentence } = place;
  const isForButton = event.target.matches("button, a") && ["Enter", " "].includes(event.key);
  if (!sentence || $("correct").hidden || isTyping(event) || isForButton) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const forward = status.direction === "rtl" ? -1 : 1;
  const action = {
    ArrowRight: () => move(forward),
    ArrowLeft: () => move(-forward),
    ArrowDown: () => move(1, true),
    ArrowUp: () => move(-1, true),
    PageDown: () => open(null, 1),
    PageUp: () => open(null, -1),
    Enter: () => event.repeat || accept(),
    s: () => event.repeat || skip(),
    p: guarded(() => play(sentence)),
    ...task.keys,
  }[keyOf(event)];
  if (!action) return;
  event.preventDefault();
  focus();
  action();
}

export async function start(chosen) {
  task = chosen;
  task.start();
  $("sentence").dir = status.direction;
  document.addEventListener("keydown", onKey);
  $("correct").addEventListener("shown", () => (show(), focus(), setTimeout(follow)));
  $("accept").addEventListener("click", (event) => (event.detail > 1 ? focus() : accept()));
  $("skip").addEventListener("click", skip);
  $("play").addEventListener("click", guarded(() => (focus(), play(place.sentence))));
  $("go").addEventListener("submit", (event) => (event.preventDefault(), open($("line").valueAsNumber - 1), event.target.reset()));
  $("order").addEventListener("change", () => ((place.order = $("order").value), focus()));
  if (place.sentence) show();
  await follow();
  focus();
}

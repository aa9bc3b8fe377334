// The sentence letter by letter. Site k follows unit k, and is a box of its own in every script.

import { state, update } from "../state.js";
import { html } from "../vendor/htm-preact.js";
import { toggleBoundary, toggleMorpheme } from "../work/editing.js";
import { lastUnits, morphemeEnds, unitsOf } from "../work/words.js";
import { classes } from "./parts.js";

const JOINER = "\u200d";

// What each site is: the end of a word, the end of a morpheme, or nothing.
function kindsOfSites(words) {
  const kinds = [];
  for (const [index, last] of lastUnits(words).entries()) {
    const first = last + 1 - words[index].units.length;
    for (const count of morphemeEnds(words[index])) kinds[first + count - 1] = "morpheme";
    kinds[last] = "word";
  }
  return kinds;
}

export function Letters() {
  const { words, sites, runs, direction } = state.sentence;
  const units = unitsOf(words);
  const kinds = kindsOfSites(words);

  // A joiner gives a letter in a box of its own the shape that it has in its word.
  const joinerAt = (index) => (sites[index]?.isJoined && kinds[index] !== "word" ? JOINER : "");
  const unit = (index) =>
    html`<span class="unit" onClick=${() => update({ cursor: index })}>${joinerAt(index - 1) + units[index] + joinerAt(index)}</span>`;

  function site(index) {
    if (!sites[index]) return null;
    const { isFixed, isDoubtful } = sites[index];
    const flags = {
      site: true,
      word: kinds[index] === "word",
      morpheme: kinds[index] === "morpheme",
    };
    const names = classes({
      ...flags,
      fixed: isFixed,
      doubt: isDoubtful,
      cursor: index === state.cursor,
    });
    const toggle = (event) => (event.shiftKey ? toggleMorpheme(index) : toggleBoundary(index));
    return html`<span class=${names} data-site=${index} onClick=${toggle}></span>`;
  }

  let next = 0;
  function run([ownDirection, count]) {
    const indices = [...Array(count).keys()].map((offset) => next + offset);
    const last = indices.at(-1);
    next += count;
    const pair = (index) =>
      html`<span class="pair">${unit(index)}${index < last && site(index)}</span>`;
    // The site after a run stands between the two runs, whichever way they go.
    return html`<bdi dir=${ownDirection}>${indices.map(pair)}</bdi>${site(last)}`;
  }

  return html`<div id="letters" class=${state.status.findsWords ? "large" : ""} dir=${direction}>${runs.map(run)}</div>`;
}

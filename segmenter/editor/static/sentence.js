// Drawing a sentence, and finding the sites in it. Site k follows unit k.

import { $, make } from "./page.js";

export const [NOTHING, WORD, MORPHEME] = [0, 1, 2];
const SIGNS = ["", " ", "-"];
const NAMES = ["no boundary", "word boundary", "morpheme boundary"];
const DOUBTFUL = 0.1;

const gaps = () => [...$("sentence").querySelectorAll(".gap")];
export const isDoubtful = (sentence, site) => sentence.doubts[site] >= DOUBTFUL;

export function draw(sentence, cursor) {
  const { units, marks, fixed } = sentence;
  const pieces = units.flatMap((unit, site) => {
    const flags = {
      word: marks[site] === WORD,
      morpheme: marks[site] === MORPHEME,
      fixed: fixed[site],
      doubt: isDoubtful(sentence, site),
      cursor: site === cursor,
    };
    const className = ["gap", ...Object.keys(flags).filter((name) => flags[name])].join(" ");
    return [unit, make("span", { className }, SIGNS[marks[site]])];
  });
  $("sentence").replaceChildren(...pieces.slice(0, -1));
  const side = (start, end) => units.slice(Math.max(start, 0), end).join("");
  $("spoken").textContent = `${side(cursor - 3, cursor + 1)}, ${NAMES[marks[cursor]]}, ${side(cursor + 1, cursor + 5)}`;
  gaps()[cursor]?.scrollIntoView({ block: "nearest" });
}

// By distance on the screen, which holds for any direction of writing.
export function siteAt({ clientX, clientY }) {
  const distances = gaps().map((gap) => {
    const box = gap.getBoundingClientRect();
    const outside = (value, low, high) => Math.max(low - value, value - high, 0);
    return Math.hypot(outside(clientX, box.left, box.right), outside(clientY, box.top, box.bottom));
  });
  const nearest = Math.min(...distances);
  return nearest < 32 ? distances.indexOf(nearest) : -1;
}

export function hover(site) {
  gaps().forEach((gap, index) => gap.classList.toggle("hover", index === site));
}

// Edits to a sentence's words. Each function returns new words, and changes nothing.

const NO_LINES = { forms: "", glosses: "", categories: "" };
const EDGE_PUNCTUATION = /^[^\p{L}\p{M}\p{N}'’]+|[^\p{L}\p{M}\p{N}'’]+$/gu;

export const unitsOf = (words) => words.flatMap((word) => word.units);

// The index of each word's last unit.
export function lastUnits(words) {
  let count = 0;
  return words.map((word) => {
    count += word.units.length;
    return count - 1;
  });
}

export const wordAt = (words, unit) => lastUnits(words).findIndex((last) => last >= unit);

function newWord(units) {
  return {
    text: units.join(""),
    units,
    lines: NO_LINES,
    typed: [],
    state: "open",
    alternatives: [],
  };
}

// How many of its word's units stand before the site.
function unitsBefore(words, site) {
  const index = wordAt(words, site);
  return words[index].units.length - (lastUnits(words)[index] - site);
}

export function withBoundaryToggled(words, site) {
  const index = wordAt(words, site);
  const { units } = words[index];
  const count = unitsBefore(words, site);
  if (count === units.length) {
    return words.toSpliced(index, 2, newWord([...units, ...words[index + 1].units]));
  }
  return words.toSpliced(index, 1, newWord(units.slice(0, count)), newWord(units.slice(count)));
}

export function withLines(words, index, lines) {
  const word = words[index];
  const typed = [...new Set([...word.typed, ...Object.keys(lines)])];
  return words.with(index, { ...word, lines: { ...word.lines, ...lines }, typed });
}

const plain = (text) => text.replace(EDGE_PUNCTUATION, "").replace(/[-=~]/g, "").toLowerCase();

// After how many units a morpheme ends, if the morphemes spell the word.
export function morphemeEnds({ units, text, lines }) {
  if (plain(lines.forms) !== plain(text)) return [];
  const forms = lines.forms.split(/[-=~]/);
  const beginnings = forms.slice(1).map((_, count) => plain(forms.slice(0, count + 1).join("")));
  const isEnd = (count) =>
    plain(units[count]) &&
    plain(units[count - 1]) &&
    beginnings.includes(plain(units.slice(0, count).join("")));
  return [...units.keys()].slice(1).filter(isEnd);
}

export function withMorphemeToggled(words, site) {
  const index = wordAt(words, site);
  const count = unitsBefore(words, site);
  const ends = morphemeEnds(words[index]);
  const wanted = ends.includes(count) ? ends.filter((end) => end !== count) : [...ends, count];
  const marked = words[index].units.map((unit, at) => (wanted.includes(at) ? `-${unit}` : unit));
  return withLines(words, index, { forms: marked.join("").replace(EDGE_PUNCTUATION, "") });
}

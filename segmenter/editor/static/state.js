// All that this tab knows. What it knows of the project is only ever the server's last answer.

export const state = {
  status: null,
  isAnswering: true,
  view: "work",
  file: null, // the one that the view of texts shows
  byDoubt: true,

  // The sentence at hand, as the server gave it, and with this tab's newest typing in its words.
  sentence: null,
  isFinished: false,
  shownAt: 0,
  cursor: 0, // the index of a unit, which stands for its word and for the site after it
  hasUnsentTyping: false,
  typingSteps: [], // the sentence's words before each edit
  undoneSteps: [],

  changes: [], // the numbers of those that this tab has made
  undoneChanges: [],
  doing: "", // what the server has been asked to store, until it answers
  said: "",
  notes: [],
  problem: "",
  question: null, // its text, and what to do if the user agrees
};

let draw = () => {};

export function onChange(listener) {
  draw = listener;
  draw();
}

export function update(changes) {
  Object.assign(state, changes);
  draw();
}

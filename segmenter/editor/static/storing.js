// Asking the server to change something. The page says that it is done only when the answer does.

import { ask, inTurn } from "./requests.js";
import { state, update } from "./state.js";

function refused(error, again) {
  const { questions } = error.answer;
  if (questions) {
    update({ question: { text: error.message, agree: () => again(questions) } });
  } else {
    update({ problem: error.message });
  }
  update({ said: "Nothing has been changed." });
}

// One at a time: a second click, while the first is under way, does nothing.
export function store(doing, route, body, { onDone, onRefusal } = {}) {
  if (state.doing) return;
  update({ doing, said: "", notes: [], problem: "", question: null });
  inTurn(async () => {
    try {
      const answer = await ask(route, { ...body, ticket: crypto.randomUUID() });
      if (answer.change) update({ changes: [...state.changes, answer.change], undoneChanges: [] });
      update({ said: answer.said ?? "", notes: answer.notes ?? [] });
      await onDone?.(answer);
    } catch (error) {
      refused(error, (agreed) => store(doing, route, { ...body, agreed }, { onDone, onRefusal }));
      onRefusal?.(error.answer);
    } finally {
      update({ doing: "" });
    }
  });
}

export function turn(number, isUndo, onDone) {
  store(isUndo ? "Taking it back" : "Bringing it back", "turn", { number, isUndo }, { onDone });
}

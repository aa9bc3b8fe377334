// Asking the server. A request that gets no answer is sent again, which does no harm.

import { state, update } from "./state.js";
import { useEffect, useState } from "./vendor/htm-preact.js";

const POLL_MS = 800;
const SILENCE_MS = 5000;

export class Refusal extends Error {
  constructor(answer) {
    super(answer.error);
    this.answer = answer;
  }
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// The answer, or null if none came.
async function sent(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(route, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal,
    });
    return await response.json();
  } catch {
    return null;
  }
}

function takeStatus({ status }) {
  if (status && status.tick >= (state.status?.tick ?? -1)) update({ status, isAnswering: true });
}

export async function ask(route, body = {}) {
  let answer = await sent(route, body);
  while (!answer) {
    update({ isAnswering: false });
    await pause(POLL_MS);
    answer = await sent(route, body);
  }
  if (answer.error) throw new Refusal(answer);
  takeStatus(answer);
  return answer;
}

let lastInTurn = Promise.resolve();

// Tasks run one after another, so that the server hears of things in the order in which they were done.
export function inTurn(task) {
  const result = lastInTurn.then(task);
  lastInTurn = result.catch((error) => update({ problem: error.message }));
  return lastInTurn;
}

export async function keepUp(afterwards) {
  while (true) {
    const answer = await sent("status", {}, AbortSignal.timeout(SILENCE_MS));
    if (answer?.status) {
      takeStatus(answer);
      afterwards();
    } else {
      update({ isAnswering: false });
    }
    await pause(POLL_MS);
  }
}

// For a view: the answer to a request, which is asked again whenever `watched` changes.
// `isCurrent` is false while the answer is still that of an earlier request.
export function useAnswer(route, body, watched = state.status.stamp) {
  const request = JSON.stringify([route, body, watched]);
  const [found, setFound] = useState({});
  useEffect(() => {
    let isWanted = true;
    const keep = (outcome) => isWanted && setFound({ ...outcome, request });
    ask(route, body).then(
      (answer) => keep({ answer }),
      (error) => keep({ error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [request]);
  return { ...found, isCurrent: found.request === request };
}

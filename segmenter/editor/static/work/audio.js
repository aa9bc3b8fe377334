// Playing a sentence from its recording.

import { update } from "../state.js";

const audio = document.head.appendChild(new Audio());
let timer;

export function stopPlaying() {
  clearTimeout(timer);
  audio.pause();
}

// While it plays, this stops it.
export async function play({ id, recording }) {
  if (recording?.state !== "ready") return;
  if (!audio.paused) {
    stopPlaying();
    return;
  }
  audio.src = `recording?${new URLSearchParams({ id })}#t=${Math.max(recording.start, 0)}`;
  try {
    await audio.play();
    timer = setTimeout(stopPlaying, 1000 * (recording.end - audio.currentTime));
  } catch (error) {
    if (error.name !== "AbortError")
      update({ problem: `This browser cannot play ${recording.path}` });
  }
}

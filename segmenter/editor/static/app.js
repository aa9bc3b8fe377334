// Following the server's progress, and exporting.

import { start } from "./correct.js";
import { refresh } from "./lexicon.js";
import { $, UNREACHABLE, ask, counted, guarded, make, percent, showProblem, showView } from "./page.js";

const POLL_MILLISECONDS = 700;
const ESTIMATES_SHOWN = 5;
const ENOUGH = 20;
let shown = "";
let version = 0;

function showStatus(status) {
  if (shown === (shown = JSON.stringify(status))) return;
  const { estimates, changed, phrases } = status;
  document.title = `${status.name} · segmenter`;
  for (const key of ["name", "file", "saved"]) $(key).textContent = status[key];
  $("learning").textContent = status.busy && status.ready ? "learning…" : "";
  if (status.error) showProblem(`It cannot learn: ${status.error}`);
  $("estimate").textContent = estimates.length ? percent(estimates.at(-1)[1]) : "";
  const rough = estimates.at(-1)?.[0] < ENOUGH ? ", roughly" : "";
  $("basis").textContent = estimates.length ? `of words right${rough}` : "It needs a few sentences first.";
  $("trend").replaceChildren(
    ...estimates.slice(-ESTIMATES_SHOWN).map(([count, value]) => {
      const bar = make("progress", { value, ariaLabel: `after ${count} sentences` });
      return make("li", { title: `After ${count} sentences` }, make("span", {}, count), bar, percent(value));
    }),
  );
  $("changed").textContent = changed ? counted(changed.count, "line") : "Nothing yet.";
  $("gains").replaceChildren(
    ...(changed?.words ?? []).map(([word, gain]) => make("li", {}, make("bdi", {}, word), `${gain > 0 ? "+" : "−"}${Math.abs(gain)}`)),
  );
  $("everywhere").hidden = !phrases.length;
  $("phrases").replaceChildren(
    ...phrases.map((text) => {
      const onclick = guarded(() => ask("phrase", {}, { text, holds: false }));
      return make("li", {}, make("bdi", {}, text), make("button", { className: "plain", ariaLabel: `Take back ${text}`, onclick }, "take back"));
    }),
  );
}

async function follow() {
  try {
    const status = await ask("status");
    if ($("problem").textContent === UNREACHABLE) showProblem("");
    showStatus(status);
    if (status.version && !version) await start(status);
    if (status.version !== version && !$("lexicon").hidden) await refresh();
    version = status.version;
  } catch (error) {
    showProblem(error.message);
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

const exportRun = guarded(async () => {
  $("make").disabled = true;
  $("made").textContent = "Exporting…";
  const { folder, files } = await ask("export", {}, {}).finally(() => {
    $("make").disabled = false;
    $("made").textContent = "";
  });
  $("made").append("The new run is ", make("bdi", {}, folder));
  $("files").replaceChildren(...files.map((href) => make("li", {}, make("a", { href }, href.split("/").at(-1)))));
});

document.addEventListener("status", (event) => showStatus(event.detail));
for (const button of document.querySelectorAll("nav button")) button.addEventListener("click", () => showView(button.dataset.view));
$("make").addEventListener("click", exportRun);
follow();

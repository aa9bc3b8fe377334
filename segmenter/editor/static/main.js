// Starts the page: it is drawn from the state, and the state follows the server.

import { keepUp } from "./requests.js";
import { onChange, state } from "./state.js";
import { html, render } from "./vendor/htm-preact.js";
import { Frame } from "./views/frame.js";
import { onKey } from "./work/keys.js";
import { followStore } from "./work/moving.js";

onChange(() => render(html`<${Frame} />`, document.body));
document.addEventListener("keydown", onKey);
window.addEventListener("beforeunload", (event) => {
  if (state.hasUnsentTyping) event.preventDefault();
});
keepUp(followStore);

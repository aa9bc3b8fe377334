// What every view uses. The corpus reaches the page only as text nodes.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

export const UNREACHABLE =
  "The server does not answer. All that you accepted is saved: run the command again, and open its new address.";

export function showProblem(text) {
  if ($("problem").textContent !== text) $("problem").textContent = text;
  $("problem").hidden = !text;
}

// A GET, or with a body a POST. An answer that has a status announces it.
export async function ask(route, query = {}, body = undefined) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${route}?${new URLSearchParams(query)}`, options).catch(() => null);
  if (!response || response.status === 404) throw new Error(UNREACHABLE);
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { isConflict: response.status === 409 });
  if (answer.status) document.dispatchEvent(new CustomEvent("status", { detail: answer.status }));
  return answer;
}

// A handler whose failure is shown.
export const guarded = (action) => async (...given) => {
  try {
    showProblem("");
    await action(...given);
  } catch (error) {
    showProblem(error.message);
  }
};

export function showView(name) {
  for (const button of document.querySelectorAll("nav button")) {
    const chosen = button.dataset.view === name;
    button.ariaCurrent = chosen ? "page" : null;
    $(button.dataset.view).hidden = !chosen;
  }
  $(name).dispatchEvent(new Event("shown"));
}

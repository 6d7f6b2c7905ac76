// What the game page's scripts share.

export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const unique = (items) => [...new Set(items)];

export function button(textContent, onclick, className = "") {
  return Object.assign(document.createElement("button"), { type: "button", textContent, onclick, className });
}

// Asks the server about the orders. Throws an error whose message is for the player.
export async function ask(what, fields) {
  const form = one("#orders"), body = new FormData(form);
  body.delete("file");
  for (const [name, value] of Object.entries(fields)) if (value !== undefined) body.set(name, value);
  const response = await fetch(`${form.dataset.url}/${what}`, { method: "POST", body }).catch(() => null);
  if (!response) throw new Error("The server cannot be reached.");
  if (response.status === 429) throw new Error((await response.json()).detail);
  if (!response.ok) throw new Error(response.status === 413 ? "It is too long." : "Please open the page afresh.");
  return response.json();
}

// The order box: its live check, and the changes that taps, examples, hints and files make to it.

import { all, ask, one } from "./page.js";

const form = one("#orders"), verdict = one("#verdict");
export const box = one("#box");
// Sends "changed" when the text changes, and "checked" with the server's overview of what may follow it.
export const news = new EventTarget();

const lineStart = (at) => box.value.slice(0, at).lastIndexOf("\n") + 1;
export const beforeCaret = () => box.value.slice(lineStart(box.selectionEnd), box.selectionEnd).split(/;|\bthen |\belse /i).pop().trimStart();

export function replace(text, from, to) {
  box.setRangeText(text, from, to, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// Requests go one at a time, so that each change starts from the last, and checks do not queue up ahead of sending.
let queue = Promise.resolve(), changes = 0, checked = null, timer;
const earlier = [];

async function request(fields, isChange) {
  const sent = box.value;
  if (!isChange && sent === checked) return true;
  const answer = await ask("check", { act: "check", ...fields });
  // The player has typed meanwhile. An order can still be added, but any other change may miss its mark.
  if (box.value !== sent) return isChange && fields.replaces === undefined && request(fields, true);
  if (isChange) {
    earlier.push({ before: sent, after: answer.orders });
    replace(answer.orders, 0, sent.length);
  }
  checked = box.value;
  // The server's own template, in which all text is escaped.
  verdict.innerHTML = answer.verdict;
  verdict.classList.remove("stale");
  offerExamples();
  news.dispatchEvent(new CustomEvent("checked", { detail: answer.overview }));
  return true;
}

// Resolves to whether it went through.
function inTurn(fields, isChange) {
  changes += isChange;
  queue = queue.then(() => request(fields, isChange)).catch((error) => {
    verdict.textContent = `That could not be ${isChange ? "written" : "checked"}. ${error.message}`;
    verdict.classList.remove("stale");
    news.dispatchEvent(new CustomEvent("failed", { detail: verdict.textContent }));
    return false;
  }).finally(() => (changes -= isChange));
  return queue;
}

export const check = () => inTurn({}, false);
export const isCheckDue = () => changes > 0 || checked !== box.value;
// Adds an order, or puts it in place of the one with that index. An empty order removes that one.
export const write = (order, replaces) => inTurn({ order, replaces }, true);
export const mayUndo = () => earlier.at(-1)?.after === box.value;

export function undo() {
  replace(earlier.pop().before, 0, box.value.length);
  return check();
}

function offerExamples() {
  for (const code of all("code[data-write]")) Object.assign(code, { role: "button", tabIndex: 0, title: "Write this order" });
}

function useExample(event) {
  const example = event.target.closest("[data-write]");
  if (!example || (event.key && (example.tagName === "BUTTON" || !["Enter", " "].includes(event.key)))) return;
  event.preventDefault();
  if (event.detail > 1) return;
  const order = example.dataset.write;
  if (order.endsWith(" ")) {
    // The opening of an order, for the player to finish. Nothing is read after the word that ends a turn.
    const ending = /^(end|done|pass|ready)\s*$/im.exec(box.value), at = ending?.index ?? box.value.length;
    replace((at > lineStart(at) ? "\n" : "") + order + (ending ? "\n" : ""), at, at);
    box.focus();
    if (ending) box.selectionStart = box.selectionEnd = box.selectionEnd - 1;
  } else write(order);
  box.scrollIntoView({ block: "nearest" });
}

function onSubmit(event) {
  const { name, value } = event.submitter ?? {};
  if (name === "mend") inTurn({ mend: value }, true);
  else if (value === "hint") inTurn({ act: value }, true);
  else if (value === "check") {
    checked = null;
    check();
  } else if (changes) {
    // A tap that is still on its way belongs to what is sent.
    queue.then((isWritten) => isWritten && form.requestSubmit(event.submitter));
  } else return;
  event.preventDefault();
}

export function setUpBox() {
  const finish = one("[data-default]"), label = finish?.textContent;
  const relabel = () => finish && (finish.textContent = box.value.trim() ? label : `Just “${finish.dataset.default}”`);
  box.addEventListener("input", () => {
    relabel();
    checked = null;
    verdict.classList.add("stale");
    news.dispatchEvent(new Event("changed"));
    clearTimeout(timer);
    timer = setTimeout(check, 600);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) form.querySelector("[value=send]").click();
  });
  form.file.addEventListener("change", () => {
    const [file] = form.file.files;
    form.file.value = "";
    if (file) inTurn({ file }, true);
  });
  form.addEventListener("submit", onSubmit);
  for (const type of ["click", "keydown"]) document.addEventListener(type, useExample);
  offerExamples();
  box.selectionStart = box.selectionEnd = box.value.length;
  relabel();
  // The verdict that the page came with may hold an offer, so it stays until the text changes.
  checked = box.value;
}

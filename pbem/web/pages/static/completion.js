// Suggests the next words of the order that is being typed, from the choices that follow the lines above it.

import { beforeCaret, box, replace } from "./box.js";
import { all, ask, button, one, unique } from "./page.js";

const MOST = 40;
let forms, verbs, names, offered = [], above = null, orders = [];

const lineBefore = () => box.value.slice(0, box.selectionEnd - beforeCaret().length).trim();
const startsWith = (text, start) => text.toLowerCase().startsWith(start.toLowerCase());
const formOf = (typed) => forms.find(([word]) => startsWith(typed, `${word} `));
const joinersOf = (form) => form?.[1].match(/\b[a-z]+\b/g) ?? [];

// The words of an order in runs: the verb, each name, and each joining word with the name after it.
const phrasesOf = (order) => order.match(/^\S+|\b[a-z]+ \S+(?: [^a-z\s]\S*)*|\S+(?: [^a-z\s]\S*)*/g);

// Each is the words to show, how many typed characters they replace, and whether they finish the order.
function fromChoices(typed) {
  const found = new Map();
  for (const order of orders.filter((order) => order.length > typed.length && startsWith(order, typed))) {
    let start = 0;
    for (const words of phrasesOf(order)) {
      const stop = start + words.length;
      if (stop > typed.length) {
        found.set(words, { words, length: Math.max(0, typed.length - start), gap: start > typed.length, isLast: stop === order.length && found.get(words)?.isLast !== false });
        break;
      }
      start = stop + 1;
    }
  }
  return [...found.values()];
}

// For what no list of choices has: standing orders, conditions, decks and questions.
function fromNames(typed) {
  const form = formOf(typed), found = [];
  const offer = (candidates, part) => found.push(...candidates.filter((words) => startsWith(words, part) && words.length > part.length).map((words) => ({ words, length: part.length })));
  if (!typed.includes(" ")) offer(forms.map(([word]) => word), typed);
  const pieces = all(".board [data-piece]").map((piece) => piece.dataset.piece);
  // A name may be several words, so each word of the line is tried as its start.
  for (const { index } of typed.matchAll(/ (?=\S)/g)) {
    const part = typed.slice(index + 1), followsVerb = index === form?.[0].length && verbs.includes(form[0]);
    if (part.length >= (followsVerb ? 3 : 1)) offer([...pieces, ...joinersOf(form).slice(1), ...names], part);
  }
  return found;
}

function show() {
  const typed = beforeCaret(), form = formOf(typed), legal = fromChoices(typed);
  one("#usage").textContent = form ? `${form[1]}: ${form[2]}` : "";
  const others = typed && !(legal.length && typed.includes(" ")) ? fromNames(typed) : [];
  const every = [...legal, ...others];
  offered = unique(every.map(({ words }) => words)).slice(0, MOST).map((words) => every.find((each) => each.words === words));
  one("#suggestions").replaceChildren(
    // Taking no focus keeps a phone's keyboard open.
    ...offered.map((each) => Object.assign(button(each.words, () => accept(each)), { onmousedown: (event) => event.preventDefault() })),
  );
}

async function refresh() {
  const draft = lineBefore();
  if (draft === above || !one("#orders").prompt.value) return show();
  [above, orders] = [draft, []];
  show();
  const overview = await ask("choices", { orders: draft }).catch(() => null);
  if (above !== draft) return;
  orders = overview?.choices.filter((choice) => !choice.unlikely).map((choice) => choice.order) ?? [];
  show();
}

function accept({ words, length, gap, isLast }) {
  box.focus();
  const atEnd = !box.value.slice(box.selectionEnd).split("\n")[0];
  replace((gap ? " " : "") + words + (isLast && atEnd ? "\n" : " "), box.selectionEnd - length, box.selectionEnd);
}

// A tap on the board adds its name to an unfinished order, and never to a whole one. Returns whether it did.
export function addName(name) {
  const typed = beforeCaret(), last = typed.trim().split(" ").at(-1).toLowerCase();
  if (!/\S $/.test(typed)) return false;
  const fitting = orders.filter((order) => startsWith(order, typed) && ` ${order.slice(typed.length)} `.includes(` ${name} `));
  const wantsName = /,$|^(if|and)$/.test(last) || forms.some(([word]) => word === last) || joinersOf(formOf(typed)).includes(last);
  if (fitting.length === 1) replace(`${fitting[0]}\n`, box.selectionEnd - typed.length, box.selectionEnd);
  else if (wantsName) replace(`${name} `, box.selectionEnd, box.selectionEnd);
  return fitting.length === 1 || wantsName;
}

export function setUpCompletion() {
  ({ forms, verbs, names } = JSON.parse(one("#orders").dataset.vocabulary));
  const whileTyping = () => (document.activeElement === box ? refresh() : one("#suggestions").replaceChildren());
  for (const type of ["input", "focus", "click", "keyup"]) box.addEventListener(type, whileTyping);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Tab" || event.shiftKey || !offered[0]?.length) return;
    event.preventDefault();
    accept(offered[0]);
  });
}

// Writing orders by taps: pick a piece or a card, then where it goes or what it aims at. The server lists what is legal.

import * as board from "./board.js";
import { box, check, isCheckDue, mayUndo, news, undo, write } from "./box.js";
import { addName } from "./completion.js";
import { all, ask, button, one, unique } from "./page.js";
import { pointers } from "./pointers.js";
import { makeTappable, reported } from "./tables.js";

const status = one("#pointing"), chips = one("#chips");
// More orders than this are marked on the board, and become buttons only on request.
const FEW = 4, MOST_CHIPS = 300;
let overview = { choices: [], names: [], drafted: [] };
// The piece or card that is picked: its `name`, its `choices`, its `own` orders in the draft, and a `target` so far.
let picked = null;
// A mark may be renamed by its move, as "all at 4,4" is. By its new name: its `name` and `place` before, and that `order`.
const renamed = new Map();
// Taps are handled in order, each once the server has answered the last.
let taps = Promise.resolve(), waiting = 0;

function inOrder(work) {
  chips.ariaBusy = ++waiting > 0;
  taps = taps.then(async () => {
    if (isCheckDue()) await check();
    await work();
  }).catch((error) => say(error.message, true)).finally(() => (chips.ariaBusy = --waiting > 0));
}

// Orders that no piece gives may be grouped under their verb.
const subjectOf = (choice) => choice.card ?? choice.piece ?? overview.names.find((name) => name === choice.verb);
const likely = (choices) => choices.filter((choice) => !choice.unlikely);
const isOnBoard = (name) => board.pieces(name).length > 0;
// A move toward a piece, which nearly any piece can be the goal of. It is no aim to mark, and gives way to an attack.
const isApproach = (choice) => Boolean(choice.target && isPlain(choice) && !choice.card);
// A game that lists no choices for its pieces may still give them orders in its picture.
const ownPieces = () => board.pieces().filter((piece) => piece.matches("[data-on-place], [data-on-piece]") || overview.names.includes(piece.dataset.piece)).map((piece) => piece.dataset.piece);
const isPlain = (choice) => Boolean(picked?.moves.has(choice.verb));
const sentence = (text) => text.replace(/\.?$/, ".");
const chip = (text, work, className) => button(text, (event) => event.detail < 2 && inOrder(work), className);

// The tray

function say(text, isBad = false) {
  status.textContent = text;
  status.classList.toggle("bad", isBad);
}

function offer(buttons, isLong = false) {
  const hadFocus = chips.contains(document.activeElement);
  chips.replaceChildren(...buttons);
  chips.classList.toggle("long", isLong);
  chips.scrollTop = 0;
  if (hadFocus) (chips.querySelector("button:not(.control)") ?? chips.firstElementChild ?? box).focus({ preventScroll: true });
}

const cancel = () => chip("Cancel", () => rest(), "control");
// Where the picked piece stands goes without saying.
const short = (text) => (picked?.piece ? text.replaceAll(new RegExp(` at ${picked.piece.dataset.place.replace(/\W/g, "\\$&")}(?!\\w)`, "g"), "") : text);
const who = ({ part, order }) => (part && !order.includes(part) && !picked?.part ? ` (${short(part)})` : "");
const orderChip = (choice, prefix = "") => chip(prefix + short(choice.order) + who(choice), () => give(choice));
const removal = ({ index, order }) => chip(`Remove: ${order}`, async () => (await write("", index)) && rest(`Removed: ${order}.`), "control");

function markChoices(choices, elements = []) {
  const narrows = (choice) => choice.target && !picked?.target;
  const placed = choices.filter((choice) => choice.place && !choice.distant && !narrows(choice));
  board.mark({
    picked: elements,
    reach: likely(placed).map((choice) => choice.place),
    unlikely: placed.filter((choice) => choice.unlikely).map((choice) => choice.place),
    targets: likely(choices).filter((choice) => narrows(choice) && !isApproach(choice)).map((choice) => choice.target),
  });
}

// With nothing picked: the hand, the pieces that can act, and the orders that need neither.
function rest(text = "", first = []) {
  picked = null;
  const { choices, names, drafted } = overview, free = choices.filter((choice) => !subjectOf(choice));
  const unlisted = ownPieces().filter((name) => !names.includes(name));
  const able = new Set([...likely(choices).map(subjectOf).filter(Boolean), ...unlisted]), subjects = unique([...able, ...names]);
  const faults = one("#verdict .bad") ? [chip("See what is wrong", () => one("#verdict").scrollIntoView({ block: "center" }), "bad")] : [];
  const [pointed, plain] = [true, false].map((isPointed) => free.filter((choice) => Boolean(choice.target ? isOnBoard(choice.target) : choice.place && board.places(choice.place).length) === isPointed));
  const subjectChip = (name) => chip(name, () => pick(name), !able.has(name) ? "idle" : isOnBoard(name) ? "piece" : "playable");
  // On a phone, the buttons would hide the check of what is being typed.
  const isTyping = document.activeElement === box && getComputedStyle(one("#tray")).position === "fixed";
  markChoices(free);
  offer(isTyping ? [...faults, chip("Show the buttons", () => (box.blur(), rest()), "control")] : [
    ...faults,
    ...(mayUndo() ? [button("Undo", () => inOrder(async () => mayUndo() && (await undo()) && rest("Undone.")), "control")] : []),
    ...(drafted.length ? [chip(`${drafted.length} order${drafted.length > 1 ? "s" : ""}`, listDraft, "control")] : []),
    ...first,
    ...subjects.filter((name) => !isOnBoard(name)).map(subjectChip),
    ...byVerb(likely(plain)),
    ...(pointed.length > FEW ? [listing(pointed)] : pointed.map((choice) => orderChip(choice))),
    ...subjects.filter((name) => isOnBoard(name) && able.has(name)).map(subjectChip),
    ...byVerb(plain.filter((choice) => choice.unlikely)),
  ]);
  const verbs = unique(pointed.map((choice) => choice.verb)).join(" or ");
  const things = [[...able].some(isOnBoard) && "one of your pieces", pointed.length && `a marked place to ${verbs} it`, (able.size || plain.length) && "a button below"].filter(Boolean);
  const next = things.length ? `Tap ${things.join(", or ")}.` : drafted.length ? "Now send your orders." : "There is nothing to tap just now.";
  say([text, faults.length ? "Your orders have a fault." : text && things.length ? "" : next].join(" ").trim(), faults.length > 0);
}

function listDraft() {
  say("Your orders so far. None is played until you send them.");
  offer([chip("Back", () => rest(), "control"), ...overview.drafted.map(removal)], true);
}

// Where the orders are many, those of one verb share a button.
function byVerb(choices) {
  const verbs = unique(choices.map((choice) => choice.verb));
  return verbs.flatMap((verb) => {
    const some = choices.filter((choice) => choice.verb === verb);
    return (verbs.length > 1 || picked?.piece) && some.length > 2 && choices.length > FEW ? [listing(some, `${verb}…`, "")] : some.slice(0, MOST_CHIPS).map((choice) => orderChip(choice));
  });
}

function listing(choices, label = `List all ${choices.length}`, className = "control") {
  return chip(label, () => {
    const sorted = [...likely(choices), ...choices.filter((choice) => choice.unlikely)];
    offer([cancel(), ...sorted.slice(0, MOST_CHIPS).map((choice) => orderChip(choice))], true);
  }, className);
}

// Picking

// Of two choices that one tap could mean, a second move replaces the first, and all else is added if it can be.
// Where journeys take several turns, a piece has one errand, so any new goal replaces the last.
function distinct(choices, own) {
  const travels = choices.some((choice) => choice.distant);
  const isAgain = (choice) => choice.place && !choice.target && own[0]?.place && !choice.card && (choice.part ?? null) === own[0].part && (choice.verb === own[0].verb || travels);
  const rank = (choice) => (choice.replaces === undefined ? 1 : isAgain(choice) && choice.replaces === own[0].index ? 0 : 2);
  const kept = new Map();
  for (const choice of choices.toSorted((a, b) => rank(a) - rank(b))) {
    const replaced = own.find(({ index }) => index === choice.replaces);
    const isOffered = !replaced || replaced.verb === choice.verb || replaced === own[0];
    if (isOffered && !kept.has(choice.order)) kept.set(choice.order, choice);
  }
  return [...kept.values()];
}

async function choicesOf(name) {
  const now = await ask("choices", { piece: name }), was = renamed.get(name);
  const moved = !now.own.length && overview.drafted.find(({ order }) => order === was?.order);
  if (!moved) return now;
  const then = await ask("choices", { piece: was.name, replaces: moved.index });
  // They are now the whole of a mark, and no part of one.
  const whole = (some) => some.map((each) => ({ ...each, part: null }));
  const instead = then.choices.filter((choice) => choice.replaces === moved.index);
  return { choices: [...now.choices, ...whole(instead)], own: whole(then.own.filter(({ index }) => index === moved.index)) };
}

async function pick(name, element, first = []) {
  board.mark({ picked: board.pieces(name) });
  const { choices, own } = await choicesOf(name);
  const piece = element ?? board.pieces(name)[0];
  const moves = new Set(choices.filter((choice) => choice.place && !choice.target && piece?.dataset.onPlace?.startsWith(`${choice.verb} `)).map((choice) => choice.verb));
  picked = { name, own, choices: distinct(choices, own), piece, moves };
  const stacked = unique(board.piecesAt(piece?.dataset.place).map((each) => each.dataset.piece)).filter((other) => other !== name && ownPieces().includes(other));
  showPicked(piece ? board.describe(piece) : reported(name), [...first, ...own.map(removal), ...stacked.map((other) => chip(other, () => pick(other)))]);
  board.reveal(element);
  // Only the rules can say what is against a card.
  const { reason, isRead } = choices.length || piece ? {} : await ask("choices", { order: `play ${name}` });
  if (reason && isRead) say(`${reason} ${reported(name)}`);
}

function showPicked(about, first = []) {
  const { name, choices, piece, target } = picked;
  const isMarked = ({ place, target }) => (target ? target !== name && isOnBoard(target) : place && place !== piece?.dataset.place && board.places(place).length);
  const [marked, unmarked] = [true, false].map((wanted) => choices.filter((choice) => Boolean(isMarked(choice)) === wanted));
  // Where one mark stands for several units, a button narrows the choices to some of them.
  const parts = picked.part ? [] : unique(choices.map((choice) => choice.part).filter(Boolean));
  const narrow = (part) => {
    picked = { ...picked, part, choices: choices.filter((choice) => choice.part === part) };
    showPicked(sentence(part));
  };
  const shown = choices.length <= FEW ? choices : likely(unmarked).filter((choice) => !parts.includes(choice.part));
  markChoices(marked, [...board.pieces(name), ...(target ? board.pieces(target) : [])]);
  offer([cancel(), ...first, ...parts.map((part) => chip(short(part), () => narrow(part), "playable")), ...byVerb(shown), ...(shown.length < choices.length ? [listing(choices)] : [])]);
  const goals = [all(".board .reach").length && "a dot", all(".board .target").length && "a ringed piece", shown.length + parts.length && "a button"].filter(Boolean);
  const far = choices.find((choice) => choice.distant);
  const next = goals.length ? `Tap ${goals.join(", ").replace(/, (?!.*,)/, " or ")}.` : choices.length ? "" : piece ? "It can do no more now." : "It cannot be used now.";
  say([about, next, far && `Tap any other place to ${far.verb} there.`].filter(Boolean).join(" "));
}

function difference(choice, other) {
  if (other.part && other.part !== choice.part) return other.part;
  const [before, words] = [choice, other].map(({ order }) => order.split(" "));
  const same = words.findIndex((word, at) => word !== before[at]);
  return same > 1 ? `… ${words.slice(same - 1).join(" ")}` : other.order;
}

// `others` differ from it only in a detail, such as a facing, and can still take its place.
async function give(choice, others = []) {
  const names = overview.names, place = choice.piece && (board.pieces(choice.piece)[0]?.dataset.place ?? renamed.get(picked?.name)?.place);
  if (!(await write(choice.order, choice.replaces))) return;
  const fresh = place && !choice.card ? overview.names.filter((name) => !names.includes(name) && board.pieces(name)[0]?.dataset.place !== place) : [];
  for (const name of fresh) renamed.set(name, { name: choice.piece, place, order: choice.order });
  const index = choice.replaces ?? overview.drafted.at(-1)?.index;
  const instead = others.filter((other) => other.order !== choice.order).map((other) => ({ ...other, replaces: index }));
  const variants = instead.length > FEW ? [listing(instead, "Other ways…")] : instead.map((other) => chip(`or ${difference(choice, other)}`, () => give(other, others)));
  rest(sentence(`${choice.replaces === undefined ? "Added" : "Changed to"}: ${choice.order}`), variants);
}

// Tapping

function meantBy(element, choices) {
  const { piece, place } = element.dataset;
  const aimed = piece && !picked?.target ? choices.filter((choice) => choice.target === piece) : [];
  const placed = choices.filter((choice) => choice.place === place && (choice.target ?? null) === (picked?.target ?? null));
  return [likely(aimed).filter((choice) => !isApproach(choice)), likely(placed), likely(aimed), aimed, placed].find((some) => some.length) ?? [];
}

async function choose(fitting, element) {
  const whole = fitting.filter((choice) => !choice.part), meant = whole.length ? whole : fitting;
  const [{ target, unlikely }] = meant, kinds = unique(meant.map((choice) => `${choice.verb} ${choice.part ?? ""} ${choice.card}`));
  if (picked && target && !picked.target && kinds.length === 1 && unique(meant.map((choice) => choice.place)).length > 1) {
    picked = { ...picked, target, choices: meant };
    return showPicked(`${picked.name} on ${target}.`);
  }
  if (kinds.length === 1 && !unlikely) return give(meant[0], fitting);
  say(`${unlikely ? "This is seldom meant, so tap it again below." : "Which order?"} ${board.describe(element)}`);
  const sorted = fitting.toSorted((a, b) => isPlain(a) - isPlain(b));
  offer([cancel(), ...sorted.slice(0, MOST_CHIPS).map((choice) => orderChip(choice))], true);
  if (picked) markChoices(picked.choices, [...board.pieces(picked.name), element]);
}

// No choice covers the tap, so the rules are asked about the picture's own order for it.
async function tryOut(element) {
  const { piece, place } = element.dataset, { onPiece, onPlace } = picked.piece?.dataset ?? {};
  const order = piece && onPiece ? onPiece.replace("{piece}", () => piece) : onPlace?.replace("{place}", () => place);
  if (!order) return say(`${picked.name} cannot be used there. ${board.describe(element)}`, true);
  const replaces = picked.own.find((own) => order.startsWith(`${own.verb} `) && !own.part)?.index;
  const answer = await ask("choices", { order, replaces });
  if (answer.order) return give({ order, replaces });
  showPicked("", answer.suggestion ? [orderChip({ order: answer.suggestion, replaces })] : []);
  say(answer.reason, true);
}

async function tap(element) {
  const name = element.dataset.piece;
  const isOwn = ownPieces().includes(name);
  const meant = meantBy(element, picked?.choices ?? overview.choices.filter((choice) => !subjectOf(choice)));
  if (picked?.piece && name === picked.name && !picked.target) return rest();
  // Another piece of one's own is most often a change of mind, though the first may be meant to go there.
  if (isOwn && (!meant.length || (picked?.piece && !picked.target))) return pick(name, element, likely(meant).slice(0, FEW).map((choice) => orderChip(choice, "Or ")));
  if (meant.length) return choose(meant, element);
  if (picked) return tryOut(element);
  const standing = board.piecesAt(element.dataset.place).filter((piece) => piece !== element);
  const aimed = name ? likely(overview.choices).filter((choice) => choice.target === name) : [];
  rest(unique([element, ...standing].map(board.describe)).join(" "), aimed.slice(0, MOST_CHIPS).map((choice) => orderChip(choice)));
}

export function onTap(element) {
  if (!element) return;
  if (box && !picked && addName(element.dataset.piece ?? element.dataset.place)) return say(board.describe(element));
  if (!chips) return say(board.describe(element));
  box.blur();
  const { piece, place } = element.dataset;
  // The board may be redrawn before this tap's turn comes.
  inOrder(() => tap(element.isConnected ? element : (piece && board.pieces(piece)[0]) || board.places(place)[0]));
}

export function onPoint(element) {
  const meant = chips ? meantBy(element, picked?.choices ?? overview.choices.filter((choice) => !subjectOf(choice))) : [];
  const ground = element.dataset.piece ? board.places(element.dataset.place).slice(0, 1) : [];
  say([element, ...ground].map(board.describe).join(" ") + (meant.length ? ` Enter: ${meant[0].order}.` : ""));
}

// The draft on the board

function show(latest) {
  if (!latest) return;
  overview = latest;
  board.draw(overview.picture);
  board.markOrders(pointers(overview, renamed));
  const note = overview.certain ? "As your orders would leave it." : "After your orders. Dice are guessed.";
  if (one("#preview")) one("#preview").textContent = overview.picture ? note : "";
  makeTappable(overview.names, (text, name) => chip(text, () => pick(name), "plain"));
  rest();
}

export const isPicking = () => Boolean(picked);

export function setUpTaps() {
  const form = one("#orders");
  news.addEventListener("checked", ({ detail }) => show(detail));
  news.addEventListener("failed", ({ detail }) => say(detail, true));
  news.addEventListener("changed", () => (picked = null));
  document.addEventListener("keydown", (event) => event.key === "Escape" && inOrder(() => rest()));
  // Buttons come and go, so the second click of a double click may land on one that sends.
  one("#tray").addEventListener("click", (event) => event.detail > 1 && event.target.type === "submit" && event.preventDefault());
  // A tap that is still on its way belongs to what is sent.
  form.addEventListener("submit", (event) => {
    if (!waiting || event.defaultPrevented) return;
    event.preventDefault();
    taps.then(() => (status.matches(".bad") && !box.value) || form.requestSubmit(event.submitter));
  });
  new ResizeObserver(() => {
    const tray = one("#tray"), height = getComputedStyle(tray).position === "fixed" ? tray.offsetHeight : 0;
    document.documentElement.style.setProperty("--tray", `${height}px`);
  }).observe(one("#tray"));
  inOrder(async () => {
    const sent = box.value, first = await ask("choices", {});
    if (box.value === sent) show(first);
  });
}

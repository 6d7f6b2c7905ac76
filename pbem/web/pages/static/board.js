// The picture as a board: what a tap or a key points at, the marks drawn over it, and its zoom. It knows no orders.

import { one } from "./page.js";

const figure = one(".board"), paper = figure?.querySelector(".paper"), zoom = one("#zoom");
const opening = paper?.innerHTML;
// In pixels: how near a piece's centre counts as on it, the smallest place for a finger, and a zoomed place.
const NEAR = 15, SMALL = 22, ZOOMED = 34;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let drawn = opening, cursor = null, isZoomChosen = false;

const svg = () => paper.firstElementChild;
const select = (selector) => [...(paper?.querySelectorAll(selector) ?? [])];
// A place or a piece may be drawn twice, as in a close-up.
export const pieces = (name) => select(name ? `[data-piece="${CSS.escape(name)}"]` : "[data-piece]");
export const places = (name) => select(`:is(rect, path)${name ? `[data-place="${CSS.escape(name)}"]` : "[data-place]"}:not([data-piece])`);
export const piecesAt = (place) => pieces().filter((piece) => piece.dataset.place === place);
const titleOf = (element) => element?.querySelector(":scope > title")?.textContent;

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, size: Math.min(width, height) };
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const least = (items, cost) => items.map((item) => [cost(item), item]).sort((a, b) => a[0] - b[0])[0]?.[1];

export function describe(element) {
  const { place } = element.dataset, kind = titleOf(element.parentElement);
  return titleOf(element) ?? (kind ? `${place}: ${kind}.` : `${place}.`);
}

// With no picture, the one that the page came with.
export function draw(picture) {
  if (!paper || drawn === (picture ?? opening)) return;
  // The server's own drawing, in which all text is escaped.
  paper.innerHTML = drawn = picture ?? opening;
  cursor &&= places(cursor.dataset.place)[cursor.copy];
}

function shape(name, className, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries({ class: className, ...attributes })) element.setAttribute(key, value);
  return element;
}

// Makes a layer of marks. `paint` gets a function that gives an element's centre and radius in the picture's units.
function layer(name, paint) {
  if (!paper) return;
  const matrix = svg().getScreenCTM().inverse();
  const locate = (element) => {
    const at = centre(element), { x, y } = new DOMPoint(at.x, at.y).matrixTransform(matrix);
    return { cx: x, cy: y, r: (at.size / 2) * matrix.a };
  };
  const group = shape("g", `marks ${name}-layer`, {});
  group.append(...paint(locate));
  svg().querySelector(`.${name}-layer`)?.remove();
  svg().append(group);
}

const ring = (at, className) => ["halo", className].map((each) => shape("circle", each, { ...at, r: at.r + 4 }));

// `reach` and `unlikely` are names of places, `targets` names of pieces, and `picked` elements.
export function mark({ picked = [], reach = [], unlikely = [], targets = [] }) {
  const [likely, seldom, aimed] = [reach, unlikely, targets].map((names) => new Set(names));
  const dotted = places().filter(({ dataset }) => likely.has(dataset.place) || seldom.has(dataset.place));
  const aims = pieces().filter(({ dataset }) => aimed.has(dataset.piece));
  layer("choices", (locate) => [
    ...dotted.map((place) => {
      const at = locate(place), className = likely.has(place.dataset.place) ? "dot" : "dot unlikely";
      // A piece's figures stay legible.
      const shift = piecesAt(place.dataset.place).length ? at.r * 0.7 : 0;
      return shape("circle", className, { cx: at.cx + shift, cy: at.cy + shift, r: at.r * 0.33 });
    }),
    ...aims.flatMap((piece) => ring(locate(piece), "aim")),
    ...picked.flatMap((element) => ring(locate(element), "chosen")),
  ]);
  for (const [className, elements] of Object.entries({ picked, reach: dotted, target: aims })) {
    for (const element of select(`.${className}`)) element.classList.remove(className);
    for (const element of elements) element.classList.add(className);
  }
}

// Each order has its `number`, the elements that it is aimed at (`to`), and perhaps those that it starts `from`.
export function markOrders(orders) {
  layer("orders", (locate) => orders.flatMap(({ number, from, to }) => to.flatMap((goal) => {
    const { cx, cy, r } = locate(goal), source = from.find((each) => panelOf(each) === panelOf(goal));
    const start = source && locate(source), corner = { cx: cx - r * 0.8, cy: cy - r * 0.8 };
    const size = Math.min(9, Math.max(6, r * 0.5));
    const text = Object.assign(shape("text", "", { x: corner.cx, y: corner.cy + size / 2, "font-size": size * 1.45 }), { textContent: number });
    const lines = start && Math.hypot(start.cx - cx, start.cy - cy) > r ? [shape("path", "planned", { d: `M${start.cx} ${start.cy}L${cx} ${cy}` })] : [];
    return [...lines, shape("circle", "number", { ...corner, r: size }), text];
  })));
}

const panelOf = (element) => element.closest("svg > *");

function setZoom(isZoomed, focus) {
  figure.classList.remove("zoomed");
  const size = places()[0] ? centre(places()[0]).size : ZOOMED;
  figure.style.setProperty("--zoom", `${Math.max(160, (100 * ZOOMED) / size)}%`);
  zoom.ariaPressed = figure.classList.toggle("zoomed", isZoomed);
  if (!focus) return;
  const at = centre(focus), frame = centre(paper);
  paper.scrollBy(at.x - frame.x, at.y - frame.y);
}

// Brings the marks into view, and zooms in on them where places are too small for a finger.
export function reveal(element) {
  const marked = select(".reach, .target"), focus = element ?? select(".picked").at(-1) ?? marked.at(-1);
  if (!focus) return;
  const ground = places(focus.dataset.place).find((place) => panelOf(place) === panelOf(focus)) ?? focus;
  const isSmall = marked.length && centre(ground).size < SMALL && matchMedia("(pointer: coarse)").matches;
  if ((isSmall && !isZoomChosen) || (!element && zoom.ariaPressed === "true")) setZoom(true, focus);
  const frame = paper.getBoundingClientRect(), tray = one("#tray");
  const floor = tray && getComputedStyle(tray).position === "fixed" ? tray.getBoundingClientRect().top : innerHeight;
  const boxes = [focus, ...marked.filter((each) => panelOf(each) === panelOf(focus))].map((each) => each.getBoundingClientRect());
  const top = Math.max(frame.top, Math.min(...boxes.map((box) => box.top)));
  const bottom = Math.min(frame.bottom, Math.max(...boxes.map((box) => box.bottom)));
  // If the page must move, it goes as far as the board's top, so that it need not move again.
  if (top < 0 || bottom > floor) scrollBy(0, Math.min(top - 8, Math.max(frame.top - 8, bottom + 8 - floor)));
}

// A small piece is hard to hit, so a tap close to its centre counts.
function pointedAt(event) {
  const hit = event.target.closest("[data-place]");
  if (hit?.matches("[data-piece], .reach")) return hit;
  const near = least(pieces(), (piece) => distance(centre(piece), event));
  return near && distance(centre(near), event) <= NEAR ? near : hit;
}

function stepped([dx, dy]) {
  const from = centre(cursor), ahead = (to) => (to.x - from.x) * dx + (to.y - from.y) * dy;
  const candidates = places().filter((place) => panelOf(place) === panelOf(cursor)).map((place) => [place, centre(place)]);
  const aside = (to) => Math.abs((to.x - from.x) * dy + (to.y - from.y) * dx);
  return least(candidates.filter(([, to]) => ahead(to) > 2), ([, to]) => ahead(to) + 2 * aside(to))?.[0];
}

function next(direction) {
  const marked = select(".target, .reach"), wanted = new Set((marked.length ? marked : pieces()).map((each) => each.dataset.place));
  const stops = [...wanted].map((name) => places(name)[0]).filter(Boolean);
  const at = stops.findIndex((place) => place.dataset.place === cursor?.dataset.place);
  return stops.at(at < 0 ? 0 : (at + direction) % stops.length);
}

function moveCursor(place) {
  cursor = Object.assign(place, { copy: places(place.dataset.place).indexOf(place) });
  layer("cursor", (locate) => [shape("circle", "cursor", locate(place))]);
}

const underCursor = () => piecesAt(cursor.dataset.place).find((piece) => panelOf(piece) === panelOf(cursor)) ?? cursor;

// `tap` gets the piece or place that is tapped, and `point` the one that the keyboard has come to.
export function setUpBoard(tap, point) {
  Object.assign(paper, { tabIndex: 0, role: "application", ariaRoleDescription: "board", ariaLabel: svg().getAttribute("aria-label") });
  paper.setAttribute("aria-describedby", "keys");
  paper.addEventListener("click", (event) => tap(pointedAt(event)));
  paper.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (["Enter", " "].includes(event.key) && cursor) tap(underCursor());
    else if (event.key in STEPS || event.key.toLowerCase() === "n") {
      const start = select(".picked")[0] ?? select("[data-on-place]")[0];
      const to = event.key in STEPS ? (cursor ? stepped(STEPS[event.key]) : places(start?.dataset.place)[0]) : next(event.shiftKey ? -1 : 1);
      if (to) moveCursor(to);
      cursor?.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (cursor) point(underCursor());
    } else return;
    event.preventDefault();
  });
  zoom.addEventListener("click", () => {
    isZoomChosen = true;
    setZoom(zoom.ariaPressed !== "true", select(".picked")[0] ?? select("[data-on-place]")[0]);
  });
}

// Shows what pbem.web.replay has rendered. The markup was escaped there; anything else is set as text.
const byId = (id) => document.getElementById(id);
const slider = byId("at"), view = byId("view"), timeline = byId("timeline"), moves = byId("moves");

async function unpacked() {
  const binary = atob(byId("data").textContent), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { sorted, numbers, texts, views } = await unpacked();
const pieces = Array(sorted.length), shown = {};
numbers.forEach((number, index) => (pieces[number] = sorted[index]));

function markup(number) {
  const runs = texts[number];
  let text = "";
  for (let i = 0; i < runs.length; i += 2) text += pieces.slice(runs[i], runs[i] + runs[i + 1]).join("");
  return text;
}

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function row(frame, index) {
  const words = element("span", "", frame.summary);
  if (frame.undone) words.prepend(element("em", "", "Undone: "));
  const link = element("a", "", element("b", "", index + 1), words);
  link.href = `#at=${index + 1}&view=${view.selectedIndex}`;
  return element("li", frame.undone ? "undone" : "", link);
}

function showMoves() {
  if (!moves.open) return;
  if (shown.view !== view.selectedIndex) {
    timeline.replaceChildren();
    views[(shown.view = view.selectedIndex)].forEach((frame, index) => timeline.append(row(frame, index)));
  }
  timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = timeline.children[slider.valueAsNumber - 1];
  current.firstChild.setAttribute("aria-current", "step");
  timeline.scrollTop = current.offsetTop - timeline.clientHeight / 2;
}

let noting;
function show(at = slider.valueAsNumber) {
  // The slider keeps it within the game.
  slider.value = at;
  const frame = views[view.selectedIndex][slider.valueAsNumber - 1];
  for (const part of ["picture", "entry", "report"]) {
    if (shown[part] !== frame[part]) byId(part).innerHTML = markup((shown[part] = frame[part]));
  }
  byId("board").hidden = !frame.picture;
  byId("number").value = slider.value;
  showMoves();
  // Browsers limit how often the address may change.
  clearTimeout(noting);
  noting = setTimeout(() => history.replaceState(null, "", `#at=${slider.value}&view=${view.selectedIndex}`), 300);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  view.selectedIndex = Number(asked.get("view"));
  view.selectedIndex = Math.max(0, view.selectedIndex);
  show(parseInt(asked.get("at")) || 2);
}

const steps = {
  first: () => show(1),
  back: () => show(slider.valueAsNumber - 1),
  forward: () => show(slider.valueAsNumber + 1),
  last: () => show(slider.max),
};
function nextView() {
  view.selectedIndex = (view.selectedIndex + 1) % views.length;
  show();
}
const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.forward, End: steps.last, v: nextView, V: nextView };

for (const [id, step] of Object.entries(steps)) byId(id).addEventListener("click", step);
slider.addEventListener("input", () => show());
view.addEventListener("change", () => show());
moves.addEventListener("toggle", showMoves);
byId("zoom").addEventListener("click", ({ target }) => {
  target.setAttribute("aria-pressed", byId("board").classList.toggle("zoomed"));
});
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

followAddress();
byId("needs").hidden = true;
byId("replay").hidden = false;

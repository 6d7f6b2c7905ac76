// The game page's conveniences: writing orders by clicking, completion, the live check, and news. Its forms work without them.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const form = one("#orders"), box = one("#box"), verdict = one("#verdict"), news = one("#moved");

// The order box

const lineStart = (at) => box.value.slice(0, at).lastIndexOf("\n") + 1;
const beforeCaret = () => box.value.slice(lineStart(box.selectionEnd), box.selectionEnd).split(";").pop().trimStart();

function replace(text, from, to) {
  box.setRangeText(text, from, to, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// Nothing is read after the word that ends a turn, so an order goes above it.
function write(order) {
  const ending = /(^|\n)(end|done|pass|ready)\s*$/i.exec(box.value);
  const at = ending ? ending.index + ending[1].length : box.value.length;
  if (ending && order.toLowerCase() === ending[2].toLowerCase()) return;
  const isWhole = !order.endsWith(" ");
  replace((at > lineStart(at) ? "\n" : "") + order + (isWhole || ending ? "\n" : ""), at, at);
  if (!isWhole) {
    box.focus();
    if (ending) box.selectionStart = box.selectionEnd = box.selectionEnd - 1;
  }
}

function offerExamples() {
  for (const code of all("code[data-write]")) Object.assign(code, { role: "button", tabIndex: 0, title: "Write this order" });
}

// Completion

let offered = [];

function complete({ forms, names }) {
  const typed = beforeCaret(), lower = typed.toLowerCase();
  const verb = lower.includes(" ") && forms.find(([word]) => lower.startsWith(`${word} `));
  one("#usage").textContent = verb ? `${verb[1]}: ${verb[2]}` : "";
  const found = new Map();
  const offer = (words, start) => {
    const part = lower.slice(start);
    for (const word of words) {
      if (word.toLowerCase().startsWith(part) && word.length > part.length && !found.has(word)) found.set(word, part.length);
    }
  };
  if (!lower.includes(" ")) {
    const fitting = forms.filter(([word, usage]) => lower || (form.prompt.value && usage.startsWith(word)));
    offer(fitting.map(([word]) => word), 0);
  } else {
    const pieces = all(".board [data-piece]").map((piece) => piece.dataset.piece);
    const report = all("main section.card").map((section) => section.textContent).join(" ");
    const atHand = names.filter((name) => report.includes(name));
    const joiners = verb ? verb[1].match(/\b[a-z]+\b/g).slice(1) : [];
    // A name may be several words, so each word of the line is tried as its start.
    for (const { index } of lower.matchAll(/ /g)) {
      const isBlank = index + 1 === lower.length;
      const isCatalogued = verb && index === verb[0].length && /^\S+ (CARD|TYPE|SPELL|NAME)/.test(verb[1]);
      offer(isCatalogued ? [...atHand, ...pieces] : [...pieces, ...(isBlank ? [] : joiners), ...atHand], index + 1);
      if (!isBlank) offer([...names, ...forms.map(([word]) => word).filter(() => /\b(then|else) \S*$/.test(lower))], index + 1);
    }
  }
  offered = [...found].slice(0, 20);
  one("#suggestions").replaceChildren(
    ...offered.map((suggestion) => {
      const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, textContent: suggestion[0] });
      // Keeps a phone's keyboard open.
      button.addEventListener("mousedown", (event) => event.preventDefault());
      button.addEventListener("click", () => accept(suggestion));
      return button;
    }),
  );
}

function accept([word, length]) {
  box.focus();
  replace(`${word} `, box.selectionEnd - length, box.selectionEnd);
}

// The live check

let checks = 0, waiting, isChecking = false;

async function check(act = "check", mend = "") {
  clearTimeout(waiting);
  // One at a time, or the checks of a long text would queue up ahead of sending it.
  if (isChecking && act === "check" && !mend) return void (waiting = setTimeout(check, 200));
  const number = ++checks, body = new FormData(form), sent = box.value, adds = act === "hint" || mend || form.file.value;
  if (!sent.trim() && !adds) return verdict.replaceChildren();
  body.set("act", act);
  if (mend) body.set("mend", mend);
  form.file.value = "";
  try {
    isChecking = true;
    const response = await fetch(form.dataset.check, { method: "POST", body }).finally(() => (isChecking = false));
    if (response.status === 429) throw new Error((await response.json()).detail);
    if (!response.ok) throw new Error(response.status === 413 ? "It is too long." : "Please open the page afresh.");
    const answer = await response.json();
    if (number !== checks || box.value !== sent) return;
    if (adds) replace(answer.orders, 0, sent.length);
    clearTimeout(waiting);
    // The server's own template, in which all text is escaped.
    verdict.innerHTML = answer.verdict;
    offerExamples();
  } catch (error) {
    if (number !== checks) return;
    verdict.textContent = `That could not be checked. ${error instanceof TypeError ? "The server cannot be reached." : error.message}`;
  }
  verdict.classList.remove("stale");
}

function setUpOrders() {
  const vocabulary = JSON.parse(form.dataset.vocabulary), finish = one("[data-default]"), label = finish?.textContent;
  const refresh = () => {
    if (finish) finish.textContent = box.value.trim() ? label : `Just “${finish.dataset.default}”`;
    complete(vocabulary);
  };
  box.addEventListener("input", () => {
    refresh();
    verdict.classList.add("stale");
    clearTimeout(waiting);
    waiting = setTimeout(check, 600);
  });
  for (const type of ["click", "keyup"]) box.addEventListener(type, () => complete(vocabulary));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !event.shiftKey && offered[0]?.[1]) accept(offered[0]);
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.querySelector("[value=send]").click();
    else return;
    event.preventDefault();
  });
  form.file.addEventListener("change", () => check());
  form.addEventListener("submit", (event) => {
    const { name, value } = event.submitter ?? {};
    if (name !== "mend" && !["check", "hint"].includes(value)) return;
    event.preventDefault();
    name === "mend" ? check("check", value) : check(value);
  });
  const use = (event) => {
    const example = event.target.closest("[data-write]");
    if (!example || (event.key && (example.tagName === "BUTTON" || !["Enter", " "].includes(event.key)))) return;
    event.preventDefault();
    write(example.dataset.write);
    box.scrollIntoView({ block: "nearest" });
  };
  for (const type of ["click", "keydown"]) document.addEventListener(type, use);
  offerExamples();
  if (finish) new IntersectionObserver((seen) => (one("#return").hidden = seen.at(-1).boundingClientRect.bottom > 0)).observe(form);
  box.selectionStart = box.selectionEnd = box.value.length;
  refresh();
}

// The board

function setUpBoard(board) {
  const caption = one("#pointing"), usual = caption.textContent, join = one("#join");
  let picked = null;
  const pick = (piece, words) => {
    picked?.classList.remove("picked");
    picked = piece;
    picked?.classList.add("picked");
    board.classList.toggle("picking", Boolean(picked));
    caption.textContent = words || usual;
    join.hidden = true;
  };
  const order = (template, values) => {
    const text = template.replace(/\{(place|piece)\}/g, (_, name) => values[name]);
    write(text);
    pick(null, `Written: ${text}`);
  };
  board.querySelector("svg").addEventListener("click", (event) => {
    const piece = event.target.closest("[data-piece]"), place = event.target.closest("[data-place]")?.dataset.place;
    const name = piece?.dataset.piece, about = piece?.querySelector("title")?.textContent ?? name ?? place;
    const isOwn = box && piece && (piece.dataset.onPlace || piece.dataset.onPiece);
    if (box && !picked && about && /\S $/.test(beforeCaret())) {
      replace(`${name ?? place} `, box.selectionEnd, box.selectionEnd);
      pick(null, about);
    } else if (piece && piece === picked) pick(null);
    else if (isOwn) {
      // A second piece of one's own may be a change of mind, or where the first is to go.
      const template = picked?.dataset.place !== place && picked?.dataset.onPlace;
      pick(piece, `${about.replace(/\.$/, "")}. Now pick a place or a target.`);
      const textContent = `Or ${template && template.replace("{place}", () => place)}`;
      Object.assign(join, { hidden: !(template && place), textContent, onclick: () => order(template, { place }) });
    } else if (piece && picked?.dataset.onPiece) order(picked.dataset.onPiece, { piece: name, place });
    else if (place && picked?.dataset.onPlace) order(picked.dataset.onPlace, { place });
    else pick(null, about);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && pick(null));
  one("#zoom").addEventListener("click", ({ target }) => {
    target.ariaPressed = board.classList.toggle("zoomed");
    const focus = picked ?? board.querySelector("[data-on-place]"), paper = board.querySelector(".paper");
    if (!focus) return;
    const at = focus.getBoundingClientRect(), frame = paper.getBoundingClientRect();
    paper.scrollBy(at.x - frame.x - frame.width / 2, at.y - frame.y - frame.height / 2);
  });
}

// News

// A reload must not cut short a form or a link that is on its way.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));
addEventListener("submit", (event) => (isLeaving = !event.defaultPrevented));

async function listen(pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  const response = document.hidden ? null : await fetch(`${news.dataset.url}/stamp`).catch(() => null);
  if (response?.status === 403) return;
  if (!response?.ok || (await response.text()) === news.dataset.stamp) return listen(Math.min(pause * 1.5, 15000));
  const isTyping = all("textarea, input:not([type=hidden], [readonly])").some((field) => field.value !== (field.type === "text" ? field.defaultValue : ""));
  if (isTyping || isLeaving || one(".picked")) news.hidden = false;
  else location.replace(news.dataset.url);
}

for (const element of all("[data-scripted]")) element.hidden = !form && element.matches("[data-write]");
if (form) setUpOrders();
if (one(".board")) setUpBoard(one(".board"));
// A reload then neither repeats the receipt nor sends the form again.
history.replaceState(null, "", news.dataset.url + location.hash.replace("#top", ""));
if (!("over" in news.dataset)) listen(1000);

// Sets up the game page, and reloads it when the game moves. Its forms work without any of this.

import { setUpBoard } from "./board.js";
import { box, setUpBox } from "./box.js";
import { setUpCompletion } from "./completion.js";
import { all, one } from "./page.js";
import { isPicking, onPoint, onTap, setUpTaps } from "./taps.js";

const news = one("#moved");

// A reload must not cut short a form or a link that is on its way.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));
addEventListener("submit", (event) => (isLeaving = !event.defaultPrevented));

async function listen(pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  const response = document.hidden ? null : await fetch(`${news.dataset.url}/stamp`).catch(() => null);
  if (response?.status === 403) return;
  if (!response?.ok || (await response.text().catch(() => news.dataset.stamp)) === news.dataset.stamp) return listen(Math.min(pause * 1.5, 15000));
  const isTyping = all("textarea, input:not([type=hidden], [readonly])").some((field) => field.value !== (field.type === "text" ? field.defaultValue : ""));
  if (isTyping || isLeaving || isPicking()) news.hidden = false;
  else location.replace(news.dataset.url);
}

for (const element of all("[data-scripted]")) element.hidden = !box && element.matches("[data-write]");
if (box) {
  setUpBox();
  setUpCompletion();
}
if (one(".board")) setUpBoard(onTap, onPoint);
if (one("#tray")) setUpTaps();
// A reload then neither repeats the receipt nor sends the form again.
history.replaceState(null, "", news.dataset.url + location.hash.replace("#top", ""));
if (!("over" in news.dataset)) listen(1000);

// Step and scrub through a history without leaving the page. The address always names the position shown.

const one = (selector) => document.querySelector(selector);
const scrubber = one("#scrubber"), slider = scrubber.querySelector("[type=range]"), timeline = one(".timeline");
const steps = { first: () => 1, back: (at) => at - 1, forward: (at) => at + 1, last: () => Number(slider.max) };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
const fetched = new Map();
let isLoading = false;

const within = (at) => Math.max(1, Math.min(at, Number(slider.max)));

function address(at, base = scrubber.action) {
  const url = new URL(base);
  for (const [name, value] of new FormData(scrubber)) url.searchParams.set(name, value);
  url.searchParams.set("at", at);
  return url;
}

function mark(at) {
  one("output").value = at;
  for (const [id, step] of Object.entries(steps)) one(`#${id}`).href = address(within(step(at)));
  const filter = new URL(one("#filter").href);
  filter.searchParams.set("at", at);
  one("#filter").href = filter;
  timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = timeline.querySelector(`[data-at="${at}"]`);
  if (!row) return;
  row.ariaCurrent = "step";
  timeline.scrollTop = row.offsetTop - timeline.clientHeight / 2;
}

// One request at a time, and then for wherever the slider has got to.
async function show() {
  if (isLoading) return;
  isLoading = true;
  while (one("#position").dataset.at !== slider.value) {
    const at = Number(slider.value);
    if (!fetched.has(at)) {
      const response = await fetch(address(at, `${scrubber.action}/position`)).catch(() => null);
      if (!response?.ok) return location.assign(address(at));
      fetched.set(at, await response.text());
    }
    const wasOpen = one("#report")?.open, reason = one("[name=reason]")?.value;
    // The server's own template, in which all text is escaped.
    one("#position").outerHTML = fetched.get(at);
    if (wasOpen && one("#report")) one("#report").open = true;
    if (reason && one("[name=reason]")) one("[name=reason]").value = reason;
    mark(at);
  }
  isLoading = false;
  history.replaceState(null, "", address(slider.value));
}

function go(at) {
  slider.value = within(at);
  show();
}

slider.addEventListener("input", show);
scrubber.querySelector("select")?.addEventListener("change", () => scrubber.submit());
document.addEventListener("click", (event) => {
  const link = event.target.closest("#scrubber a, .timeline a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.dataset.at ? Number(link.dataset.at) : steps[link.id](Number(slider.value)));
  if (link.dataset.at) scrollTo(0, 0);
});
document.addEventListener("keydown", (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  go(steps[keys[event.key]](Number(slider.value)));
});
one("#go").hidden = true;
mark(Number(one("#position").dataset.at));
show();

// Keeps what is typed in the game page's forms, in this browser, until it is sent or the person signs out.
// Each draft has a ticket, by which the server acts on it once, and can say afterwards whether it did.

const PREFIX = "draft ";
const page = document.querySelector("[data-drafts]")?.dataset;

// Browsers may refuse storage.
function stored(work) {
  try {
    return work(localStorage);
  } catch {
    return null;
  }
}

const newTicket = () => [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

async function wasActedOn({ ticket, isSubmitted }) {
  if (ticket === page.sent) return true;
  // The tab may have been closed, or the connection lost, before the answer came.
  const response = isSubmitted && (await fetch(`${page.url}?done=${ticket}`).catch(() => null));
  return Boolean(response?.ok && (await response.json().catch(() => false)));
}

async function keep(form) {
  const key = `${PREFIX}${page.drafts} ${form.dataset.draft}`;
  const fields = [...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file])")];
  const isBlank = () => fields.every((field) => field.matches("select") || !field.value);
  const ticket = form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "ticket" }));
  const load = () => stored((storage) => JSON.parse(storage.getItem(key)));
  let isRestoring = false;

  function save(isSubmitted) {
    const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    stored((storage) => (ticket.value ? storage.setItem(key, JSON.stringify({ values, ticket: ticket.value, isSubmitted })) : storage.removeItem(key)));
  }

  function edited() {
    ticket.value = isBlank() ? "" : newTicket();
    save(false);
  }

  function restore(draft) {
    isRestoring = true;
    ticket.value = draft?.ticket ?? "";
    for (const field of fields) {
      const value = draft?.values[field.name] ?? (field.matches("select") ? field.value : "");
      if (value === field.value) continue;
      // A message for someone who has left must be refused, and not go to everyone.
      if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value));
      field.value = value;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    isRestoring = false;
  }

  form.addEventListener("input", () => isRestoring || edited());
  form.addEventListener("submit", (event) => event.defaultPrevented || save(true));
  addEventListener("storage", (event) => event.key === key && restore(load()));
  // A refused form comes back filled in.
  if (!isBlank()) return edited();
  const draft = load();
  if (!draft) return;
  const isSpent = await wasActedOn(draft);
  if (load()?.ticket !== draft.ticket) return;
  isSpent ? stored((storage) => storage.removeItem(key)) : restore(draft);
}

if ("signedOut" in document.body.dataset) {
  stored((storage) => Object.keys(storage).forEach((key) => key.startsWith(PREFIX) && storage.removeItem(key)));
} else if (page) document.querySelectorAll("form[data-draft]").forEach(keep);

// Keeps the dice safe from the operator. The browser makes a secret, sends its hash, and reveals it with the first move.

const hex = (bytes) => [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const random = () => hex(crypto.getRandomValues(new Uint8Array(32)));
const key = (digest) => `secret ${digest}`;

// Browsers may refuse storage, and offer no hashing over plain HTTP. The seat then adds entropy without committing.
async function newSecret() {
  try {
    const secret = random();
    return { secret, digest: hex(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(secret))) };
  } catch {
    return null;
  }
}

function stored(work) {
  try {
    return work(localStorage) ?? true;
  } catch {
    return false;
  }
}

const keep = ({ secret, digest }) => stored((storage) => storage.setItem(key(digest), secret));
const fresh = await newSecret();
const dice = document.querySelector("[data-dice]")?.dataset ?? {};
let pending = dice.pending;

// Made once, so that a form that is sent twice is the same both times.
const entropy = random();
document.addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
  if (defaultPrevented || form.method !== "post") return;
  const add = (name, value) => {
    form.elements[name]?.remove();
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  };
  add("entropy", entropy);
  if (submitter?.matches("[data-commits]") && fresh && keep(fresh)) add("digest", fresh.digest);
  const secret = pending && ["finish", "send", "agree"].includes(submitter?.value) && stored((storage) => storage.getItem(key(pending)));
  if (typeof secret === "string") add("secret", secret);
});

if ("open" in dice && fresh && keep(fresh)) {
  pending = fresh.digest;
  const body = new URLSearchParams({ seal: dice.seal, digest: fresh.digest });
  const response = await fetch(dice.dice, { method: "POST", body }).catch(() => null);
  if (response?.ok) {
    const [before, after] = await response.json().catch(() => []), news = document.querySelector("#moved").dataset;
    // Its own commitment is no news to this page.
    if (news.stamp === before) news.stamp = after;
  }
}

// Filter the reference while typing, as the server does for a submitted search.

const field = document.querySelector("[type=search]");
const entries = [...document.querySelectorAll("[data-key]")];
const squashed = (word) => word.toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");

field.addEventListener("input", () => {
  const words = field.value.split(/\s+/).map(squashed);
  for (const entry of entries) entry.hidden = !words.every((word) => entry.dataset.key.includes(word));
  document.querySelector("output").value = entries.filter((entry) => !entry.hidden).length;
});

// The report's tables of cards and units, for playing by taps.

import { all } from "./page.js";

const isAbout = (cell, name) => cell.textContent === name || cell.textContent.startsWith(`${name} (`);

// A row, as a sentence.
export function reported(name) {
  const heading = all(".figures tbody th").find((cell) => isAbout(cell, name));
  if (!heading) return `${name}.`;
  const titles = [...heading.closest("table").tHead.rows[0].cells].map((cell) => cell.textContent.toLowerCase());
  const figures = [...heading.parentElement.cells].map((cell, column) => column && cell.textContent && `${titles[column]} ${cell.textContent}`);
  return `${name}: ${figures.filter(Boolean).join(", ")}. ${heading.closest("tbody").querySelector(".note")?.textContent ?? ""}`.trim();
}

export function makeTappable(names, buttonFor) {
  for (const cell of all(".figures tbody th:not(:has(button))")) {
    const name = names.find((each) => isAbout(cell, each));
    if (name) cell.replaceChildren(buttonFor(cell.textContent, name));
  }
}

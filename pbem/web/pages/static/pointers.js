// Where on the board each order of the draft points. Whoever wrote it, that is at the pieces and places that it names.

import * as board from "./board.js";
import { unique } from "./page.js";

export function pointers(overview, renamed) {
  const names = unique([...board.pieces().map((each) => each.dataset.piece), ...board.places().map((each) => each.dataset.place)]);
  return overview.drafted.map(({ order, legal }, index) => {
    const text = ` ${order.replace(/,(?= )/g, "")} `, named = legal ? names.filter((name) => text.includes(` ${name} `)) : [];
    const whole = named.filter((name) => !named.some((other) => other !== name && ` ${other} `.includes(` ${name} `)));
    const moved = overview.names.find((name) => renamed.get(name)?.order === order);
    const actor = moved ?? whole.find((name) => overview.names.includes(name)), others = whole.filter((name) => name !== actor);
    // In "work 5,3 with Citizen at 4,4", the second place only tells which Citizen.
    const weight = (name) => text.lastIndexOf(` ${name} `) + (text.includes(` at ${name} `) ? 0 : text.length);
    const goal = others.toSorted((a, b) => weight(a) - weight(b)).at(-1) ?? actor;
    return { number: index + 1, from: actor ? board.pieces(actor) : [], to: !goal ? [] : board.places(goal).length ? board.places(goal) : board.pieces(goal) };
  });
}

// Reads the links that crates/wasm/src/pack.rs packs. This file loads no engine, so any thread may import it.

import type { Item, Mention, Pane, Role } from "./types.js";

const NONE = 0xffff_ffff;
const NO_LANE = 0x7fff_ffff;
const ROLES: readonly Role[] = ["plain", "broadcast", "pack", "extract", "slice", "check"];

function rows<T>(table: Uint32Array, width: number, read: (cell: (column: number) => number) => T): T[] {
  let row = 0;
  const cell = (column: number) => table[row + column] ?? NONE;
  const result: T[] = [];
  for (; row < table.length; row += width) result.push(read(cell));
  return result;
}

const optional = (value: number) => (value === NONE ? undefined : value);

/** A pane's instructions or recipes with their origins, in the order of the text. */
export function paneItems(pane: Pane): Item[] {
  return rows(pane.items, 8, (cell) => ({
    span: { start: cell(0), end: cell(1) },
    source: cell(2) === NONE ? undefined : { start: cell(2), end: cell(3) },
    recipe: optional(cell(4)),
    part: optional(cell(5)),
    lane: cell(6) === NO_LANE ? undefined : cell(6) | 0,
    role: ROLES[cell(7)] ?? "plain",
  }));
}

/** Each place in a pane that names a value, in the order of the text. */
export function paneMentions(pane: Pane): Mention[] {
  return rows(pane.mentions, 4, (cell) => ({
    span: { start: cell(0), end: cell(1) },
    value: cell(2),
    definition: cell(3) === 1,
  }));
}

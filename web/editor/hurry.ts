// While a slider moves, only the rows on screen are coloured. CodeMirror draws as many again, ready for scrolling.

import { StateEffect, StateField } from "@codemirror/state";
import type { BlockInfo, EditorView } from "@codemirror/view";

interface Screen {
  /** The offset of the first row. */
  readonly top: number;
  readonly rows: number;
}

/** With `null`, all rows get their colours. */
export const setHurry = StateEffect.define<Screen | null>();

export const hurry = StateField.define<Screen | null>({
  create: () => null,
  update(screen, { effects, docChanged }) {
    const effect = effects.find((candidate) => candidate.is(setHurry));
    if (effect) return effect.value;
    return docChanged ? null : screen;
  },
});

export function rowsToColour({ state, viewportLineBlocks: drawn }: EditorView): readonly BlockInfo[] {
  const screen = state.field(hurry, false);
  if (!screen) return drawn;
  const above = drawn.filter(({ to }) => to < screen.top).length;
  // A listing that has shrunk pulls the rows above into sight.
  const first = Math.max(0, Math.min(above, drawn.length - screen.rows));
  return drawn.slice(first, first + screen.rows);
}

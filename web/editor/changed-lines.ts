// Briefly marks the lines that a slider step brought in.

import { type Extension, StateEffect } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { drawnLines } from "./syntax";

/** Goes with a change of text: `true` to mark what is new in it, `false` to clear the marks. */
export const markChanges = StateEffect.define<boolean>();

const SHOWN_MS = 1200;
const changedLine = Decoration.line({ class: "changed-line" });

/** Values are numbered afresh in each print, and a new number alone is not a change. */
export function withoutNumbering(line: string): string {
  return line.replace(/%\d+/g, "%");
}

class ChangedLines {
  marks: DecorationSet = Decoration.none;
  /** Only drawn lines are compared, so the cost does not grow with the listing. */
  private before: string[];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: EditorView) {
    this.before = drawnLines(view).map((line) => line.text);
  }

  update({ view, transactions, docChanged, viewportChanged }: ViewUpdate): void {
    const wanted: unknown = transactions
      .flatMap(({ effects }) => effects)
      .find((effect) => effect.is(markChanges))?.value;
    if (docChanged || wanted === false) this.marks = Decoration.none;
    if (docChanged && wanted === true) this.mark(view);
    if (docChanged || viewportChanged) this.before = drawnLines(view).map((line) => line.text);
  }

  private mark(view: EditorView): void {
    const unmatched = new Map<string, number>();
    for (const text of this.before.map(withoutNumbering)) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
    const added = drawnLines(view).filter((line) => {
      const text = withoutNumbering(line.text);
      const left = unmatched.get(text) ?? 0;
      unmatched.set(text, left - 1);
      return left <= 0 && text !== "";
    });
    this.marks = Decoration.set(added.map((line) => changedLine.range(line.from)));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => view.dispatch({ effects: markChanges.of(false) }), SHOWN_MS);
  }

  destroy(): void {
    clearTimeout(this.timer);
  }
}

export const changedLines: Extension = ViewPlugin.fromClass(ChangedLines, { decorations: (plugin) => plugin.marks });

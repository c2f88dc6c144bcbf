// The marks that show a thing's counterparts, and the pointing that asks for them.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, gutterLineClass, GutterMarker } from "@codemirror/view";

export interface TextRange {
  readonly start: number;
  readonly end: number;
}

export const setHighlights = StateEffect.define<readonly TextRange[]>();

const linkedText = Decoration.mark({ class: "linked" });
const linkedLine = Decoration.line({ class: "linked-line" });

/** Gives a line's cell in the gutter a class. The gutter stays in sight when the text scrolls sideways. */
export class GutterClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

const linkedBar = new GutterClass("linked-bar");

function gutterBars(lines: DecorationSet): RangeSet<GutterMarker> {
  const bars = [];
  for (const line = lines.iter(); line.value; line.next()) bars.push(linkedBar.range(line.from));
  return RangeSet.of(bars);
}

/** `lines` marks every line that a range touches; `text` marks the ranges themselves. */
export function highlights(style: "lines" | "text"): Extension {
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, docChanged, newDoc }) {
      const ranges = effects.find((effect) => effect.is(setHighlights))?.value as readonly TextRange[] | undefined;
      if (!ranges) return docChanged ? Decoration.none : marks;
      const next = ranges
        .filter(({ start, end }) => start < end && end <= newDoc.length)
        .flatMap(({ start, end }) => {
          if (style === "text") return [linkedText.range(start, end)];
          const lines = [];
          for (let at = start; at < end; at = newDoc.lineAt(at).to + 1)
            lines.push(linkedLine.range(newDoc.lineAt(at).from));
          return lines;
        });
      return Decoration.set(next, true);
    },
    provide: (field) => [
      EditorView.decorations.from(field),
      style === "lines" ? gutterLineClass.from(field, gutterBars) : [],
    ],
  });
}

export interface PointingListener {
  /** The pointer is over this offset, or has left the text. */
  hover(offset: number | null): void;
  /** The user has put the cursor here, by mouse or keyboard, or has pressed Escape. */
  select(offset: number | null): void;
}

export function pointing(listener: PointingListener): Extension {
  return [
    EditorView.domEventObservers({
      pointermove(event, view) {
        if (event.buttons || event.pointerType === "touch") return;
        const line = event.target instanceof Element && event.target.closest(".cm-line");
        listener.hover(line ? view.posAtCoords(event) : null);
      },
      pointerleave: () => listener.hover(null),
      keydown(event) {
        if (event.key === "Escape") listener.select(null);
      },
    }),
    EditorView.updateListener.of((update) => {
      if (update.transactions.some((transaction) => transaction.isUserEvent("select"))) {
        listener.select(update.state.selection.main.head);
      }
    }),
  ];
}

/** Scrolls this editor alone, where CodeMirror's own scrolling would also move the page that hosts it. */
export function reveal(view: EditorView, ranges: readonly TextRange[]): void {
  const first = ranges[0];
  if (!first) return;
  const { scrollTop, clientHeight } = view.scrollDOM;
  const blockOf = (range: TextRange) => view.lineBlockAt(Math.min(range.start, view.state.doc.length));
  const onScreen = (range: TextRange) => {
    const { top, bottom } = blockOf(range);
    return top >= scrollTop && bottom + view.documentPadding.top <= scrollTop + clientHeight;
  };
  if (!ranges.some(onScreen)) view.scrollDOM.scrollTop = blockOf(first).top - clientHeight / 3;
}

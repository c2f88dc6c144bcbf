// The mark on the source of what the user points at, and pointing in the source.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Span } from "../api/types";

export const setHighlight = StateEffect.define<Span | undefined>();

const linked = Decoration.mark({ class: "linked" });

export const highlight: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setHighlight));
    if (!effect) return docChanged ? Decoration.none : marks;
    const span: Span | undefined = effect.value;
    return Decoration.set(
      span && span.start < span.end && span.end <= newDoc.length ? linked.range(span.start, span.end) : [],
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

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
export function reveal(view: EditorView, { start }: Span): void {
  const { scrollTop, clientHeight } = view.scrollDOM;
  const { top, bottom } = view.lineBlockAt(Math.min(start, view.state.doc.length));
  if (top < scrollTop || bottom + view.documentPadding.top > scrollTop + clientHeight)
    view.scrollDOM.scrollTop = top - clientHeight / 3;
}

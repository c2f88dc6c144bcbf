// Scrolling that moves one view alone. CodeMirror's own would also move the page that hosts the view.

import type { Extension, StateEffect } from "@codemirror/state";
import { type BlockInfo, EditorView } from "@codemirror/view";

/** Carries out the requests of this file. Following the cursor is left to CodeMirror. */
export const scrollsAlone: Extension = EditorView.scrollHandler.of((view, range, { y, yMargin }) => {
  if (y === "nearest") return false;
  const above = y === "start" ? yMargin : view.scrollDOM.clientHeight / 3;
  view.scrollDOM.scrollTop = view.documentPadding.top + view.lineBlockAt(range.head).top - above;
  return true;
});

/** CodeMirror scrolls in the next frame, or as soon as it is asked where a line is. */
function finishScrolling(view: EditorView): void {
  view.lineBlockAtHeight(0);
}

/** The first line on screen. */
export function topLine(view: EditorView): BlockInfo {
  finishScrolling(view);
  return view.lineBlockAtHeight(view.scrollDOM.scrollTop - view.documentPadding.top + 1);
}

/** At most so many rows show at once, with those that an edge cuts. */
export function rowsOnScreen(view: EditorView): number {
  return Math.ceil(view.scrollDOM.clientHeight / view.defaultLineHeight) + 1;
}

/** How far a line is under the view's upper edge, in pixels. */
function distanceFromTop(view: EditorView, line: BlockInfo): number {
  return view.documentPadding.top + line.top - view.scrollDOM.scrollTop;
}

/** Scrolls the line at `offset` to where `line` is now. */
export function inPlaceOf(view: EditorView, line: BlockInfo, offset: number): StateEffect<unknown> {
  return EditorView.scrollIntoView(offset, { y: "start", yMargin: distanceFromTop(view, line) });
}

/** Scrolls to the first of these offsets, unless one of them is on screen. */
export function reveal(view: EditorView, offsets: readonly number[]): void {
  const [first] = offsets;
  if (first === undefined) return;
  finishScrolling(view);
  const room = view.scrollDOM.clientHeight - view.defaultLineHeight;
  const onScreen = offsets.some((offset) => {
    const distance = distanceFromTop(view, view.lineBlockAt(offset));
    return distance >= 0 && distance <= room;
  });
  if (!onScreen) view.dispatch({ effects: EditorView.scrollIntoView(first, { y: "center" }) });
}

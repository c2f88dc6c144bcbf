// A read-only view of printed IR or VPlan, whose text a slider step replaces.

import { standardKeymap } from "@codemirror/commands";
import { toggleFold } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import {
  type ChangeSet,
  Compartment,
  EditorState,
  type Extension,
  type Text,
  type TransactionSpec,
} from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Span } from "../api/types";
import type { Label, LineChange, Listing } from "../text/listing";
import type { Notation } from "../text/tokens";
import { counterpart, newLines, replacement } from "./compare";
import { findPanel } from "./FindPanel";
import { setHurry } from "./hurry";
import { Folds } from "./listing-folds";
import { gaps, labels, LineMarks, setLabels } from "./marks";
import { pointing } from "./pointing";
import { inPlaceOf, reveal, rowsOnScreen, scrollsAlone, topLine } from "./scrolling";
import { listingColours } from "./syntax";

/** How a new listing relates to the one on screen. A `step` marks what changed; only `new` goes back to the top. */
export type Succession = "step" | "edit" | "new";

export interface ListingListener {
  /** The pointer is over this line, or has left the text. */
  hover(line: Span | null): void;
  /** The user has put the cursor on this line, or has pressed Escape. */
  select(line: Span | null): void;
}

const CHANGES_SHOWN_MS = 1200;
/** A slider that has been still for so long is at rest. */
const REST_MS = 120;

const MARKS = {
  linked: new LineMarks("linked"),
  // Most rows change in each step, and marking their gutters too would slow it.
  changed: new LineMarks("changed", { inGutter: false }),
  added: new LineMarks("added"),
  removed: new LineMarks("removed"),
};

/** An equal text changes nothing, and would keep the marks of the diff before it. */
const unmarked = (doc: Text) => [MARKS.added.set(doc, []), MARKS.removed.set(doc, [])];

/** The numbers of a diff's lines that have this change. */
function linesWith(change: LineChange, { changes = [] }: Listing): number[] {
  return changes.flatMap((own, index) => (own === change ? index + 1 : []));
}

function* linesUnder(doc: Text, ranges: readonly Span[]): Generator<number> {
  for (const { start, end } of ranges) {
    const last = doc.lineAt(Math.max(start, end - 1)).number;
    for (let number = doc.lineAt(start).number; number <= last; number++) yield number;
  }
}

export class ListingView {
  private readonly view: EditorView;
  private readonly folds = new Folds();
  private readonly wrapping = new Compartment();
  private listing: Listing = { text: "", blocks: [] };
  private fading: ReturnType<typeof setTimeout> | undefined;
  private resting: ReturnType<typeof setTimeout> | undefined;

  constructor(parent: HTMLElement, label: string, notation: Notation, listener: ListingListener) {
    const extensions: Extension = [
      EditorState.readOnly.of(true),
      // A carriage return inside a line stays one character, so that the engine's offsets hold.
      EditorState.lineSeparator.of("\n"),
      // It has a cursor, for which a phone should show no keys.
      EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
      EditorView.editorAttributes.of({ class: "listing" }),
      lineNumbers(),
      this.folds.extension,
      this.wrapping.of([]),
      listingColours(notation),
      Object.values(MARKS).map((marks) => marks.extension),
      labels,
      findPanel,
      scrollsAlone,
      pointing({
        hover: (offset) => listener.hover(this.lineAt(offset)),
        select: (offset) => listener.select(this.lineAt(offset)),
      }),
      keymap.of([{ key: "Enter", run: toggleFold }, ...searchKeymap, ...standardKeymap]),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  show(listing: Listing, succession: Succession): void {
    const old = this.listing;
    if (listing === old) return;
    this.listing = listing;
    const isDiff = Boolean(listing.changes ?? old.changes);
    if (succession === "new") this.startAfresh(old);
    else if (isDiff || listing.text !== old.text) this.keepPlace(old, succession === "step" && !isDiff);
    if (listing.changes) this.showDiff(listing);
  }

  /** The labels last until the text changes. */
  label(all: readonly Label[]): void {
    this.view.dispatch({ effects: setLabels.of(all) });
  }

  /** Marks every line that a range touches, and no others. */
  highlight(ranges: readonly Span[]): void {
    const { doc } = this.view.state;
    this.view.dispatch({ effects: MARKS.linked.set(doc, linesUnder(doc, ranges)) });
  }

  /** If all of the ranges are folded away, the block of the first opens until the next call. */
  uncover(ranges: readonly Span[], scroll: boolean): void {
    // Rows must not move under a pointer that has only let go of something.
    if (ranges.length === 0 && this.view.dom.matches(":hover")) return;
    const starts = ranges.map(({ start }) => start);
    const open = starts.filter((start) => !this.folds.hides(start));
    this.folds.hold(open.length === 0 ? starts[0] : undefined);
    this.update({});
    if (scroll) reveal(this.view, open.length > 0 ? open : starts.slice(0, 1));
  }

  setFolded(foldSkeleton: boolean): void {
    this.folds.reset(foldSkeleton);
    this.update({});
  }

  setWrapped(wrapped: boolean): void {
    this.view.dispatch({ effects: this.wrapping.reconfigure(wrapped ? [EditorView.lineWrapping, gaps] : []) });
  }

  destroy(): void {
    clearTimeout(this.fading);
    clearTimeout(this.resting);
    this.view.destroy();
  }

  /** The change from `old` to the present listing, and the text that it gives. */
  private changeFrom(old: Listing): { changes: ChangeSet; doc: Text } {
    const { state } = this.view;
    const changes = state.changes(replacement(old.text, this.listing.text));
    const doc = changes.apply(state.doc);
    this.folds.setBlocks(doc, this.listing.blocks);
    return { changes, doc };
  }

  private startAfresh(old: Listing): void {
    const { changes, doc } = this.changeFrom(old);
    const effects = [...unmarked(doc), EditorView.scrollIntoView(0, { y: "center" })];
    this.folds.reset();
    this.update({ changes, effects, selection: { anchor: 0 } });
    this.view.scrollDOM.scrollLeft = 0;
  }

  /** Replaces the text, with the top line and the cursor as far into their blocks as they were. */
  private keepPlace(old: Listing, marksChanges: boolean): void {
    const { view } = this;
    const top = topLine(view);
    const cursor = view.lineBlockAt(view.state.selection.main.head);
    const before = { doc: view.state.doc, blocks: old.blocks };
    const { changes, doc } = this.changeFrom(old);
    const after = { doc, blocks: this.listing.blocks };
    const newTop = counterpart(top.from, before, after);
    const scroll = inPlaceOf(view, top, newTop);
    const effects = unmarked(doc);
    if (marksChanges && old.text !== "") {
      effects.push(MARKS.changed.set(doc, newLines(before.doc, top.from, doc, newTop)));
      effects.push(setHurry.of({ top: newTop, rows: rowsOnScreen(view) }));
      this.fadeChanges();
      this.colourAllAtRest();
    }
    this.update({ changes, effects, selection: { anchor: counterpart(cursor.from, before, after) } });
    // Sent with the change, its offset would be cut to the length of the old text.
    view.dispatch({ effects: scroll });
  }

  private showDiff(diff: Listing): void {
    const { doc } = this.view.state;
    const added = linesWith("added", diff);
    const removed = linesWith("removed", diff);
    this.view.dispatch({ effects: [MARKS.added.set(doc, added), MARKS.removed.set(doc, removed)] });
    const starts = [...added, ...removed].map((number) => doc.line(number).from);
    reveal(
      this.view,
      starts.toSorted((a, b) => a - b),
    );
  }

  /** Makes a change, and draws it together with the folds that follow from it. */
  private update(change: TransactionSpec): void {
    const changed = this.view.state.update(change);
    const folded = changed.state.update(this.folds.applyTo(changed.state));
    this.view.dispatch([changed, folded]);
  }

  private fadeChanges(): void {
    const clear = () => this.view.dispatch({ effects: MARKS.changed.set(this.view.state.doc, []) });
    clearTimeout(this.fading);
    this.fading = setTimeout(clear, CHANGES_SHOWN_MS);
  }

  private colourAllAtRest(): void {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.view.dispatch({ effects: setHurry.of(null) }), REST_MS);
  }

  /** The line that shows at an offset. For a folded block it is the label. */
  private lineAt(offset: number | null): Span | null {
    if (offset === null) return null;
    const { from, to } = this.view.state.doc.lineAt(this.view.lineBlockAt(offset).from);
    return { start: from, end: to };
  }
}

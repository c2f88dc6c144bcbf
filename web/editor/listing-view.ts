// A read-only pane of printed IR or VPlan.

import { standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, RangeSet, Text } from "@codemirror/state";
import { Decoration, EditorView, gutterLineClass, keymap } from "@codemirror/view";
import type { Block } from "../api/types";
import { changedLines, markChanges } from "./changed-lines";
import { changeFolds, folding, foldState, isFolded } from "./folds";
import { GutterClass, highlights, pointing, reveal, setHighlights, type TextRange } from "./highlights";
import { SYNTAX } from "./syntax";
import type { Notation } from "./tokens";

export type LineChange = "added" | "removed";

export interface Listing {
  readonly text: string;
  readonly blocks: readonly Block[];
  /** For a diff: what became of each line. */
  readonly changes?: readonly (LineChange | undefined)[];
}

export interface ListingListener {
  hover(line: TextRange | null): void;
  select(line: TextRange | null): void;
}

/** How a new listing relates to the one on screen. A `step` marks what changed; only `new` goes back to the top. */
export type Succession = "step" | "edit" | "new";

function diffMarks(doc: Text, changes: Listing["changes"] = []): Extension {
  const changed = changes.flatMap((change, index) => (change ? [{ change, at: doc.line(index + 1).from }] : []));
  return [
    EditorView.decorations.of(
      Decoration.set(changed.map(({ change, at }) => Decoration.line({ class: `${change}-line` }).range(at))),
    ),
    gutterLineClass.of(RangeSet.of(changed.map(({ change, at }) => new GutterClass(`${change}-sign`).range(at)))),
  ];
}

export class ListingView {
  private readonly view: EditorView;
  private readonly diff = new Compartment();
  private readonly wrapping = new Compartment();
  private listing: Listing = { text: "", blocks: [] };

  constructor(parent: HTMLElement, label: string, notation: Notation, listener: ListingListener) {
    const lineAt = (offset: number): TextRange => {
      const { from, to } = this.view.state.doc.lineAt(offset);
      return { start: from, end: to };
    };
    this.view = new EditorView({
      parent,
      extensions: [
        EditorState.readOnly.of(true),
        // The text stays focusable, with a cursor for the keyboard, but a phone shows no keys for it.
        EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
        SYNTAX[notation],
        folding,
        changedLines,
        highlights("lines"),
        pointing({
          hover: (offset) => listener.hover(offset === null ? null : lineAt(offset)),
          select: (offset) => listener.select(offset === null ? null : lineAt(offset)),
        }),
        search({ top: true }),
        keymap.of([...searchKeymap, ...standardKeymap]),
        this.diff.of([]),
        this.wrapping.of([]),
      ],
    });
  }

  show(listing: Listing, succession: Succession): void {
    const { view, listing: old } = this;
    if (listing === old) return;
    // Where there is no loop to see, folding would hide everything.
    const blocks = listing.blocks.every((block) => block.skeleton) ? [] : listing.blocks;
    const doc = Text.of(listing.text.split("\n"));
    const scrolled = succession !== "new" && view.scrollDOM.scrollTop > 0;
    const changes = view.state.changes(listing.text === old.text ? [] : this.replacement(listing, doc, scrolled));
    const scroll = scrolled ? view.scrollSnapshot().map(changes) : undefined;
    this.listing = listing;
    view.dispatch({
      changes,
      effects: [
        changeFolds.of({ blocks, ...(succession === "new" && { toggled: new Set<string>() }) }),
        markChanges.of(succession === "step" && !listing.changes && !old.changes && old.text !== ""),
        ...(listing.changes || old.changes ? [this.diff.reconfigure(diffMarks(doc, listing.changes))] : []),
        ...(scroll ? [scroll] : []),
      ],
    });
    if (succession === "new") view.scrollDOM.scrollTo(0, 0);
    const changed = (listing.changes ?? []).flatMap((change, index) => (change ? [doc.line(index + 1)] : []));
    this.revealSoon(changed.map(({ from, to }) => ({ start: from, end: to })));
  }

  /**
   * Replaces the text in two pieces that meet above the top line on screen, so that the scroll position maps to the same
   * line of the same block, however much the blocks above have grown.
   */
  private replacement(next: Listing, doc: Text, scrolled: boolean) {
    const old = this.view.state.doc;
    const whole = [{ from: 0, to: old.length, insert: doc }];
    if (!scrolled) return whole;
    const top = old.lineAt(this.view.lineBlockAtHeight(this.view.scrollDOM.scrollTop + 8).from);
    const block = this.listing.blocks.findLast(({ span }) => span.start <= top.to);
    const twin = next.blocks.find(({ name }) => name === block?.name);
    let number = top.number;
    if (block && twin) {
      number += doc.lineAt(twin.span.start).number - old.lineAt(block.span.start).number;
      number = Math.min(number, doc.lineAt(twin.span.end).number + 1);
    }
    const meet = doc.line(Math.min(number, doc.lines)).from;
    if (top.from === 0 || meet === 0) return whole;
    return [
      { from: 0, to: top.from - 1, insert: doc.slice(0, meet - 1) },
      { from: top.from, to: old.length, insert: doc.slice(meet) },
    ];
  }

  highlight(ranges: readonly TextRange[], scroll: boolean): void {
    const folds = this.view.state.field(foldState);
    const folded = folds.blocks.filter((block) => isFolded(folds, block));
    const foldOver = (range: TextRange) =>
      folded.find(({ span }) => span.start <= range.start && range.start <= span.end);
    const open = ranges.filter((range) => !foldOver(range));
    const peek = open.length === 0 && ranges[0] ? (foldOver(ranges[0])?.name ?? null) : null;
    this.view.dispatch({
      effects: [setHighlights.of(ranges), ...(peek === folds.peek ? [] : [changeFolds.of({ peek })])],
    });
    if (scroll) this.revealSoon(peek === null ? open : ranges.slice(0, 1));
  }

  private revealSoon(ranges: readonly TextRange[]): void {
    // After the editor's own measuring, which would undo the scroll.
    if (ranges.length > 0) requestAnimationFrame(() => reveal(this.view, ranges));
  }

  setFolded(foldSkeleton: boolean): void {
    this.view.dispatch({ effects: changeFolds.of({ foldSkeleton, toggled: new Set() }) });
  }

  setWrapped(wrap: boolean): void {
    this.view.dispatch({ effects: this.wrapping.reconfigure(wrap ? EditorView.lineWrapping : []) });
  }

  destroy(): void {
    this.view.destroy();
  }
}

// The cursor and the selection of a listing. They are the browser's own, so that keys, touch and screen readers work as
// in any text; this keeps them as offsets, which outlive the rows that scroll out of the DOM.

import type { Span } from "../api/types";
import type { Rows } from "./rows";
import type { Viewport } from "./viewport";

type Point = readonly [node: Node, offset: number];

/** The anchor and the head of the browser's selection, if it is inside `content`. */
function selectedPoints(content: HTMLElement): readonly [Point, Point] | null {
  // Into a shadow root, Chrome looks through the root, Firefox through the document and Safari through composed ranges.
  const root = content.getRootNode() as Node & Partial<Pick<Document, "getSelection">>;
  const own = root.getSelection?.();
  const selection = own ?? getSelection();
  if (!selection) return null;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  let points: [Point, Point] | undefined;
  if (anchorNode && focusNode && content.contains(anchorNode)) {
    points = [
      [anchorNode, anchorOffset],
      [focusNode, focusOffset],
    ];
  } else if (!own && root instanceof ShadowRoot) {
    const range = composedRange(selection, root);
    points = range && [
      [range.startContainer, range.startOffset],
      [range.endContainer, range.endOffset],
    ];
    if (selection.direction === "backward") points?.reverse();
  }
  return points?.every(([node]) => content.contains(node)) ? points : null;
}

function composedRange(selection: Selection, root: ShadowRoot): StaticRange | undefined {
  try {
    return selection.getComposedRanges?.({ shadowRoots: [root] })[0];
  } catch {
    // Safari 17 takes the root itself.
    return selection.getComposedRanges(root as GetComposedRangesOptions)[0];
  }
}

export class ListingSelection {
  anchor = 0;
  head = 0;
  /** Whether the browser's selection is in this listing. While it is not, a redraw never has to ask for it. */
  private live = false;

  constructor(
    private readonly viewport: Viewport,
    private readonly rows: () => Rows,
  ) {}

  get span(): Span {
    return { start: Math.min(this.anchor, this.head), end: Math.max(this.anchor, this.head) };
  }

  get focused(): boolean {
    const { content } = this.viewport;
    return (content.getRootNode() as Document | ShadowRoot).activeElement === content;
  }

  /** The rows that have to stay drawn: the browser needs its two ends, and a row for the cursor to step to. */
  get pinned(): number[] {
    if (!this.live && !this.focused) return [];
    const head = this.rows().indexAt(this.head);
    return [this.rows().indexAt(this.anchor), head - 1, head, head + 1];
  }

  /** The selected text, with what is folded inside it. */
  get text(): string {
    const rows = this.rows();
    const { start, end } = this.span;
    const last = rows.all[rows.indexAt(end)];
    const takesFold = last?.fold?.hidden && start <= last.start && end === last.end;
    return rows.listing.text.slice(start, takesFold ? last.fold.block.span.end : end);
  }

  set(anchor: number, head = anchor): void {
    [this.anchor, this.head] = [anchor, head];
  }

  /** Takes over the browser's selection, and returns whether the user has moved it. */
  read(): boolean {
    if (!this.live && !this.focused) return false;
    const points = selectedPoints(this.viewport.content);
    this.live = points !== null;
    if (!points) return false;
    const [anchor, head] = [this.offsetOf(points[0]), this.offsetOf(points[1])];
    const moved = anchor !== this.shown(this.anchor) || head !== this.shown(this.head);
    if (moved) this.set(anchor, head);
    return moved;
  }

  /** Hands the selection back to the browser after its rows have changed, or drops it if the focus has gone elsewhere. */
  write(): void {
    const [anchor, head] = this.focused ? [this.pointOf(this.anchor), this.pointOf(this.head)] : [];
    if (anchor && head) getSelection()?.setBaseAndExtent(...anchor, ...head);
    else if (this.live && selectedPoints(this.viewport.content)) getSelection()?.removeAllRanges();
    this.live = anchor !== undefined;
  }

  /** An offset inside a folded block shows at the end of its label. */
  private shown(offset: number): number {
    const rows = this.rows();
    return Math.min(offset, rows.all[rows.indexAt(offset)]?.end ?? 0);
  }

  private offsetOf([node, offset]: Point): number {
    const { all } = this.rows();
    const { viewport } = this;
    if (node === viewport.content)
      return all[viewport.indexOf(node.childNodes[offset] ?? null) ?? -1]?.start ?? all.at(-1)?.end ?? 0;
    const index = viewport.indexOf(node) ?? -1;
    const [row, dom] = [all[index], viewport.rowElement(index)];
    if (!row || !dom) return 0;
    const before = new Range();
    before.setStart(dom, 0);
    before.setEnd(node, offset);
    return Math.min(row.end, row.start + before.toString().length);
  }

  private pointOf(offset: number): Point | undefined {
    const rows = this.rows();
    const index = rows.indexAt(offset);
    const dom = this.viewport.rowElement(index);
    if (!dom) return undefined;
    let column = this.shown(offset) - (rows.all[index]?.start ?? 0);
    const texts = document.createTreeWalker(dom, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { length } = texts.currentNode as Text;
      if (length > 0 && column <= length) return [texts.currentNode, column];
      column -= length;
    }
    return [dom, 0];
  }
}

// The scrolling box of a listing, and the few rows that it holds. It remembers its size and scroll position, because
// asking the browser for them after a change forces a layout.

import { element, RowElement } from "./row-element";

/** In pixels, as in listing.css. */
const [ROW_HEIGHT, PADDING_TOP, PADDING_SIDES] = [20, 10, 42];
const MIN_COLUMNS = 16;

export interface ViewportListener {
  scrolled(): void;
  resized(): void;
}

export class Viewport {
  readonly scroller = element("div", "listing");
  readonly gutter = element("div", "gutter");
  readonly content = element("div", "lines");
  /** How many characters fit side by side. */
  columns = 80;
  /** As large as the whole text, so that the browser never has to find that out from the rows. */
  private readonly sheet = element("div", "sheet");
  private readonly character = element("div", "character");
  private readonly drawn = new Map<number, RowElement>();
  private readonly sizes: ResizeObserver;
  private columnWidth = 8;
  private height = 0;
  private scrollTop = 0;
  private scrollLeft = 0;
  private rowCount = 0;
  /** Whether the browser has yet to be told the scroll position. */
  private moved = false;

  constructor(parent: HTMLElement, listener: ViewportListener) {
    const { scroller, character } = this;
    this.sheet.append(this.gutter, this.content);
    scroller.append(this.sheet, character);
    parent.append(scroller);
    scroller.addEventListener("scroll", () => {
      if (this.scrollTop === scroller.scrollTop && this.scrollLeft === scroller.scrollLeft) return;
      [this.scrollTop, this.scrollLeft] = [scroller.scrollTop, scroller.scrollLeft];
      listener.scrolled();
    });
    this.sizes = new ResizeObserver(() => {
      this.measure();
      listener.resized();
    });
    this.sizes.observe(scroller);
    // It changes when the font arrives.
    this.sizes.observe(character);
  }

  measure(): void {
    const { scroller } = this;
    if (scroller.clientHeight === 0) return;
    this.height = scroller.clientHeight;
    if (!this.moved) this.scrollTop = scroller.scrollTop;
    this.columnWidth = this.character.getBoundingClientRect().width;
    this.columns = Math.max(MIN_COLUMNS, Math.floor((scroller.clientWidth - PADDING_SIDES) / this.columnWidth));
  }

  /** The index of the first row on screen. */
  get top(): number {
    return Math.max(0, Math.floor((this.scrollTop - PADDING_TOP) / ROW_HEIGHT));
  }

  /** How many rows fit on screen. */
  get page(): number {
    return Math.floor(this.height / ROW_HEIGHT);
  }

  /** The column after the last that can be in sight. */
  get rightEdge(): number {
    return this.columns + Math.ceil((this.scrollLeft + PADDING_SIDES) / this.columnWidth);
  }

  showsWhole(index: number): boolean {
    const top = PADDING_TOP + index * ROW_HEIGHT - this.scrollTop;
    return top >= 0 && top + ROW_HEIGHT <= this.height;
  }

  setRowCount(rowCount: number): void {
    this.rowCount = rowCount;
    this.sheet.style.height = `${2 * PADDING_TOP + rowCount * ROW_HEIGHT}px`;
    this.scrollBy(0);
  }

  /** A new width lays out every row again. */
  setWidth(columns: number): void {
    this.sheet.style.width = `calc(${columns}ch + ${PADDING_SIDES}px)`;
  }

  /** Scrolling takes effect with the next `draw`. It moves this box alone, and never the page around it. */
  scrollBy(rows: number): void {
    const most = 2 * PADDING_TOP + this.rowCount * ROW_HEIGHT - this.height;
    this.scrollTop = Math.max(0, Math.min(most, this.scrollTop + rows * ROW_HEIGHT));
    this.moved ||= rows !== 0;
  }

  /** Scrolls to the first of these rows, unless one of them is on screen. */
  reveal(indexes: readonly number[]): void {
    if (indexes[0] === undefined || indexes.some((index) => this.showsWhole(index))) return;
    this.scrollBy(indexes[0] - Math.floor(this.page / 3) - this.top);
  }

  scrollHome(): void {
    this.moved ||= this.scrollTop > 0 || this.scrollLeft > 0;
    this.scrollTop = this.scrollLeft = 0;
  }

  /** Brings a column into sight, with some of what is before it. */
  scrollToColumn(start: number, end: number): void {
    const width = this.columnWidth;
    if (start * width >= this.scrollLeft && (end - this.columns) * width <= this.scrollLeft) return;
    this.scrollLeft = end <= this.columns ? 0 : Math.max(0, start - this.columns / 3) * width;
    this.moved = true;
  }

  /**
   * Draws the rows on screen, `margin` more on each side, and the `pinned` ones. The first and the last row are always
   * there: they let the browser's own Select All, Home and End reach the ends of the text.
   */
  draw(margin: number, pinned: readonly number[], paint: (row: RowElement, index: number) => void): void {
    const wanted = new Set([0, this.rowCount - 1, ...pinned]);
    for (let index = this.top - margin; index <= this.top + this.page + 1 + margin; index++) wanted.add(index);
    for (const [index, row] of this.drawn) {
      if (wanted.has(index) && index < this.rowCount) continue;
      row.remove();
      this.drawn.delete(index);
    }
    let above: RowElement | undefined;
    let next = 0;
    for (const index of [...wanted].sort((a, b) => a - b)) {
      if (index < 0 || index >= this.rowCount) continue;
      const row = this.drawn.get(index) ?? this.addRow(index, above);
      row.setGap((index - next) * ROW_HEIGHT);
      paint(row, index);
      [above, next] = [row, index + 1];
    }
    if (this.moved) this.scroller.scrollTo(this.scrollLeft, this.scrollTop);
    this.moved = false;
  }

  private addRow(index: number, above: RowElement | undefined): RowElement {
    const row = new RowElement(this.gutter, PADDING_TOP + index * ROW_HEIGHT);
    if (above) above.dom.after(row.dom);
    else this.content.prepend(row.dom);
    this.drawn.set(index, row);
    return row;
  }

  /** Throws the rows away, so that the next `draw` makes them afresh. */
  clear(): void {
    this.drawn.clear();
    this.content.replaceChildren();
    this.gutter.replaceChildren();
  }

  rowElement(index: number): HTMLElement | undefined {
    return this.drawn.get(index)?.dom;
  }

  /** The index of the row that holds a node. */
  indexOf(node: EventTarget | null): number | undefined {
    for (const [index, row] of this.drawn) if (node instanceof Node && row.dom.contains(node)) return index;
    return undefined;
  }

  /** The index of the row at the height of the pointer. */
  indexAt({ clientY }: MouseEvent): number {
    return Math.floor((clientY - this.content.getBoundingClientRect().top - PADDING_TOP) / ROW_HEIGHT);
  }

  destroy(): void {
    this.sizes.disconnect();
    this.scroller.remove();
  }
}

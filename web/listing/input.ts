// What the pointer, the keyboard and the clipboard do in a listing.

import type { Span } from "../api/types";
import type { Rows } from "./rows";
import type { ListingSelection } from "./selection";
import type { Viewport } from "./viewport";

export interface ListingListener {
  /** The pointer is over this line, or has left the text. */
  hover(line: Span | null): void;
  /** The user has put the cursor on this line, or has pressed Escape. */
  select(line: Span | null): void;
}

interface Host extends ListingListener {
  rows(): Rows;
  toggleFold(offset: number): void;
  draw(): void;
  /** Also gives the browser the selection. */
  redraw(): void;
}

export class ListingInput {
  private readonly listening = new AbortController();

  constructor(
    private readonly viewport: Viewport,
    private readonly selection: ListingSelection,
    label: string,
    private readonly host: Host,
  ) {
    // Editable only so that it has a cursor. A phone shows no keys for it.
    Object.assign(viewport.content, {
      contentEditable: "true",
      inputMode: "none",
      spellcheck: false,
      translate: false,
      tabIndex: 0,
      role: "textbox",
      ariaLabel: label,
      ariaMultiLine: "true",
      ariaReadOnly: "true",
    });
    this.listenToPointer();
    this.listenToKeyboard();
    this.listenToClipboard();
    document.addEventListener("selectionchange", () => this.followSelection(), { signal: this.listening.signal });
  }

  private listenToPointer(): void {
    const { viewport, host } = this;
    const { content, gutter } = viewport;
    const lineUnder = ({ target }: Event) => host.rows().all[viewport.indexOf(target) ?? -1]?.line ?? null;
    function toggleUnder(event: MouseEvent) {
      const row = host.rows().all[viewport.indexAt(event)];
      if (row) host.toggleFold(row.start);
    }
    content.addEventListener("pointermove", (event) => {
      if (!event.buttons && event.pointerType !== "touch") host.hover(lineUnder(event));
    });
    content.addEventListener("pointerleave", () => host.hover(null));
    content.addEventListener("click", (event) => {
      const line = lineUnder(event);
      if (event.target instanceof Element && event.target.matches(".fold-summary")) toggleUnder(event);
      else if (line) host.select(line);
    });
    gutter.addEventListener("click", toggleUnder);
  }

  private listenToKeyboard(): void {
    const { viewport, selection, host } = this;
    const { content } = viewport;
    content.addEventListener("focus", () => {
      // A bare cursor starts in sight, so that the first key does not scroll away.
      const rows = host.rows();
      if (selection.anchor === selection.head && !viewport.showsWhole(rows.indexAt(selection.head)))
        selection.set(rows.all[viewport.top + 1]?.start ?? 0);
      host.redraw();
    });
    content.addEventListener("keydown", (event) => {
      this.followSelection();
      const pages = { PageUp: -1, PageDown: 1 }[event.key];
      if (event.key === "Escape") host.select(null);
      else if (event.key === "Enter") host.toggleFold(selection.head);
      else if (pages && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        this.turnPage(pages, event.shiftKey);
      }
    });
    content.addEventListener("beforeinput", (event) => event.preventDefault());
    // What an input method composes cannot be prevented, only taken back.
    content.addEventListener("input", () => {
      viewport.clear();
      host.redraw();
    });
  }

  /** The browser would take only the rows that are drawn. */
  private listenToClipboard(): void {
    const { content } = this.viewport;
    const { selection } = this;
    const copy = (event: ClipboardEvent) => {
      this.followSelection();
      if (!selection.text) return;
      event.clipboardData?.setData("text/plain", selection.text);
      event.preventDefault();
    };
    content.addEventListener("copy", copy);
    content.addEventListener("cut", copy);
    content.addEventListener("dragstart", ({ dataTransfer }) => {
      dataTransfer?.clearData();
      dataTransfer?.setData("text/plain", selection.text);
    });
  }

  /** The browser would look for the cursor's new place among rows that are not drawn. */
  private turnPage(pages: number, extend: boolean): void {
    const { viewport, selection, host } = this;
    const rows = host.rows();
    const distance = pages * Math.max(1, viewport.page - 1);
    const head = rows.all[Math.max(0, rows.indexAt(selection.head) + distance)]?.start ?? rows.listing.text.length;
    selection.set(extend ? selection.anchor : head, head);
    viewport.scrollBy(distance);
    viewport.reveal([rows.indexAt(head)]);
    host.redraw();
    this.selectLineOfCursor();
  }

  followSelection(): void {
    if (!this.selection.read()) return;
    this.host.draw();
    this.selectLineOfCursor();
  }

  private selectLineOfCursor(): void {
    const rows = this.host.rows();
    this.host.select(rows.all[rows.indexAt(this.selection.head)]?.line ?? null);
  }

  destroy(): void {
    this.listening.abort();
  }
}

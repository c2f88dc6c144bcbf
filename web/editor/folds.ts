// Folds the skeleton's blocks down to their labels. Folds go by block name, so they outlast a slider step.

import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, gutter, GutterMarker, keymap, WidgetType } from "@codemirror/view";
import type { Block } from "../api/types";

export interface Folds {
  readonly blocks: readonly Block[];
  readonly foldSkeleton: boolean;
  /** The blocks that the user has opened or closed against the rule. */
  readonly toggled: ReadonlySet<string>;
  /** A block held open because it has the only counterpart of what the user points at. */
  readonly peek: string | null;
}

export const changeFolds = StateEffect.define<Partial<Folds>>();

export function isFolded({ foldSkeleton, toggled }: Folds, block: Block): boolean {
  return block.skeleton && foldSkeleton !== toggled.has(block.name);
}

class Summary extends WidgetType {
  constructor(private readonly lines: number) {
    super();
  }
  override eq(other: Summary): boolean {
    return other.lines === this.lines;
  }
  toDOM(view: EditorView): HTMLElement {
    const summary = document.createElement("span");
    summary.className = "fold-summary";
    summary.textContent = this.lines === 1 ? "1 line" : `${this.lines} lines`;
    summary.title = "Unfold";
    summary.onclick = () => toggleAt(view, view.posAtDOM(summary));
    return summary;
  }
}

class Chevron extends GutterMarker {
  constructor(private readonly state: "open" | "closed") {
    super();
  }
  override toDOM(): HTMLElement {
    const marker = document.createElement("span");
    marker.className = `fold-marker ${this.state}`;
    return marker;
  }
}

const [OPEN, CLOSED] = [new Chevron("open"), new Chevron("closed")];

interface Drawn extends Folds {
  readonly hidden: DecorationSet;
  readonly chevrons: RangeSet<GutterMarker>;
}

function draw(folds: Folds, doc: Text): Drawn {
  const hidden = [];
  const chevrons = [];
  for (const [index, block] of folds.blocks.entries()) {
    if (!block.skeleton) continue;
    const [first, last] = [doc.lineAt(block.span.start), doc.lineAt(block.span.end)];
    if (first.number === last.number) continue;
    const folded = isFolded(folds, block) && block.name !== folds.peek;
    chevrons.push((folded ? CLOSED : OPEN).range(first.from));
    if (!folded) continue;
    // The blank line goes too when the next block is also folded, which packs the skeleton together.
    const next = folds.blocks[index + 1];
    const swallowsBlank = next && isFolded(folds, next) && doc.sliceString(last.to, last.to + 2) === "\n\n";
    const summary = Decoration.replace({ widget: new Summary(last.number - first.number) });
    // An IR label's `; preds =` comment would push the summary out of sight.
    const label = first.text.replace(/\s+; preds = .*/, "");
    hidden.push(summary.range(first.from + label.length, last.to + (swallowsBlank ? 1 : 0)));
  }
  return { ...folds, hidden: Decoration.set(hidden), chevrons: RangeSet.of(chevrons) };
}

export const foldState = StateField.define<Drawn>({
  create: ({ doc }) => draw({ blocks: [], foldSkeleton: false, toggled: new Set(), peek: null }, doc),
  update(drawn, { effects, newDoc }) {
    const changes = effects.flatMap((effect) => (effect.is(changeFolds) ? [effect.value] : []));
    return changes.length > 0 ? draw(Object.assign({}, drawn, ...changes), newDoc) : drawn;
  },
  provide: (field) => EditorView.decorations.from(field, (drawn) => drawn.hidden),
});

function toggleAt(view: EditorView, offset: number): boolean {
  const folds = view.state.field(foldState);
  const line = view.lineBlockAt(offset);
  const block = folds.blocks.find(({ span, skeleton }) => skeleton && span.start <= line.to && line.from <= span.end);
  if (!block) return false;
  const toggled = new Set(folds.toggled);
  if (!toggled.delete(block.name)) toggled.add(block.name);
  view.dispatch({ effects: changeFolds.of({ toggled, peek: null }) });
  return true;
}

export const folding: Extension = [
  foldState,
  gutter({
    class: "fold-gutter",
    markers: (view) => view.state.field(foldState).chevrons,
    domEventHandlers: { click: (view, line) => toggleAt(view, line.from) },
  }),
  keymap.of([{ key: "Enter", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
];

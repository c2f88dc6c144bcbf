// Marks on a view's text. Each set lasts until it is replaced or the text changes.

import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutterLineClass,
  MatchDecorator,
  ViewPlugin,
} from "@codemirror/view";
import type { Span } from "../api/types";
import type { Label } from "../text/listing";

export const setLinkedSpan = StateEffect.define<Span | undefined>();

const linked = Decoration.mark({ class: "linked" });

/** Lights one expression of the source. */
export const linkedSpan: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setLinkedSpan));
    if (!effect) return docChanged ? Decoration.none : marks;
    const span: Span | undefined = effect.value;
    const fits = span && span.start < span.end && span.end <= newDoc.length;
    return fits ? Decoration.set(linked.range(span.start, span.end)) : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const setLabels = StateEffect.define<readonly Label[]>();

function labelled({ span, text }: Label) {
  return Decoration.mark({ class: "labelled", attributes: { "data-label": text } }).range(span.start, span.end);
}

/** The style sheet draws the labels. */
export const labels: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const effect = effects.find((candidate) => candidate.is(setLabels));
    if (effect) return Decoration.set(effect.value.map(labelled), true);
    return docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

class GutterClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

/** Gives whole lines the class `NAME-line`, and with `inGutter` their cells in the gutter `NAME-gutter`. */
export class LineMarks {
  private readonly replace = StateEffect.define<readonly number[]>();
  readonly extension: Extension;

  constructor(name: string, { inGutter = true } = {}) {
    const onLine = Decoration.line({ class: `${name}-line` });
    const onGutter = new GutterClass(`${name}-gutter`);
    const marksAt = (starts: readonly number[]) => ({
      lines: Decoration.set(starts.map((start) => onLine.range(start))),
      gutter: RangeSet.of(inGutter ? starts.map((start) => onGutter.range(start)) : []),
    });
    this.extension = StateField.define({
      create: () => marksAt([]),
      update: (marks, { effects, docChanged }) => {
        const effect = effects.find((candidate) => candidate.is(this.replace));
        if (effect) return marksAt(effect.value);
        return docChanged ? marksAt([]) : marks;
      },
      provide: (field) => [
        EditorView.decorations.from(field, (marks) => marks.lines),
        gutterLineClass.from(field, (marks) => marks.gutter),
      ],
    });
  }

  /** Marks the lines with these numbers, which count from 1, and no others. */
  set(doc: Text, numbers: Iterable<number>): StateEffect<unknown> {
    const inOrder = [...new Set(numbers)].sort((a, b) => a - b);
    return this.replace.of(inOrder.map((number) => doc.line(number).from));
  }
}

const gapMatcher = new MatchDecorator({
  regexp: / {2,}(?=; preds = )/g,
  decoration: Decoration.mark({ class: "gap" }),
});

/** Marks the spaces that push a block's `; preds` comment to column 50, so that a wrapped line can close them up. */
export const gaps = ViewPlugin.define(
  (view) => ({
    marks: gapMatcher.createDeco(view),
    update(update) {
      this.marks = gapMatcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

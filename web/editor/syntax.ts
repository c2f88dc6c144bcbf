import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { EditorState, type Extension, type Line, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type Notation, tokenize } from "./tokens";

/** The lines that are drawn, which leaves out the folded ones. */
export function drawnLines(view: EditorView): Line[] {
  const lines: Line[] = [];
  for (const { from, to } of view.visibleRanges) {
    for (let at = from; at <= to;) {
      const line = view.state.doc.lineAt(at);
      if (lines.at(-1)?.number !== line.number) lines.push(line);
      at = line.to + 1;
    }
  }
  return lines;
}

const tokenMarks = new Map<string, Decoration>();

function colour(view: EditorView, notation: Notation): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (const line of drawnLines(view)) {
    for (const { from, to, kind } of tokenize(line.text, notation)) {
      const mark = tokenMarks.get(kind) ?? Decoration.mark({ class: `tok-${kind}` });
      tokenMarks.set(kind, mark);
      builder.add(line.from + from, line.from + to, mark);
    }
  }
  return builder.finish();
}

function lineColours(notation: Notation): Extension {
  return ViewPlugin.define(
    (view) => ({
      marks: colour(view, notation),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.marks = colour(update.view, notation);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}

const cColours = HighlightStyle.define([
  { tag: tags.keyword, class: "tok-keyword" },
  { tag: [tags.typeName, tags.standard(tags.variableName)], class: "tok-type" },
  { tag: [tags.number, tags.atom], class: "tok-number" },
  { tag: tags.string, class: "tok-string" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: tags.meta, class: "tok-plan" },
  { tag: tags.definition(tags.variableName), class: "tok-global" },
]);

export const SYNTAX = {
  c: [StreamLanguage.define(c), syntaxHighlighting(cColours)],
  llvm: [lineColours("llvm"), EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }])],
  vplan: lineColours("vplan"),
} satisfies Record<string, Extension>;

// The colours of the source and of the listings. Only the lines that a view draws are read.

import { StreamLanguage, syntaxTree } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { EditorState, type Extension, type Line, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { colourRuns, type Notation, type Token, tokenizeLines } from "../text/tokens";
import { hurry, rowsToColour } from "./hurry";

/** Gives the tokens of each line. */
type Tokenizer = (lines: readonly Line[], state: EditorState) => Token[][];

const marks = new Map<string, Decoration>();

function markOf(kind: string): Decoration {
  const mark = marks.get(kind) ?? Decoration.mark({ class: `tok-${kind}` });
  marks.set(kind, mark);
  return mark;
}

function colour(view: EditorView, tokenizer: Tokenizer): DecorationSet {
  const { state } = view;
  // Of a folded block this takes the label.
  const lines = rowsToColour(view).map(({ from }) => state.doc.lineAt(from));
  const tokens = tokenizer(lines, state);
  const builder = new RangeSetBuilder<Decoration>();
  for (const [index, line] of lines.entries()) {
    for (const { from, to, kind } of tokens[index] ?? []) builder.add(line.from + from, line.from + to, markOf(kind));
  }
  return builder.finish();
}

function colours(tokenizer: Tokenizer): Extension {
  return ViewPlugin.define(
    (view) => ({
      marks: colour(view, tokenizer),
      update({ docChanged, viewportChanged, startState, state }: ViewUpdate) {
        const parsedFurther = syntaxTree(startState) !== syntaxTree(state);
        const hurryChanged = startState.field(hurry, false) !== state.field(hurry, false);
        if (docChanged || viewportChanged || parsedFurther || hurryChanged) this.marks = colour(view, tokenizer);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}

export function listingColours(notation: Notation): Extension {
  return [hurry, colours((lines) => lines.map(({ text }) => colourRuns(text, notation)))];
}

function sourceColours(language: Notation): Extension {
  return colours((lines, state) => {
    // The language's own parser knows what is above the screen. It makes no token of an empty line.
    const start = lines.find((line) => line.length > 0)?.from ?? 0;
    const inComment = syntaxTree(state).resolveInner(start, 1).name === "comment";
    const inBlockComment = inComment && state.sliceDoc(start, start + 2) !== "//";
    const texts = lines.map(({ text }) => text);
    return tokenizeLines(texts, language, inBlockComment);
  });
}

/** The notations that can be edited. */
export type SourceNotation = Exclude<Notation, "amdgpu">;

export const SYNTAX: Record<SourceNotation, Extension> = {
  // CodeMirror's mode for C indents and comments out. The colours are ours, which know OpenCL's and HIP's words.
  c: [StreamLanguage.define(c), sourceColours("c")],
  vplan: sourceColours("vplan"),
  llvm: [sourceColours("llvm"), EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }])],
};

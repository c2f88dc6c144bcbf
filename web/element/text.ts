// Reading source code out of a document.

/** What documentation tools put into a code block besides the code. */
const DECORATION = "button, .linenos, .buttons";

/** The code in an element: that of its `<pre>` if it has one, else all its text, less the indentation of the HTML. */
export function sourceIn(element: Element): string {
  const blocks = [...element.querySelectorAll("pre")];
  const copy = (blocks.find((block) => !block.closest(DECORATION)) ?? element).cloneNode(true) as Element;
  for (const decoration of copy.querySelectorAll(DECORATION)) decoration.remove();
  const lines = (copy.textContent ?? "")
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

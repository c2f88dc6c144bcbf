import type { Layout } from "./shapes";

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "font-weight"];

/** The whole drawing as a file that needs no style sheet. */
export function exportSvg(drawing: SVGGElement, { width, height }: Layout): string {
  const copy = drawing.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll("*");
  for (const [index, original] of drawing.querySelectorAll("*").entries()) {
    const style = getComputedStyle(original);
    for (const property of PAINT) copies[index]?.setAttribute(property, portable(style.getPropertyValue(property)));
  }
  for (const mark of copy.querySelectorAll(".graph-focus")) mark.remove();
  for (const text of copy.querySelectorAll("text"))
    text.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  copy.removeAttribute("transform");
  const background = portable(getComputedStyle(drawing.ownerSVGElement ?? drawing).backgroundColor);
  const size = `width="${width}" height="${height}"`;
  const body = new XMLSerializer().serializeToString(copy);
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}"><rect ${size} fill="${background}"/>${body}</svg>\n`;
}

/** A mixed colour computes to `color(srgb …)`, which drawing programs do not read. */
function portable(value: string): string {
  const channels = /^color\(srgb (\S+) (\S+) ([^ )]+)/.exec(value)?.slice(1);
  return channels ? `rgb(${channels.map((channel) => Math.round(255 * Number(channel))).join(", ")})` : value;
}

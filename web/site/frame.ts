// The iframe route. The fragment is a share link's, and the query takes the element's attributes, which come first.

import { isShipped } from "virtual:clang";
import { VplayPlayground } from "../element";
import { attributesOf } from "../element/attributes";
import { FIRST_EXAMPLE, findExample } from "../examples/catalog";
import { snapshotOf } from "../examples/sources";
import { DEFAULT_SETTINGS, type Snapshot } from "../state/settings";
import { decodeFragment } from "../state/share-link";
import { messageOf } from "../text/words";

async function requested(query: URLSearchParams): Promise<Snapshot> {
  if (location.hash.length > 1) return decodeFragment(location.hash.slice(1));
  if (query.has("source") || query.has("src")) return { source: query.get("source") ?? "", settings: DEFAULT_SETTINGS };
  const example = findExample(query.get("example") ?? FIRST_EXAMPLE.id);
  if (!example) throw new Error("This link names an example that does not exist.");
  return snapshotOf(example);
}

async function content(): Promise<HTMLElement> {
  const query = new URLSearchParams(location.search);
  const { source, settings } = await requested(query);
  const element = new VplayPlayground();
  const attributes: Record<string, string> = {
    playground: "./",
    ...attributesOf(settings),
    ...Object.fromEntries(query),
  };
  // `src` may name a file that only the reader can fetch, so a link must not also choose where its text goes.
  if (query.has("src")) attributes.playground = "./";
  // A link must not choose where code comes from.
  delete attributes.clang;
  if (isShipped) attributes.clang = "clang/";
  for (const [name, value] of Object.entries(attributes)) {
    if (VplayPlayground.observedAttributes.includes(name)) element.setAttribute(name, value);
  }
  if (!element.src) element.source = source;
  document.documentElement.dataset.theme = element.theme ?? "auto";
  return element;
}

async function show(): Promise<void> {
  const failed = (error: unknown) =>
    Object.assign(document.createElement("p"), { role: "alert", textContent: messageOf(error) });
  document.body.replaceChildren(await content().catch(failed));
}

addEventListener("hashchange", show);
void show();

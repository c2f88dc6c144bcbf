// The API in Node, whose `fetch` cannot read files.

import { readFile } from "node:fs/promises";
import { type Engine, type LoadOptions, start } from "./engine.js";

export * from "./index.js";

export function load(options: LoadOptions = {}): Promise<Engine> {
  const wasm = options.wasm ?? new URL("../../pkg/wasm/vplay_bg.wasm", import.meta.url);
  return start(() => (wasm instanceof URL && wasm.protocol === "file:" ? readFile(wasm) : wasm));
}

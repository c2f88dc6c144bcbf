// The public JavaScript API.

import { type Engine, type LoadOptions, start } from "./engine.js";

export type { Engine, LoadOptions, WasmSource } from "./engine.js";
export { VplayError } from "./error.js";
export { paneItems, paneMentions } from "./pane.js";
export type { Program } from "./program.js";
export type * from "./types.js";

/** Loads the engine. Later calls in the same thread give the same one. */
export function load(options: LoadOptions = {}): Promise<Engine> {
  return start(() => options.wasm ?? new URL("../../pkg/wasm/vplay_bg.wasm", import.meta.url));
}

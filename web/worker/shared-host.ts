// The one host of a document. The worker is inlined, as a worker's script cannot come from another origin.

import wasmUrl from "../../pkg/wasm/vplay_bg.wasm?url";
import { EngineHost } from "./host";
import EngineWorker from "./worker?worker&inline";

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Not every static server knows the type, and streaming insists on it.
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

export const sharedHost = new EngineHost(compile, () => new EngineWorker({ name: "vplay" }));

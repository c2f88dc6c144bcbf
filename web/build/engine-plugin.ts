// Gives the page the addresses of the engine, as the module `virtual:engine-files`.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Plugin, Rolldown } from "vite";
import { splitEngine } from "./split-engine.ts";

const ID = "virtual:engine-files";
const WASM = fileURLToPath(new URL("../../pkg/wasm/vplay_bg.wasm", import.meta.url));

function engineFiles(write: (context: Rolldown.PluginContext) => string | Promise<string>): Plugin {
  return {
    name: "vplay-engine-files",
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load(id) {
      return id === `\0${ID}` ? write(this) : undefined;
    },
  };
}

export function engineInOneFile(): Plugin {
  return engineFiles(() => `import first from ${JSON.stringify(`${WASM}?url`)}; export default { first };`);
}

export function engineInTwoParts(): Plugin {
  return engineFiles(async (context) => {
    const { starter, rest } = await splitEngine(new Uint8Array(await readFile(WASM)));
    const address = (name: string, source: Uint8Array) =>
      `import.meta.ROLLUP_FILE_URL_${context.emitFile({ type: "asset", name, source })}`;
    return `export default { first: ${address("starter.wasm", starter)}, rest: ${address("rest.bin", rest)} };`;
  });
}

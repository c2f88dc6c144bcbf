import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { type Plugin, transformWithOxc } from "vite";

/** Writes the service worker, with the list of the files that it keeps. */
export function offline(source: string): Plugin {
  return {
    name: "vplay-offline",
    apply: "build",
    enforce: "post",
    async generateBundle(_, bundle) {
      const files = Object.keys(bundle).sort();
      const hash = createHash("sha256");
      for (const name of files) {
        const file = bundle[name];
        hash.update(file?.type === "asset" && name.endsWith(".html") ? file.source : name);
      }
      const site = { version: hash.digest("hex").slice(0, 16), files };
      const { code } = await transformWithOxc(await readFile(source, "utf8"), source);
      const script = `const SITE = ${JSON.stringify(site)};\n${code.replace(/^export \{\};$/m, "")}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source: script });
    },
  };
}

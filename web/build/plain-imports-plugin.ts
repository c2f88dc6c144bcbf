import type { Plugin } from "vite";

const HELPER = "\0vite/preload-helper.js";
const OWN_COPY = "\0vplay-import:";

/**
 * Vite wraps each `import()` in a helper, even with preloading off. Two chunks that shared it would make it a file of
 * its own, which the element's loader would have to wait for. So each importer gets a copy that does nothing.
 */
export function plainImports(): Plugin {
  return {
    name: "vplay-plain-imports",
    enforce: "pre",
    resolveId: (id, importer) => (id === HELPER ? `${OWN_COPY}${importer}.js` : null),
    load: (id) => (id.startsWith(OWN_COPY) ? "export const __vitePreload = (load) => load();" : null),
  };
}

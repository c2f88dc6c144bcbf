import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** Serves a folder on loopback under a path prefix. `pages` holds further files by name, and may be changed later. */
export async function serve(folder, { prefix = "/", headers = {}, pages = {} } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    const file = path.slice(prefix.length).replace(/(^|\/)$/, "$1index.html");
    requests.push(file);
    const body = path.startsWith(prefix)
      ? (pages[file] ?? (await readFile(join(folder, file)).catch(() => undefined)))
      : undefined;
    response.writeHead(body === undefined ? 404 : 200, {
      "Content-Type": TYPES[extname(file)] ?? "text/plain",
      ...headers,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  function close() {
    server.close();
    server.closeAllConnections();
  }
  return { origin, url: origin + prefix, requests, pages, close };
}

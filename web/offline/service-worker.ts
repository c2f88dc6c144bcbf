// Keeps the site for use offline. Pages come from the network first, so a new version shows on the next visit.
// Everything else has a hash in its name and comes from the cache first.

declare const self: ServiceWorkerGlobalScope;
/** The build puts this in front. */
declare const SITE: { readonly version: string; readonly files: readonly string[] };

/** Several copies of the site may share an origin. */
const PREFIX = `vplay ${self.registration.scope} `;
const NETWORK_PATIENCE_MS = 4000;

async function install(): Promise<void> {
  const cache = await caches.open(PREFIX + SITE.version);
  await cache.addAll(
    SITE.files.map((file) => new Request(file, { cache: file.endsWith(".html") ? "no-cache" : "force-cache" })),
  );
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + SITE.version);
  // The version before this one stays, as a tab that is still open may yet ask for its graph code.
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function page(request: Request, file: string): Promise<Response> {
  const kept = await caches.match(file, { cacheName: PREFIX + SITE.version, ignoreVary: true });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  // A navigation refuses a response that was redirected, as it is where the server drops `.html`.
  const fallback = new Response(kept.body, kept);
  const impatience = new Promise<Response>((resolve) => setTimeout(resolve, NETWORK_PATIENCE_MS, fallback));
  return Promise.race([
    fresh.then(
      (response) => (response.status >= 500 ? fallback : response),
      () => fallback,
    ),
    impatience,
  ]);
}

async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(self.registration.scope)) return;
  const file = request.url.slice(self.registration.scope.length).replace(/[?#].*/, "") || "index.html";
  if (request.mode === "navigate" && SITE.files.includes(file)) event.respondWith(page(request, file));
  else if (file.startsWith("assets/")) event.respondWith(asset(request));
});

export function workOffline(): void {
  if (!import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  // The page works as well without one, as in a private window.
  navigator.serviceWorker.register("service-worker.js").catch(() => undefined);
}

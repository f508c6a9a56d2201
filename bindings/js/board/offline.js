// A service worker that keeps the board's files, so that it opens with no network.

/**
 * The build fills in the files' names and a hash of them all, so that a new build replaces this worker and its cache.
 */
const { files, hash } = /** @type {{ files: string[], hash: string }} */ (/** @type {any} */ (globalThis).TICTAC_SITE);
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (globalThis));
// Other sites on the same host share the caches, so ours are named after the folder.
const prefix = `tictac ${worker.registration.scope} `;

async function install() {
  const cache = await caches.open(prefix + hash);
  await cache.addAll(["./", ...files].map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + hash);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
const answer = async (request) =>
  (await caches.match(request, { cacheName: prefix + hash, ignoreSearch: true })) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

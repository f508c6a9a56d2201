// A service worker that keeps the board's files, so that it opens with no network.

/**
 * The build fills in each file's digest, and a hash of them all, so that a new build replaces this worker and its cache.
 * @type {{ digests: Record<string, string>, hash: string }}
 */
const { digests, hash } = /** @type {any} */ (globalThis).TICTAC_SITE;
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (globalThis));
// Other sites on the same host share the caches, so ours are named after the folder.
const prefix = `tictac ${worker.registration.scope} `;

/**
 * A file of this very build. During an upload some are not, and the next visit tries again.
 * Hosts may add to a page, so that is known by the hash in it, and not by a digest.
 * @param {string} file
 */
async function download(file) {
  const response = await fetch(file, { cache: "no-cache", integrity: digests[file] });
  const body = await response.blob();
  if (!response.ok || (!digests[file] && !(await body.text()).includes(hash)))
    throw new Error(`${file} is of another build`);
  // It is made anew because a browser refuses to show a stored page that was reached by a redirect.
  return new Response(body, { headers: response.headers });
}

async function install() {
  const files = ["./", "index.html", ...Object.keys(digests)];
  const responses = await Promise.all(files.map(download));
  const cache = await caches.open(prefix + hash);
  await Promise.all(files.map((file, index) => cache.put(file, responses[index])));
  await worker.skipWaiting();
}

async function activate() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + hash);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
const answer = async (request) =>
  (await caches.match(request, { cacheName: prefix + hash, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

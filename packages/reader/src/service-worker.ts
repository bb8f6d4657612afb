// Keeps the page's own files, so that it starts while the server is unreachable. Items are in IndexedDB.

/** The parts of the service worker API in use; TypeScript cannot load its types beside the DOM's. */
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  addEventListener(type: 'install' | 'fetch', listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
const FILES = ['./', 'reader.js', 'reader.css', 'icon.svg', 'app.webmanifest'].map((file) => new URL(file, scope).href);
/** How long the network may take before the kept copy is used. */
const NETWORK_WAIT_MS = 700;

const openCache = () => caches.open(`freshet ${scope}`);
/** All or nothing, so that the kept files are of one version. */
const keepFiles = async () => (await openCache()).addAll(FILES);

/** Once the page itself has come from the cache, its other files do not wait for the network in their turn. */
let isServerSilent = false;

/** The network comes first, so that an upgrade shows at the next load. */
async function networkOrCache(request: Request, file: string): Promise<Response> {
  const cached = await (await openCache()).match(file);
  if (!cached) return fetch(request);
  if (isServerSilent && request.mode !== 'navigate') return cached;
  const response = await Promise.race([
    fetch(request).catch(() => undefined),
    new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_WAIT_MS)),
  ]);
  isServerSilent = !response || response.status >= 500;
  return response && !isServerSilent ? response : cached;
}

self.addEventListener('install', (event) => event.waitUntil(keepFiles().then(() => self.skipWaiting())));

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = origin + pathname;
  if (event.request.method !== 'GET' || !FILES.includes(file)) return;
  event.respondWith(networkOrCache(event.request, file));
  // While the server is away, the files that are kept stay.
  if (event.request.mode === 'navigate') event.waitUntil(keepFiles().catch(() => undefined));
});

export {};

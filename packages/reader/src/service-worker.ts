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
const NETWORK_WAIT_MS = 5000;

const openCache = () => caches.open(`freshet ${scope}`);

/** The network comes first, so that an upgrade shows at the next load. */
async function networkOrCache(request: Request, file: string): Promise<Response> {
  const cache = await openCache();
  const cached = await cache.match(file);
  if (!cached) return fetch(request);
  try {
    const response = await fetch(request, { signal: AbortSignal.timeout(NETWORK_WAIT_MS) });
    if (response.ok) await cache.put(file, response.clone());
    return response.status >= 500 ? cached : response;
  } catch {
    return cached;
  }
}

self.addEventListener('install', (event) => {
  event.waitUntil(
    openCache()
      .then((cache) => cache.addAll(FILES))
      .then(() => self.skipWaiting()),
  );
});

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = origin + pathname;
  if (event.request.method === 'GET' && FILES.includes(file)) event.respondWith(networkOrCache(event.request, file));
});

export {};

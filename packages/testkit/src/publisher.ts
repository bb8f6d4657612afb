import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type OutgoingHttpHeaders,
  type RequestListener,
  type Server,
} from 'node:http';
import type { AddressInfo } from 'node:net';

type Route = { status?: number; headers?: OutgoingHttpHeaders; body?: string | Uint8Array } | RequestListener;

interface SeenRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** By the system's clock. */
  at: number;
}

export type Publisher = Awaited<ReturnType<typeof listenAsPublisher>>;

const listening = new Set<Server>();

/** Ends the requests that publishers have left hanging, which a Freshet that stops would wait for. */
export function closePublishers(): void {
  for (const server of listening) server.close().closeAllConnections();
}

/** Listens on a free port of a loopback address, and gives the origin. */
export async function listenOnLoopback(server: Server, host = '127.0.0.1'): Promise<string> {
  await once(server.listen(0, host), 'listening');
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}

/** A web site on a loopback address, such as 127.0.0.2, that records what it is asked. */
export async function listenAsPublisher(host?: string) {
  const routes = new Map<string, Route>();
  const requests: SeenRequest[] = [];
  const server = createServer((request, response) => {
    const { method = '', url: path = '', headers } = request;
    requests.push({ method, path, headers, at: Date.now() });
    const route = routes.get(path) ?? { status: 404 };
    if (typeof route === 'function') route(request, response);
    else response.writeHead(route.status ?? 200, route.headers).end(route.body);
  });
  const origin = await listenOnLoopback(server, host);
  listening.add(server);
  return {
    origin,
    requests,
    /** Sets what a path answers, and gives its URL. */
    serve(path: string, route: Route): string {
      routes.set(path, route);
      return origin + path;
    },
    /** The requests whose path starts with `prefix`. */
    hits: (prefix: string) => requests.filter((request) => request.path.startsWith(prefix)),
    async close(): Promise<void> {
      listening.delete(server);
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

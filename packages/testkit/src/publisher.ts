import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Route = { status?: number; headers?: OutgoingHttpHeaders; body?: string | Uint8Array } | RequestListener;

export interface SeenRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** By the system's clock. */
  at: number;
}

export type Publisher = Awaited<ReturnType<typeof listenAsPublisher>>;

/** A web site on a loopback address, such as 127.0.0.2, that records what it is asked. */
export async function listenAsPublisher(host = '127.0.0.1') {
  const routes = new Map<string, Route>();
  const requests: SeenRequest[] = [];
  const server = createServer((request, response) => {
    const { method = '', url: path = '', headers } = request;
    requests.push({ method, path, headers, at: Date.now() });
    const route = routes.get(path) ?? { status: 404 };
    if (typeof route === 'function') route(request, response);
    else response.writeHead(route.status ?? 200, route.headers).end(route.body);
  });
  await once(server.listen(0, host), 'listening');
  const origin = `http://${host}:${(server.address() as AddressInfo).port}`;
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
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

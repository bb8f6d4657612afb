import type { ConnectRouter } from '@connectrpc/connect';
import { type Clock, systemClock } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import type { Settings } from '@freshet/base/settings';
import type { Access } from '@freshet/core/access';
import { collectDefaultMetrics, type Registry } from 'prom-client';
import { handleCors } from './cors.ts';
import { addHealth, boundedReadiness } from './health.ts';
import { type HttpRequest, type HttpResponse, sendText } from './http.ts';
import { ListenError } from './listen-error.ts';
import { Listener } from './listener.ts';
import { probeRoutes } from './probes.ts';
import { addReflection } from './reflection.ts';
import { type Route, RouteTable } from './routes.ts';
import { Calls } from './rpc/calls.ts';
import { createExplain, errorInterceptor } from './rpc/errors.ts';
import { buildHandlers } from './rpc/handlers.ts';
import { serveRpc } from './rpc/serve.ts';

export interface ServerOptions {
  /** Picks `settings.port` or `settings.collectorPort`. */
  service: 'feeds' | 'collector';
  settings: Settings;
  log: Logger;
  access: Access;
  /** Served at /metrics, with RPC and process metrics added. Each server needs its own. */
  metrics: Registry;
  /** Registers the RPCs, once for each limit on a request's size, when the port is bound. This machine can dial `url`. */
  routes(router: ConnectRouter, url: string): void;
  httpRoutes?: Route[];
  isReady(): Promise<boolean>;
  /** Whether a handler's error means that the database is down. */
  isUnavailable(error: unknown): boolean;
  /** Runs the time-outs. The system's by default. */
  clock?: Clock;
}

export interface Server {
  url: string;
  /**
   * Refuses new work and ends streams with `unavailable`. Unary calls get `settings.shutdownTimeout` to finish,
   * while the port stays open so that /readyz can answer 503. Whatever is left is then destroyed.
   */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { service, settings, log, metrics, clock = systemClock } = options;
  const [port, portVariable] =
    service === 'feeds' ? [settings.port, 'FRESHET_PORT'] : [settings.collectorPort, 'FRESHET_COLLECTOR_PORT'];
  const listener = new Listener(clock);
  const url = await listener.listen(settings.host, port, log).catch((cause) => {
    throw new ListenError(cause, settings.host, port, portVariable);
  });
  try {
    const calls = new Calls(metrics);
    collectDefaultMetrics({ register: metrics });
    listener.serve(createDispatch(options, url, calls, clock));
    let closing: Promise<void> | undefined;
    return { url, close: () => (closing ??= shutDown(options, listener, calls, clock)) };
  } catch (error) {
    await listener.close();
    throw error;
  }
}

function createDispatch(options: ServerOptions, url: string, calls: Calls, clock: Clock) {
  const { settings, log, metrics, access, isUnavailable } = options;
  const probeReadiness = boundedReadiness(clock, options.isReady);
  const isReady = async () => !calls.draining && probeReadiness();
  const probes = probeRoutes(isReady, metrics, access);
  const routes = new RouteTable([...probes, ...(options.httpRoutes ?? [])], clock);
  const explain = createExplain(log, access, isUnavailable);
  const handlers = buildHandlers(errorInterceptor(explain), (router) => {
    options.routes(router, url);
    addHealth(router, clock, isReady);
    addReflection(router);
  });
  const rpcContext = { url, calls, clock, access, explain };

  async function dispatch(request: HttpRequest, response: HttpResponse): Promise<void> {
    if (handleCors(settings.corsOrigins, request, response)) return;
    const { url = '' } = request;
    const path = url.includes('?') ? url.slice(0, url.indexOf('?')) : url;
    const handler = handlers.get(path);
    if (handler) return serveRpc(rpcContext, handler, request, response);
    const route = routes.find(request, path);
    if (!route) return sendText(response, 404, 'Not found.\n');
    if (calls.draining && !probes.includes(route)) return sendText(response, 503, 'The server is shutting down.\n');
    await routes.serve(route, request, response, path);
  }

  return (request: HttpRequest, response: HttpResponse) => {
    dispatch(request, response).catch((err) => {
      const isOutage = isUnavailable(err);
      log[isOutage ? 'debug' : 'error']({ err }, 'a request failed');
      if (response.headersSent) response.destroy();
      else if (isOutage) sendText(response, 503, 'The database is unavailable.\n');
      else sendText(response, 500, 'Internal error: the server has logged the cause.\n');
    });
  };
}

async function shutDown({ settings, log }: ServerOptions, listener: Listener, calls: Calls, clock: Clock) {
  let cancelDeadline: (() => void) | undefined;
  const deadline = new Promise<void>((resolve) => {
    cancelDeadline = clock.after(settings.shutdownTimeout, () => {
      log.warn('requests were still open after FRESHET_SHUTDOWN_TIMEOUT, and were cut off');
      calls.abort();
      listener.destroyConnections();
      resolve();
    });
  });
  await Promise.race([calls.drain(), deadline]);
  await listener.close();
  cancelDeadline?.();
}

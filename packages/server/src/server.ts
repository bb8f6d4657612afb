import type { ConnectRouter } from '@connectrpc/connect';
import { type Clock, systemClock } from '@freshet/clock';
import type { Logger } from '@freshet/log';
import type { Settings } from '@freshet/settings';
import { collectDefaultMetrics, type Registry } from 'prom-client';
import { createIdentify } from './access.ts';
import { Calls } from './calls.ts';
import { handleCors } from './cors.ts';
import { addHealth, boundedReadiness } from './health.ts';
import { type HttpRequest, type HttpResponse, sendText } from './http.ts';
import { ListenError } from './listen-error.ts';
import { Listener } from './listener.ts';
import { createProbes } from './probes.ts';
import { addReflection } from './reflection.ts';
import { buildHandlers } from './router.ts';
import { serveRpc } from './rpc.ts';
import { errorInterceptor } from './rpc-errors.ts';

export interface ServerOptions {
  /** Picks `settings.port` or `settings.collectorPort`. */
  service: 'feeds' | 'collector';
  settings: Settings;
  log: Logger;
  /** Served at /metrics, with RPC and process metrics added. Each server needs its own. */
  metrics: Registry;
  /** Called once, when the port is bound and before any request is served. This machine can dial `url`. */
  routes(router: ConnectRouter, url: string): void;
  /** Answers a GET or HEAD that needs no token, or returns false. `path` has no query and is not decoded. */
  publicRoute?(request: HttpRequest, response: HttpResponse, path: string): boolean;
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
  const { settings, log, metrics } = options;
  const identify = createIdentify(settings);
  const probeReadiness = boundedReadiness(clock, options.isReady);
  const isReady = async () => !calls.draining && probeReadiness();
  const probes = createProbes(isReady, metrics, identify);
  const handlers = buildHandlers(errorInterceptor(log, options.isUnavailable), (router) => {
    options.routes(router, url);
    addHealth(router, clock, isReady);
    addReflection(router);
  });
  const rpcContext = { url, calls, clock, identify };

  async function dispatch(request: HttpRequest, response: HttpResponse): Promise<void> {
    if (handleCors(settings.corsOrigins, request, response)) return;
    const [path = ''] = (request.url ?? '').split('?', 1);
    const handler = handlers.get(path);
    if (handler) return serveRpc(rpcContext, handler, request, response);
    if (request.method === 'GET' || request.method === 'HEAD') {
      const probe = probes.get(path);
      if (probe) return probe(request, response);
      if (calls.draining) return sendText(response, 503, 'The server is shutting down.\n');
      if (options.publicRoute?.(request, response, path)) return;
    }
    sendText(response, 404, 'Not found.\n');
  }

  return (request: HttpRequest, response: HttpResponse) => {
    dispatch(request, response).catch((err) => {
      log.error({ err }, 'a request failed');
      if (response.headersSent) response.destroy();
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

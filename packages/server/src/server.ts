import type { ConnectRouter } from '@connectrpc/connect';
import { type Clock, systemClock } from '@freshet/base/clock';
import type { Settings } from '@freshet/base/settings';
import { REQUEST_ID_HEADER } from '@freshet/core/access';
import { Gate, type GateOptions, requestIdOf } from './gate.ts';
import { addHealth, boundedReadiness, probeRoutes } from './health.ts';
import { type HttpRequest, type HttpResponse, handleCors } from './http.ts';
import { Listener } from './listener.ts';
import { addReflection } from './reflection.ts';
import { createRouteServer, type Route } from './routes.ts';
import { createRpcServer } from './rpc.ts';
import { removeAbandonedUploads } from './upload.ts';

export interface ServerOptions extends Omit<GateOptions, 'clock'> {
  /** Picks `settings.port` or `settings.collectorPort`. */
  service: 'feeds' | 'collector';
  settings: Settings;
  /** Registers the RPCs, and is called again for each RPC that takes or gives a file. */
  routes(router: ConnectRouter): void;
  httpRoutes?: Route[];
  isReady(): Promise<boolean>;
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
  const { service, settings, log, clock = systemClock } = options;
  const [port, portVariable] =
    service === 'feeds' ? [settings.port, 'FRESHET_PORT'] : [settings.collectorPort, 'FRESHET_COLLECTOR_PORT'];
  if (service === 'feeds')
    await removeAbandonedUploads().catch((err) => log.warn({ err }, 'could not remove an old import'));
  const listener = new Listener(clock);
  const url = await listener.listen(settings.host, port, portVariable, log);
  try {
    const gate = new Gate({ ...options, clock });
    listener.serve(createDispatch(options, gate, clock));
    let closing: Promise<void> | undefined;
    return { url, close: () => (closing ??= shutDown(options, listener, gate, clock)) };
  } catch (error) {
    await listener.close();
    throw error;
  }
}

function createDispatch(options: ServerOptions, gate: Gate, clock: Clock) {
  const { settings, metrics, access, httpRoutes = [] } = options;
  const probeReadiness = boundedReadiness(clock, options.isReady);
  const isReady = async () => !gate.isDraining && probeReadiness();
  const serveRoute = createRouteServer(gate, access, clock, [...probeRoutes(isReady, metrics, access), ...httpRoutes]);
  const serveRpc = createRpcServer(gate, access, (router) => {
    options.routes(router);
    addHealth(router, clock, isReady);
    addReflection(router);
  });

  return (request: HttpRequest, response: HttpResponse) => {
    // A preflight is answered before the gate.
    if (request.method === 'OPTIONS') response.setHeader(REQUEST_ID_HEADER, requestIdOf(request));
    if (handleCors(settings.corsOrigins, request, response)) return;
    const [path = ''] = (request.url ?? '').split('?', 1);
    if (!serveRpc(path, request, response)) serveRoute(path, request, response);
  };
}

async function shutDown({ settings, log }: ServerOptions, listener: Listener, gate: Gate, clock: Clock) {
  let cancelDeadline: (() => void) | undefined;
  const deadline = new Promise<void>((resolve) => {
    cancelDeadline = clock.after(settings.shutdownTimeout, () => {
      log.warn('requests were still open after FRESHET_SHUTDOWN_TIMEOUT, and were cut off');
      gate.abort();
      listener.destroyConnections();
      resolve();
    });
  });
  listener.sendGoaway();
  await Promise.race([gate.drain(), deadline]);
  await listener.close();
  cancelDeadline?.();
}

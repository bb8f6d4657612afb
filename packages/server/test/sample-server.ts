import { once } from 'node:events';
import http from 'node:http';
import { createClient } from '@connectrpc/connect';
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from '@connectrpc/connect-node';
import { Budget, HEAVY_WORK } from '@freshet/base/budget';
import { systemClock } from '@freshet/base/clock';
import { createLogger } from '@freshet/base/log';
import { Metrics } from '@freshet/base/metrics';
import { readSettings } from '@freshet/base/settings';
import { createAccess } from '@freshet/core/access';
import { CollectorService, FeedsService } from '@freshet/proto';
import { onTestFinished } from 'vitest';
import { startServer } from '../src/index.ts';

export const TOKENS = { FRESHET_ADMIN_TOKEN: 'admin-secret', FRESHET_READ_TOKEN: 'read-secret' };

export const PROTOCOLS = {
  'Connect on HTTP/1.1': (baseUrl) => createConnectTransport({ baseUrl, httpVersion: '1.1' }),
  'Connect on HTTP/2': (baseUrl) => createConnectTransport({ baseUrl, httpVersion: '2' }),
  'Connect with GET and JSON': (baseUrl) =>
    createConnectTransport({ baseUrl, httpVersion: '1.1', useHttpGet: true, useBinaryFormat: false }),
  'gRPC-Web on HTTP/1.1': (baseUrl) => createGrpcWebTransport({ baseUrl, httpVersion: '1.1' }),
  'gRPC-Web on HTTP/2': (baseUrl) => createGrpcWebTransport({ baseUrl, httpVersion: '2' }),
  gRPC: (baseUrl) => createGrpcTransport({ baseUrl }),
};

export const FETCH_FEEDS = '/freshet.v1.FeedsService/FetchFeeds';

export const bearer = (token) => ({ headers: token ? { authorization: `Bearer ${token}` } : {} });

/** A server on a free port with the given handlers, closed when the test ends. */
export async function sampleServer({ env, feeds, collector, protocol = 'Connect on HTTP/1.1', ...options } = {}) {
  const settings = readSettings({ FRESHET_PORT: '0', FRESHET_COLLECTOR_PORT: '0', ...env });
  const logs = [];
  const metrics = new Metrics();
  const log = createLogger(settings, { write: (line) => logs.push(JSON.parse(line)) });
  const server = await startServer({
    service: 'feeds',
    settings,
    metrics,
    log,
    budget: new Budget(options.clock ?? systemClock, HEAVY_WORK),
    // The server's own tokens need no database.
    access: createAccess({ settings, log, clock: systemClock }),
    routes: (router) =>
      router.service(FeedsService, { fetchFeeds: () => ({}), ...feeds }).service(CollectorService, { ...collector }),
    isReady: async () => true,
    isUnavailable: (error) => error.code === 'ECONNREFUSED',
    ...options,
  });
  onTestFinished(server.close);
  const transport = PROTOCOLS[protocol](server.url);
  return {
    ...server,
    port: Number(new URL(server.url).port),
    logs,
    metrics,
    transport,
    feeds: createClient(FeedsService, transport),
    collector: createClient(CollectorService, transport),
    /** Unlike fetch, this sends any header, Host included. */
    async request(path, { body, ...init } = {}) {
      const [response] = await once(http.request(server.url + path, init).end(body), 'response');
      const bytes = Buffer.concat(await response.toArray());
      return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() };
    },
  };
}

/** A promise with its `open` function attached. */
export function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

/** A clock whose timers fire only when told to. */
export function manualClock() {
  const timers = new Set();
  let time = 0;
  return {
    now: () => time,
    after(ms, callback) {
      const timer = { at: time + ms, callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    advance(ms) {
      time += ms;
      for (const timer of [...timers]) if (timer.at <= time && timers.delete(timer)) timer.callback();
    },
  };
}

export async function collect(stream) {
  const messages = [];
  for await (const message of stream) messages.push(message);
  return messages;
}

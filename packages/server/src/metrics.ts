import { tracer } from '@freshet/base/tracing';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Call, GateOptions } from './gate.ts';
import { onClose } from './http.ts';
import type { Pool } from './limits.ts';

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

let ofProcess: Registry | undefined;

/** Measuring the process cannot be stopped, so it begins at the first call and all its servers share it. */
export function processMetrics(): Registry {
  if (!ofProcess) {
    ofProcess = new Registry();
    collectDefaultMetrics({ register: ofProcess });
  }
  return ofProcess;
}

/** Gives the function that counts, times and logs a call whose response has closed. */
export function createMeasure(
  { metrics, log, budget }: GateOptions,
  pools: Map<Pool, Set<Call>>,
): (call: Call) => void {
  const registers = [metrics];
  const counter = (name: string, help: string, labelNames: string[]) =>
    new Counter({ name, help, labelNames, registers });
  const histogram = (name: string, help: string, label: string) =>
    new Histogram({ name, help, labelNames: [label], buckets: LATENCY_BUCKETS, registers });
  const rpcs = counter('freshet_rpc_total', 'RPCs finished or refused, by method and code.', ['method', 'code']);
  const rpcTimes = histogram('freshet_rpc_duration_seconds', 'Time taken by admitted unary RPCs.', 'method');
  const requests = counter('freshet_http_total', 'Requests that are not RPCs, by route and status.', [
    'route',
    'status',
  ]);
  const requestTimes = histogram('freshet_http_duration_seconds', 'Time taken by those that had to wait.', 'route');
  const inFlight: Gauge<'pool'> = new Gauge({
    name: 'freshet_rpc_in_flight',
    help: 'Requests in flight, by the pool whose cap they count against.',
    labelNames: ['pool'],
    registers,
    collect() {
      for (const [pool, calls] of pools) inFlight.set({ pool }, calls.size);
    },
  });
  const held: Gauge = new Gauge({
    name: 'freshet_budget_held_bytes',
    help: 'What heavy work, and answers that have not been read, hold of the budget.',
    registers,
    collect: () => held.set(budget.held),
  });
  const cutOffs = counter('freshet_budget_cut_off_total', 'Stalled clients that were dropped to make room.', []);
  budget.onCutOff = () => cutOffs.inc();

  return (call) => {
    const { kind, name, response } = call;
    const seconds = (performance.now() - call.startedAt) / 1000;
    const outcome = kind === 'route' && response.headersSent ? response.statusCode : call.outcome;
    if (kind === 'route') {
      requests.inc({ route: name, status: outcome });
      if (call.work) requestTimes.observe({ route: name }, seconds);
    } else {
      rpcs.inc({ method: name, code: outcome });
      if (kind === 'unary' && call.pool) rpcTimes.observe({ method: name }, seconds);
    }
    if (log.isLevelEnabled('debug')) {
      log.debug({ ...call.logFields, accountId: call.caller?.accountId, outcome, seconds }, 'a request ended');
    }
  };
}

/** The outcomes that OpenTelemetry's conventions count as the server's own failure. */
const FAULTS = ['unknown', 'deadline_exceeded', 'unimplemented', 'internal', 'unavailable', 'data_loss'];

/** Serves a call in a span of its own, if tracing is on. A path is never recorded, since it may be a secret. */
export function traceCall<T>(call: Call, serve: () => T): T {
  if (!tracer) return serve();
  const { kind, request, response } = call;
  const name = kind === 'route' ? `${request.method} ${call.name}` : (request.url ?? '').slice(1).replace(/\?.*/s, '');
  const span = tracer.startWork('server', name, request.headers, { 'freshet.request_id': call.id });
  onClose(response, () => {
    const { outcome, caller } = call;
    const account = { 'freshet.account_id': caller?.accountId };
    if (kind === 'route') {
      const status = response.headersSent ? response.statusCode : undefined;
      const http = { 'http.request.method': request.method, 'http.route': call.name };
      span.end(
        { ...account, ...http, 'http.response.status_code': status },
        status && status >= 500 ? `${status}` : undefined,
      );
    } else {
      const rpc = { 'rpc.system.name': 'connectrpc', 'rpc.method': name, 'rpc.response.status_code': outcome };
      span.end({ ...account, ...rpc }, FAULTS.includes(outcome) ? outcome : undefined);
    }
  });
  // A stream may last for days, and its trace would gain a span for each look at the change log.
  return kind === 'stream' ? tracer.apart(serve) : span.run(serve);
}

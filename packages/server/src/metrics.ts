import type { Gauge } from '@freshet/base/metrics';
import { tracer } from '@freshet/base/tracing';
import type { Call, GateOptions } from './gate.ts';
import { onClose } from './http.ts';
import type { Pool } from './limits.ts';

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** Gives the function that counts, times and logs a call whose response has closed. */
export function createMeasure(
  { metrics, log, budget }: GateOptions,
  pools: Map<Pool, Set<Call>>,
): (call: Call) => void {
  const timer = (name: string, help: string, label: string) => metrics.histogram(name, help, LATENCY_BUCKETS, label);
  const rpcs = metrics.counter('freshet_rpc_total', 'RPCs finished or refused, by method and code.', 'method', 'code');
  const rpcTimes = timer('freshet_rpc_duration_seconds', 'Time taken by admitted unary RPCs.', 'method');
  const requests = metrics.counter('freshet_http_total', 'Requests that are not RPCs.', 'route', 'status');
  const requestTimes = timer('freshet_http_duration_seconds', 'Time taken by those that had to wait.', 'route');
  function countInFlight(gauge: Gauge): void {
    for (const [pool, calls] of pools) gauge.set({ pool }, calls.size);
  }
  metrics.gauge('freshet_rpc_in_flight', 'Requests in flight, by the pool that caps them.', countInFlight, 'pool');
  metrics.gauge('freshet_budget_held_bytes', 'What heavy work and unread answers hold of the budget.', (gauge) =>
    gauge.set(budget.held),
  );
  const cutOffs = metrics.counter('freshet_budget_cut_off_total', 'Stalled clients that were dropped to make room.');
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

import { tracer } from '@freshet/base/tracing';
import type { Call } from './gate.ts';
import { onClose } from './http.ts';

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

import { Code, type ConnectError } from '@connectrpc/connect';
import { codeToHttpStatus } from '@connectrpc/connect/protocol-connect';
import { type Clock, unlessAborted } from '@freshet/base/clock';
import { detailOf, refusal } from '@freshet/base/errors';
import type { Access, Caller, Principal } from '@freshet/core/access';
import { ErrorReason } from '@freshet/proto';
import type { Call, Gate } from './gate.ts';
import { type HttpRequest, type HttpResponse, sendText } from './http.ts';
import { type Pool, ROUTE_DEADLINE } from './limits.ts';
import { traceCall } from './metrics.ts';

export interface BareExchange {
  request: HttpRequest;
  response: HttpResponse;
  /** Without the query, and not decoded. */
  path: string;
  requestId: string;
}

export interface Exchange extends BareExchange {
  query(): URLSearchParams;
  /** Aborts when the client leaves or the deadline passes. */
  signal(): AbortSignal;
  /** Reads the body as it was sent; call it once the request is known to be wanted. */
  readBody(maxSize: number): Promise<Buffer>;
  /**
   * Gives the caller to pass to operations, and holds the request to that account's limits from here on. It takes a
   * token that came in the route's own way, or whom the route has found its own credential to stand for. Call it once.
   */
  signIn(credential: string | Principal): Promise<Caller>;
}

/** A plain HTTP route. It is open to anyone until it calls `signIn`. */
export interface Route {
  /** GET answers HEAD too. */
  method: 'GET' | 'POST';
  /** A whole path, or a prefix followed by `*`. It names the route in metrics and logs. */
  path: string;
  /** `requests` by default. */
  pool?: Pool;
  /** Sends the answer. A refusal that it throws is answered with its status and sentence; any other error is logged. */
  handle(exchange: Exchange): unknown;
  /**
   * Tried before `handle`: sends an answer that is in memory, and says whether it did. It must not throw, and itself
   * sends the request's id, since a header that is set beforehand slows the writing of all the others.
   */
  sendAtOnce?(exchange: BareExchange): boolean;
}

const NOT_FOUND: Route = {
  method: 'GET',
  path: 'unknown',
  handle: ({ response }) => sendText(response, 404, 'Not found.\n'),
};

const STATUSES: Partial<Record<ErrorReason, number>> = {
  [ErrorReason.REQUEST_TOO_LARGE]: 413,
  [ErrorReason.SERVER_BUSY]: 503,
};

function sendRefusal(response: HttpResponse, error: ConnectError): void {
  if (response.headersSent) return void (response.writableEnded || response.destroy());
  const { reason = ErrorReason.UNSPECIFIED, retryAfter } = detailOf(error) ?? {};
  if (error.code === Code.Unauthenticated) response.setHeader('www-authenticate', 'Bearer');
  if (retryAfter) response.setHeader('retry-after', Number(retryAfter.seconds) + Math.sign(retryAfter.nanos));
  sendText(response, STATUSES[reason] ?? codeToHttpStatus(error.code), `${error.rawMessage}\n`);
}

/** Gives a function that serves a request by the first route that matches. */
export function createRouteServer(gate: Gate, access: Access, clock: Clock, routes: Route[]) {
  /** Until they sign in, all the requests of a route share one turn. */
  const claimFor = (call: Call) => gate.claimFor(call, { owner: call.name, signal: call.signal });

  async function readBody(call: Call, maxSize: number): Promise<Buffer> {
    const { request } = call;
    const tooLarge = () => refusal('REQUEST_TOO_LARGE', `The body is larger than ${maxSize} bytes.`);
    if (Number(request.headers['content-length']) > maxSize) throw tooLarge();
    claimFor(call);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of call.receive(request.iterator({ destroyOnReturn: false }))) {
      size += chunk.length;
      if (size > maxSize) throw tooLarge();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  async function signIn(call: Call, credential: string | Principal): Promise<Caller> {
    const signedIn =
      typeof credential === 'string'
        ? await access.signIn(call.request, { token: credential, requestId: call.id })
        : { ...credential, credentials: access.vouchFor(credential) };
    const timeLeft = () => call.startedAt + ROUTE_DEADLINE - performance.now();
    return gate.admitCaller(call, 'calls', signedIn, { signal: call.signal, timeLeft });
  }

  async function finish(call: Call, work: Promise<unknown>): Promise<void> {
    call.work = work;
    const cancelDeadline = clock.after(ROUTE_DEADLINE, () =>
      call.abort(refusal('DEADLINE', 'The request took too long.')),
    );
    try {
      await unlessAborted(call.signal, work);
      claimFor(call);
      call.countAnswer(call.response.writableLength);
    } catch (error) {
      sendRefusal(call.response, await gate.explain(call, error));
    } finally {
      cancelDeadline();
      call.beginTransfer();
      // Discards what was not read, so that a client which is still sending gets to read the answer.
      call.request.resume();
    }
  }

  return (path: string, request: HttpRequest, response: HttpResponse): void => {
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const matches = (route: Route) =>
      route.method === method &&
      (route.path.endsWith('*') ? path.startsWith(route.path.slice(0, -1)) : path === route.path);
    const route = routes.find(matches) ?? NOT_FOUND;
    const send = (requestId: string) => route.sendAtOnce?.({ request, response, path, requestId }) ?? false;
    if (route.sendAtOnce && gate.passAtOnce(route.path, request, response, send)) return;
    const call = gate.open('route', route.path, request, response);
    try {
      gate.admit(call, route.pool ?? 'requests');
      const exchange: Exchange = {
        request,
        response,
        path,
        requestId: call.id,
        query: () => new URLSearchParams(request.url?.slice(path.length)),
        signal: () => call.signal,
        readBody: (maxSize) => readBody(call, maxSize),
        signIn: (credential) => signIn(call, credential),
      };
      const work = route.pool === 'probes' ? route.handle(exchange) : traceCall(call, () => route.handle(exchange));
      if (work instanceof Promise) return void finish(call, work);
      // What was answered at once needs no place, timer or signal.
      gate.leave(call);
      if (method !== 'GET') request.resume();
    } catch (error) {
      void finish(call, Promise.reject(error));
    }
  };
}

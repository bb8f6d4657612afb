import { Code, ConnectError, createContextValues } from '@connectrpc/connect';
import type { UniversalHandler } from '@connectrpc/connect/protocol';
import { callerKey } from '@freshet/access';
import type { Clock } from '@freshet/clock';
import { authorize, type Identify } from './access.ts';
import { type Calls, callKey } from './calls.ts';
import type { HttpRequest, HttpResponse } from './http.ts';
import { TRANSFER_TIMEOUT } from './limits.ts';
import { bodyOf, headersOf, sendReply } from './rpc-wire.ts';

export interface RpcContext {
  url: string;
  calls: Calls;
  clock: Clock;
  identify: Identify;
}

/** Takes one RPC from its headers to the end of its response. No byte of the body is read before it is admitted. */
export async function serveRpc(
  { url, calls, clock, identify }: RpcContext,
  handler: UniversalHandler,
  request: HttpRequest,
  response: HttpResponse,
): Promise<void> {
  const { method } = handler;
  const role = authorize(method, request, identify);
  const call = role instanceof ConnectError ? role : calls.admit(method, role);
  if (call instanceof ConnectError) {
    calls.countRefusal(method, call);
    return sendReply(await refusalOf(call, handler, request, url), response);
  }

  const unary = method.methodKind === 'unary';
  const startTimeout = () => clock.after(TRANSFER_TIMEOUT, () => response.destroy());
  // A client that streams its requests may take its time.
  const sendsOneMessage = request.method === 'POST' && (unary || method.methodKind === 'server_streaming');
  const cancelReceiveTimeout = sendsOneMessage ? startTimeout() : undefined;
  let cancelSendTimeout: (() => void) | undefined;
  let answered = false;
  const closed = new Promise<void>((resolve) => {
    response.once('close', () => {
      if (!answered) call.controller.abort(new ConnectError('The caller hung up.', Code.Canceled));
      resolve();
    });
  });

  try {
    const reply = await handler({
      httpVersion: request.httpVersion,
      method: request.method ?? '',
      url: url + request.url,
      header: headersOf(request),
      body: bodyOf(request, cancelReceiveTimeout),
      signal: call.controller.signal,
      contextValues: createContextValues()
        .set(callKey, call)
        .set(callerKey, { role: call.role, accountId: 1, isBounded: false }),
    });
    if (unary) {
      answered = true;
      cancelSendTimeout = startTimeout();
      if (request.method === 'GET') response.setHeader('cache-control', 'no-store');
    } else {
      response.setHeader('cache-control', 'no-cache, no-transform');
      response.setHeader('x-accel-buffering', 'no');
    }
    await sendReply(reply, response, startTimeout);
    await closed;
  } finally {
    cancelReceiveTimeout?.();
    cancelSendTimeout?.();
    calls.finish(call);
  }
}

/** Has Connect word the refusal in the caller's protocol, by giving it a request whose body fails that way. */
function refusalOf(refusal: ConnectError, handler: UniversalHandler, request: HttpRequest, url: string) {
  const type = request.method === 'POST' ? request.headers['content-type'] : undefined;
  return handler({
    httpVersion: request.httpVersion,
    method: 'POST',
    url,
    header: new Headers({ 'content-type': type ?? 'application/json' }),
    body: { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(refusal) }) },
    signal: new AbortController().signal,
  });
}

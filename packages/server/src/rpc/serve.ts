import type { DescMethod } from '@bufbuild/protobuf';
import { type ConnectError, createContextValues } from '@connectrpc/connect';
import type { UniversalHandler } from '@connectrpc/connect/protocol';
import type { Clock } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { type Access, callerKey, cutOffKey, type Principal } from '@freshet/core/access';
import { CollectorService } from '@freshet/proto';
import { isHealthMethod } from '../health.ts';
import { type HttpRequest, type HttpResponse, hasClosed } from '../http.ts';
import { MAX_REQUEST_SIZE, TRANSFER_TIMEOUT } from '../limits.ts';
import { type Call, type Calls, callKey } from './calls.ts';
import { dropDistantDeadline } from './deadline.ts';
import type { Explain } from './errors.ts';
import { withHint } from './hints.ts';
import { bodyOf, headersOf, sendReply } from './wire.ts';

export interface RpcContext {
  url: string;
  calls: Calls;
  clock: Clock;
  access: Access;
  explain: Explain;
}

/** Takes one RPC from its headers to the end of its response. No byte of the body is read before it is admitted. */
export async function serveRpc(
  context: RpcContext,
  handler: UniversalHandler,
  request: HttpRequest,
  response: HttpResponse,
): Promise<void> {
  const { url, calls, access, explain } = context;
  const { method } = handler;
  let call: Call;
  try {
    const caller = await findCaller(access, method, request);
    if (hasClosed(response)) throw hungUp();
    call = calls.admit(method, caller);
  } catch (error) {
    const refusal = await explain(error, method);
    calls.countRefusal(method, refusal);
    return sendReply(withHint(await refusalOf(refusal, handler, request, url), method, request), response);
  }

  const stopWatching = call.caller && access.revocations.watch(call.caller, (reason) => call.controller.abort(reason));
  try {
    await run(context, call, handler, request, response);
  } finally {
    stopWatching?.();
    calls.finish(call);
  }
}

/** Health is open to anyone, and reflection to any caller. */
async function findCaller(access: Access, method: DescMethod, request: HttpRequest): Promise<Principal | undefined> {
  if (isHealthMethod(method)) return undefined;
  return access.identify(request);
}

async function run(
  { url, clock, calls }: RpcContext,
  call: Call,
  handler: UniversalHandler,
  request: HttpRequest,
  response: HttpResponse,
): Promise<void> {
  const { methodKind } = handler.method;
  const unary = methodKind === 'unary';
  const startTimeout = () => clock.after(TRANSFER_TIMEOUT, () => response.destroy());
  // A client that streams its requests may take its time.
  const sendsOneMessage = request.method === 'POST' && (unary || methodKind === 'server_streaming');
  const cancelReceiveTimeout = sendsOneMessage ? startTimeout() : undefined;
  let cancelSendTimeout: (() => void) | undefined;
  let answered = false;
  const closed = new Promise<void>((resolve) => {
    response.once('close', () => {
      if (!answered) call.controller.abort(hungUp());
      resolve();
    });
  });

  const body = bodyOf(request, cancelReceiveTimeout);
  const isImport = handler.method === CollectorService.method.importOpml;

  try {
    const reply = await handler({
      httpVersion: request.httpVersion,
      method: request.method ?? '',
      url: url + request.url,
      header: dropDistantDeadline(headersOf(request)),
      body: isImport ? noticeIfLarge(body, request, () => calls.countAsImport(call)) : body,
      signal: call.controller.signal,
      contextValues: createContextValues()
        .set(callKey, call)
        .set(callerKey, call.caller)
        .set(cutOffKey, () => void response.destroy()),
    });
    if (unary) {
      answered = true;
      cancelSendTimeout = startTimeout();
      if (request.method === 'GET') response.setHeader('cache-control', 'no-store');
    } else {
      response.setHeader('cache-control', 'no-cache, no-transform');
      response.setHeader('x-accel-buffering', 'no');
    }
    await sendReply(withHint(reply, handler.method, request), response, { startTimeout, isStream: !unary });
    await closed;
  } finally {
    cancelReceiveTimeout?.();
    cancelSendTimeout?.();
  }
}

/** Most clients state no length, so the bytes are counted. A compressed body could grow to any size. */
async function* noticeIfLarge(body: AsyncIterable<Uint8Array>, { headers }: HttpRequest, onLarge: () => void) {
  const encodings = [headers['content-encoding'], headers['grpc-encoding']];
  const isCompressed = encodings.some((encoding) => encoding && encoding !== 'identity');
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (isCompressed || size > MAX_REQUEST_SIZE) onLarge();
    yield chunk;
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

const hungUp = () => refusal('CANCELED', 'The caller hung up.');

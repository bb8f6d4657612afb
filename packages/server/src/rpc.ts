import { brotliCompressSync, gzipSync } from 'node:zlib';
import type { DescMethod } from '@bufbuild/protobuf';
import { MethodOptions_IdempotencyLevel as Idempotency } from '@bufbuild/protobuf/wkt';
import {
  ConnectError,
  type ConnectRouter,
  type ConnectRouterOptions,
  type ContextValues,
  createContextKey,
  createContextValues,
  type HandlerContext,
  type Interceptor,
} from '@connectrpc/connect';
import type { Compression, UniversalHandler, UniversalServerRequest } from '@connectrpc/connect/protocol';
import { codeToString } from '@connectrpc/connect/protocol-connect';
import { compressionBrotli, compressionGzip, connectNodeAdapter } from '@connectrpc/connect-node';
import { LIGHT } from '@freshet/base/budget';
import { KB } from '@freshet/base/bytes';
import { unlessAborted } from '@freshet/base/clock';
import { type Access, callerKey, requireRole } from '@freshet/core/access';
import { isImport, withRoomForFile } from './file-rpcs.ts';
import { BODY_WEIGHT, type Call, type Gate } from './gate.ts';
import { isHealthMethod } from './health.ts';
import {
  CHEAP_COMPRESSION,
  counting,
  encodeJson,
  type HttpRequest,
  type HttpResponse,
  hasClosed,
  onClose,
  sendText,
} from './http.ts';
import { MAX_IMPORT_SIZE, MAX_REQUEST_SIZE } from './limits.ts';
import { traceCall } from './metrics.ts';
import { addDetail, checkBase64, withHint } from './rpc-errors.ts';

/** A smaller message takes a packet or two either way. */
const COMPRESS_MIN_SIZE = 2 * KB;

// Each message is compressed alone and at the cheapest useful level. Doing it synchronously keeps one compressor
// alive at a time, where a change sent to thousands of streams would otherwise allocate one for each.
const COMPRESSIONS: Compression[] = [
  { ...compressionGzip, compress: async (bytes) => gzipSync(bytes, CHEAP_COMPRESSION) },
  { ...compressionBrotli, compress: async (bytes) => brotliCompressSync(bytes, CHEAP_COMPRESSION) },
];

const JSON_OPTIONS = {
  // A mistyped filter would otherwise select everything.
  ignoreUnknownFields: false,
  textEncoder: { encode: encodeJson },
};

const ENDED = new DOMException('The call has ended.', 'AbortError');

const callKey = createContextKey<Call | undefined>(undefined);
const isDecodedKey = createContextKey(false);
const callIn = (values: ContextValues | undefined) => values?.get(callKey) as Call;

/** Gives a function that serves the request and returns true, if its path is an RPC's. */
export function createRpcServer(gate: Gate, access: Access, register: (router: ConnectRouter) => void) {
  const calls = new WeakMap<object, Call>();
  const methods = new Map<string, DescMethod>();
  const options: ConnectRouterOptions = {
    requestGate: (context) => admit(gate, access, context),
    interceptors: [guardHandler(gate)],
    jsonOptions: JSON_OPTIONS,
    readMaxBytes: MAX_REQUEST_SIZE,
    acceptCompression: COMPRESSIONS,
    compressMinBytes: COMPRESS_MIN_SIZE,
  };
  const adapter = connectNodeAdapter({
    ...options,
    contextValues: (request) => createContextValues().set(callKey, calls.get(request)),
    routes(router) {
      register(router);
      router.handlers.forEach((handler, i) => {
        methods.set(handler.requestPath, handler.method);
        router.handlers[i] = limitTransfers(withRoomForFile(handler, options, register));
      });
    },
  });

  return (path: string, request: HttpRequest, response: HttpResponse): boolean => {
    const method = methods.get(path);
    if (!method) return false;
    const call = gate.open(method.methodKind === 'unary' ? 'unary' : 'stream', method.name, request, response);
    calls.set(request, call);
    try {
      if (isHealthMethod(method)) adapter(request, response);
      else traceCall(call, () => adapter(request, response));
    } catch {
      call.outcome = 'invalid_argument';
      sendText(response, 400, 'The Host header is missing, or a header is malformed.\n');
    }
    return true;
  };
}

/** Runs before any byte of the body is read. Health is open to anyone. */
async function admit(gate: Gate, access: Access, context: HandlerContext): Promise<void> {
  const { method, signal, values } = context;
  const call = callIn(values);
  // Connect aborts the signal with any error just before it sends it. Nothing else shows those that it makes itself.
  const onEnd = ({ reason } = signal) => {
    if (reason instanceof ConnectError) addDetail(reason, values.get(isDecodedKey));
    call.outcome = reason instanceof ConnectError ? codeToString(reason.code) : 'ok';
  };
  if (signal.aborted) onEnd();
  else signal.addEventListener('abort', () => onEnd());
  // It ends every call so, and without a reason Node would make an exception and its stack trace for each.
  const { abort } = context as HandlerContext & { abort(reason?: unknown): void };
  Object.assign(context, { abort: (reason: unknown = ENDED) => abort(reason) });

  const isUnary = call.kind === 'unary';
  if (isHealthMethod(method)) return gate.admit(call, isUnary ? 'health checks' : 'health watches');
  const isRead = !isUnary || method.idempotency === Idempotency.NO_SIDE_EFFECTS;
  const signedIn = await unlessAborted(signal, access.signIn(call.request, { isRead, requestId: call.id })).catch(
    async (error) => {
      throw await gate.explain(call, error);
    },
  );
  const deadline = { signal, timeLeft: () => context.timeoutMs() ?? Infinity };
  values.set(callerKey, gate.admitCaller(call, isUnary ? 'calls' : 'streams', signedIn, deadline));
  if (context.requestMethod === 'GET') checkBase64(context.url);
}

/** Explains a handler's failure, and ends the call when its signal aborts, whether or not the handler is listening. */
function guardHandler(gate: Gate): Interceptor {
  return (next) => async (request) => {
    const { signal, contextValues } = request;
    const call = callIn(contextValues);
    const guard = <T>(work: Promise<T>) =>
      unlessAborted(signal, work).catch(async (error) => {
        throw await gate.explain(call, error);
      });

    async function* guardEach<T>(messages: AsyncIterable<T>) {
      const iterator = messages[Symbol.asyncIterator]();
      try {
        while (true) {
          signal.throwIfAborted();
          const result = await guard(iterator.next());
          if (result.done) return;
          yield result.value;
        }
      } finally {
        // Not awaited: it queues behind a `next` that may never settle, and the caller is past telling.
        iterator.return?.().catch(() => {});
      }
    }

    // A body may take a minute to arrive, and its sender may have lost access meanwhile.
    signal.throwIfAborted();
    contextValues.set(isDecodedKey, !request.stream);
    const work = next(request);
    call.work = work;
    const response = await guard(work);
    contextValues.set(isDecodedKey, true);
    return response.stream ? { ...response, message: guardEach(response.message) } : response;
  };
}

/** Adds what the adapter lacks: it would wait for ever for a body to come, or for an answer to be taken. */
function limitTransfers(handler: UniversalHandler): UniversalHandler {
  const { method } = handler;
  // A client that streams its requests may take its time.
  const takesOneMessage = method.methodKind === 'unary' || method.methodKind === 'server_streaming';
  const takesFile = isImport(method);

  async function handle(request: UniversalServerRequest) {
    const call = callIn(request.contextValues);
    let body = request.body as AsyncIterable<Uint8Array>;
    if (takesFile) body = largeOnlyFromMembers(call, body);
    if (takesOneMessage) body = call.receive(body);
    if (takesFile) body = holdIfCompressed(call, body);
    const reply = withHint(await handler({ ...request, body, signal: call.signal }), method, call);
    const { response } = call;
    // An HTTP/2 stream does not close while part of a refused body lies unread.
    if (takesOneMessage && 'stream' in response) call.request.resume();
    if (call.kind === 'stream' && reply.body) {
      response.setHeader('cache-control', 'no-cache, no-transform');
      response.setHeader('x-accel-buffering', 'no');
      return { ...reply, body: sendInTurn(call, reply.body) };
    }
    call.beginTransfer();
    if (request.method === 'GET') response.setHeader('cache-control', 'no-store');
    skipLargeBody(call);
    return reply.body ? { ...reply, body: counting(reply.body, (size) => call.countAnswer(size)) } : reply;
  }
  return Object.assign(handle, handler);
}

const isCompressed = ({ request: { headers } }: Call) =>
  [headers['content-encoding'], headers['grpc-encoding']].some((id) => id && id !== 'identity');

/** The operation would refuse a reader only once the whole file had come, and had kept other imports waiting. */
const largeOnlyFromMembers = (call: Call, body: AsyncIterable<Uint8Array>) =>
  counting(body, (size) => {
    if (call.caller && (size > LIGHT || isCompressed(call))) requireRole(call.caller, 'member');
  });

/** A compressed body could grow to any size. */
async function* holdIfCompressed(call: Call, body: AsyncIterable<Uint8Array>) {
  yield* body;
  if (isCompressed(call)) await call.claim?.hold(MAX_IMPORT_SIZE * BODY_WEIGHT);
}

/** On HTTP/1.1 the adapter holds a refusal back until it has read some of the body, in case that is all of it. */
function skipLargeBody({ request, response }: Call): void {
  if ('stream' in response || request.complete || !(Number(request.headers['content-length']) > MAX_REQUEST_SIZE)) {
    return;
  }
  response.shouldKeepAlive = false;
  // Closing both halves at once would reset a client that is still sending, and lose it the answer.
  request.socket.destroySoon = () => void request.socket.end();
  // Until what is left of the body has been read, the client's hanging up goes unnoticed.
  request.removeAllListeners('readable').resume();
}

/** Takes a stream's next message only when the last has left, and frees the stream when its response closes. */
async function* sendInTurn(call: Call, messages: AsyncIterable<Uint8Array>) {
  const { response, signal } = call;
  const iterator = messages[Symbol.asyncIterator]();
  // On Node 20, the adapter stays blocked in a write whose reader has left.
  const free = () => void iterator.return?.().catch(() => {});
  if (hasClosed(response)) free();
  else onClose(response, free);
  while (true) {
    const { done, value } = await iterator.next();
    call.beginTransfer();
    if (done || hasClosed(response)) return;
    yield value;
    // The adapter goes on until Node's buffer is full, so thousands of stalled streams would each hold one unseen.
    if (response.writableLength > 0 && !signal.aborted) {
      await unlessAborted(signal, new Promise((resolve) => response.write(new Uint8Array(), resolve))).catch(() => {});
    }
    call.endTransfer();
  }
}

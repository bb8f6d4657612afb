import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { Claim } from '@freshet/base/budget';
import { formatSize } from '@freshet/base/bytes';
import { type Clock, formatDuration } from '@freshet/base/clock';
import got, {
  type BeforeRedirectHook,
  type OptionsInit,
  type PlainResponse,
  type Request,
  RequestError,
  TimeoutError,
} from 'got';
import { createAgents, type NetworkSettings } from './agents.ts';
import { FetchError, noRoom, stopping, unwanted } from './fetch-error.ts';
import type { Lookup } from './lookup.ts';
import { inflateWithoutWrapper, lenientRequest, type Mending, mendingFor } from './malformed.ts';
import type { RedirectChain } from './redirect-chain.ts';

export interface ReadOptions {
  /** Counted after decompression. */
  maxSize: number;
  /** Keep the first `maxSize` bytes of a longer body, instead of refusing it. */
  truncate?: boolean;
  /** Sees each chunk, and ends the download by returning true. */
  hasEnough?(chunk: Buffer): boolean;
  /** The body is read no faster than this finds room for it. */
  claim?: Claim;
  /** Ends the request. */
  signal?: AbortSignal;
  /** May throw, to refuse a successful response before its body is read. */
  checkHeaders?(headers: IncomingHttpHeaders): void;
}

export interface SendOptions extends ReadOptions {
  timeout: number;
  /** Makes the request a POST. */
  body?: string | Uint8Array;
  follows(status: number, location: string): boolean;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** Empty unless a GET was answered with 2xx. */
  body: Buffer;
}

const NO_BODY = Buffer.alloc(0);
const NO_CONNECTION = ['ECONNREFUSED', 'ENETUNREACH', 'EHOSTUNREACH', 'ENETDOWN', 'EADDRNOTAVAIL', 'ETIMEDOUT'];
const BAD_LOCATION = ['ERR_INVALID_URL', 'ERR_UNSUPPORTED_PROTOCOL'];
/** got's time-out cannot end a request that still waits for DNS or a proxy. This much later, the clock does. */
const TIMEOUT_GRACE = 20;

function readBody(stream: Readable, options: ReadOptions, statedSize = 0): Promise<Buffer> {
  const { maxSize, truncate, hasEnough, claim } = options;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The chunks are let go at once, while they are young enough for a minor collection.
    const finish = () => resolve(Buffer.concat(chunks.splice(0), Math.min(size, maxSize)));
    stream.on('error', reject).on('end', finish);
    stream.on('data', function onData(chunk: Buffer) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= maxSize && !hasEnough?.(chunk)) {
        const room = claim?.receive(size, Math.min(statedSize, maxSize));
        if (room) stream.pause();
        room?.then(
          () => stream.resume(),
          () => reject(noRoom()),
        );
        return;
      }
      stream.off('data', onData);
      if (size <= maxSize || truncate) return finish();
      reject(
        new FetchError('CONTENT_TOO_LARGE', `the body is too large: over the limit of ${formatSize(maxSize, ' ')}`),
      );
    });
  });
}

function networkFailure({ code = 'unknown error', message }: NodeJS.ErrnoException, host: string): FetchError {
  const failed = (how: string) => new FetchError('PUBLISHER_FAILED', how);
  if (NO_CONNECTION.includes(code))
    return new FetchError('PUBLISHER_UNREACHABLE', `could not connect to ${host} (${code})`);
  if (code === 'ECONNRESET') return failed(`${host} closed the connection before the response ended`);
  if (BAD_LOCATION.includes(code)) return failed(`${host} redirected to something that is not an http or https URL`);
  if (code.startsWith('Z_')) return failed(`${host} labels its body as gzip or deflate, but it is not (${message})`);
  return failed(`the exchange with ${host} failed: ${message.slice(0, 200).trim()} (${code})`);
}

function timedOut({ timings }: Request, host: string, timeout: number): FetchError {
  const reason = timings?.connect ? 'PUBLISHER_FAILED' : 'PUBLISHER_UNREACHABLE';
  return new FetchError(reason, `${host} timed out after ${formatDuration(timeout)}`);
}

function streamingClient(options: Pick<OptionsInit, 'agent' | 'decompress'>) {
  const shared = { request: lenientRequest, retry: { limit: 0 }, throwHttpErrors: false };
  const client = got.extend(shared, { mutableDefaults: true, ...options });
  // got copies these and adds to the copies. Unless they are empty, Node 20 makes a hidden class for each field it adds.
  client.defaults.options.cacheOptions = {};
  client.defaults.options.headers = {};
  return client;
}

/** got, with the address policy in its agents and a chain's rules in its hooks. */
export function createClient(clock: Clock, settings: NetworkSettings, lookup: Lookup) {
  const agents = createAgents(settings, lookup);
  const clients = {
    usual: streamingClient({ agent: agents.pooled }),
    connection: streamingClient({ agent: agents.secondTry }),
    wrapper: streamingClient({ agent: agents.secondTry, decompress: false }),
  };
  // Each is emptied as it leaves. A Set's outgrown tables still point to its members, which would keep every request
  // and its body in memory until a major collection.
  const underWay = new Set<{ fail?(error: FetchError): void }>();
  let isClosed = false;

  async function read(stream: Request, response: PlainResponse, options: SendOptions, mending?: Mending) {
    const { statusCode: status, headers } = response;
    if (options.body !== undefined || status >= 300) {
      stream.resume();
      return { status, headers, body: NO_BODY };
    }
    options.checkHeaders?.(headers);
    if (mending !== 'wrapper' || !headers['content-encoding']) {
      return { status, headers, body: await readBody(stream, options, Number(headers['content-length']) || 0) };
    }
    const limits = { maxSize: options.maxSize, truncate: options.truncate };
    const inflating = inflateWithoutWrapper(await readBody(stream, limits));
    return { status, headers, body: await readBody(inflating, limits).finally(() => inflating.destroy()) };
  }

  /** Requests the URL that `chain` has entered, and follows its redirects. Some faults get one second try. */
  function send(chain: RedirectChain, options: SendOptions, mending?: Mending): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      if (isClosed) throw stopping();
      if (options.signal?.aborted) throw unwanted();
      const isGet = options.body === undefined;

      let hasWaitedForRoom = false;
      // Time that was spent waiting for room is not the publisher's fault.
      const expire = () => fail(hasWaitedForRoom ? noRoom() : timedOut(stream, chain.url.hostname, options.timeout));
      const abandon = () => fail(unwanted());

      function startTimer() {
        const deadline = clock.now() + chain.timeLeft;
        const cancel = clock.after(chain.timeLeft + TIMEOUT_GRACE, expire);
        return () => {
          cancel();
          chain.timeLeft = Math.max(deadline - clock.now(), 1);
        };
      }
      /** True only the first time. */
      function end(): boolean {
        if (!underWay.delete(member)) return false;
        member.fail = undefined;
        stopTimer();
        options.signal?.removeEventListener('abort', abandon);
        return true;
      }
      function fail(error: unknown): void {
        if (!end()) return;
        stream.destroy();
        reject(error);
      }
      function onError(error: NodeJS.ErrnoException): void {
        const cause = error instanceof RequestError ? error.cause : error;
        const remedy = !mending && mendingFor(error, stream, isGet);
        if (cause instanceof FetchError) fail(cause);
        else if (error instanceof TimeoutError) expire();
        else if (!remedy) fail(networkFailure(error, chain.url.hostname));
        else if (end()) resolve(send(chain, options, remedy));
      }
      const enterNextHop: BeforeRedirectHook = async (next, { statusCode, headers }) => {
        stopTimer();
        stopTimer = () => {};
        await chain.follow(next.url as URL, statusCode, headers).catch(fail);
        // got would go on with a redirect, even on a stream that is destroyed.
        if (stream.destroyed) throw stopping();
        next.headers = { ...chain.headers, 'content-length': next.headers['content-length'] };
        next.timeout = { request: chain.timeLeft };
        stopTimer = startTimer();
      };

      // It is ended by `destroy`, and has no signal: one that aborts after the stream's end crashes the process.
      const stream: Request = clients[mending ?? 'usual'](chain.url, {
        isStream: true,
        method: isGet ? 'GET' : 'POST',
        body: options.body,
        headers: chain.headers,
        timeout: { request: chain.timeLeft },
        followRedirect: ({ statusCode, headers }) => options.follows(statusCode, headers.location ?? ''),
        hooks: { beforeRedirect: [enterNextHop] },
      });
      let stopTimer = startTimer();
      const member: { fail?: typeof fail } = { fail };
      underWay.add(member);
      options.signal?.addEventListener('abort', abandon);
      stream.once('pause', () => {
        hasWaitedForRoom = true;
      });
      stream.on('error', onError).once('response', (response) => {
        // Otherwise got reports a fault of decompression as a connection that broke.
        response.prependOnceListener('error', onError);
        read(stream, response, options, mending).then((answer) => {
          // By then, a response that has come whole has left its connection for the next request.
          if (!stream.readableEnded) setImmediate(() => stream.destroy());
          if (end()) resolve(answer);
        }, onError);
      });
    });
  }

  function close(): void {
    isClosed = true;
    for (const { fail } of underWay) fail?.(stopping());
    agents.close();
  }

  return { send, close };
}

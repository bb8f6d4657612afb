import { Agent as HttpAgent, type IncomingHttpHeaders } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIP } from 'node:net';
import { type Clock, formatDuration, SECOND } from '@freshet/clock';
import got, { type PlainResponse, type Request, type RequestError } from 'got';
import { addressPolicy } from './address-policy.ts';
import { FetchError, stopping } from './fetch-error.ts';
import { guardedLookup, notPublic } from './lookup.ts';

export interface Reading {
  /** For all hops together, without the waits for a turn. */
  timeout: number;
  /** Counted after decompression. */
  maxSize: number;
  /** Keep the first `maxSize` bytes of a longer body, instead of refusing it. */
  truncate?: boolean;
  /** May throw, to refuse a successful response before its body is read. */
  checkHeaders?(headers: IncomingHttpHeaders): void;
  /** Sees each chunk, and ends the download by returning true. */
  hasEnough?(chunk: Buffer): boolean;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  /** Empty unless the status is 2xx. */
  body: Buffer;
}

/** Idle sockets close sooner than most servers' five seconds, so that a request seldom races the server's close. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4 * SECOND, maxFreeSockets: 128 };

const formatSize = (bytes: number) =>
  bytes >= 2 ** 20 ? `${+(bytes / 2 ** 20).toFixed(1)} MB` : `${+(bytes / 2 ** 10).toFixed(1)} KB`;

const isConnected = (request: Request) =>
  request.socket !== undefined && request.socket.bytesWritten > 0 && !request.socket.connecting;

function networkFailure(error: Error & { code?: string }, host: string): FetchError {
  if (error.cause instanceof FetchError) return error.cause;
  const { code = 'unknown error' } = error;
  if (['ECONNREFUSED', 'ENETUNREACH', 'EHOSTUNREACH', 'ENETDOWN', 'EADDRNOTAVAIL', 'ETIMEDOUT'].includes(code)) {
    return new FetchError('unreachable', `could not connect to ${host} (${code})`);
  }
  if (code === 'ECONNRESET') return new FetchError('broken', `${host} closed the connection before the response ended`);
  return new FetchError('broken', `the exchange with ${host} failed: ${error.message.slice(0, 200).trim()} (${code})`);
}

/** Single GETs under the address policy. It follows no redirect and keeps no cookie. */
export function createTransport(clock: Clock, allowNetworks: string[]) {
  const isAllowed = addressPolicy(allowNetworks);
  // Agents of our own: a socket from a shared pool would skip the look-up, and so the policy.
  const agent = { http: new HttpAgent(KEEP_ALIVE), https: new HttpsAgent(KEEP_ALIVE) };
  const client = got.extend({
    agent,
    dnsLookup: guardedLookup(isAllowed),
    followRedirect: false,
    throwHttpErrors: false,
    retry: { limit: 0 },
  });
  const inFlight = new Set<(error: FetchError) => void>();
  let isClosed = false;

  function send(
    url: URL,
    headers: Record<string, string>,
    reading: Reading,
    deadline: number,
    isRetry = false,
  ): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (isClosed) throw stopping();
      const literal = url.hostname.replace(/^\[|\]$/g, '');
      if (isIP(literal) && !isAllowed(literal)) throw notPublic(literal);

      const request = client.stream(url, isRetry ? { headers, agent: { http: false, https: false } } : { headers });
      const cancelTimer = clock.after(deadline - clock.now(), () => {
        const message = `${url.hostname} timed out after ${formatDuration(reading.timeout)}`;
        fail(new FetchError(isConnected(request) ? 'broken' : 'unreachable', message));
      });
      const end = () => {
        cancelTimer();
        inFlight.delete(fail);
        request.destroy();
      };
      const fail = (error: unknown) => {
        reject(error);
        end();
      };
      inFlight.add(fail);
      request.on('error', (error: RequestError) => {
        const wasIdleSocketClosed = error.code === 'ECONNRESET' && request.reusedSocket && !request.response;
        if (!wasIdleSocketClosed) return fail(networkFailure(error, url.hostname));
        // The only retry: the server hung up on a kept connection as we wrote to it, so a new one is opened.
        end();
        resolve(send(url, headers, reading, deadline, true));
      });
      request.once('response', (response: PlainResponse) => {
        const succeed = (body: Buffer) => {
          resolve({ status: response.statusCode, headers: response.headers, body });
          end();
        };
        // A 304 is read to its empty end, which keeps the connection for the next request.
        if (response.statusCode >= 300 && response.statusCode !== 304) return succeed(Buffer.alloc(0));
        try {
          reading.checkHeaders?.(response.headers);
          readBody(request, reading, succeed, fail);
        } catch (error) {
          fail(error);
        }
      });
    });
  }

  function close(): void {
    isClosed = true;
    for (const fail of inFlight) fail(stopping());
    agent.http.destroy();
    agent.https.destroy();
  }

  return { send, close };
}

function readBody(request: Request, reading: Reading, succeed: (body: Buffer) => void, fail: (error: Error) => void) {
  const chunks: Buffer[] = [];
  let size = 0;
  const finish = () => succeed(Buffer.concat(chunks, Math.min(size, reading.maxSize)));
  request.once('end', finish);
  request.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > reading.maxSize && !reading.truncate) {
      fail(new FetchError('too_large', `the body is too large: over the limit of ${formatSize(reading.maxSize)}`));
    } else if (size > reading.maxSize || reading.hasEnough?.(chunk)) finish();
  });
}

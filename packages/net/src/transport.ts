import http, { type ClientRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { type Clock, formatDuration } from '@freshet/base/clock';
import { createAgents, type NetworkSettings } from './agents.ts';
import { ACCEPT_ENCODING, type BodyLimits, readBody } from './body.ts';
import { FetchError, stopping } from './fetch-error.ts';
import type { Lookup } from './lookup.ts';
import { MAX_HEADER_SIZE } from './repeated-length.ts';

export interface ReadOptions extends BodyLimits {
  /** For all hops together, without the waits for a turn. */
  timeout: number;
  /** May throw, to refuse a successful response before its body is read. */
  checkHeaders?(headers: IncomingHttpHeaders): void;
}

export interface OutgoingRequest {
  url: URL;
  headers: Record<string, string>;
  /** Makes the request a POST. */
  body?: string | Uint8Array;
  deadline: number;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** Empty unless a GET was answered with 2xx. */
  body: Buffer;
}

/** Lenient parsing reads folded headers and LF-only lines. Its risk, smuggling, is to those who forward requests. */
const PARSING = { insecureHTTPParser: true, maxHeaderSize: MAX_HEADER_SIZE };

const NO_BODY = Buffer.alloc(0);
const NO_CONNECTION = ['ECONNREFUSED', 'ENETUNREACH', 'EHOSTUNREACH', 'ENETDOWN', 'EADDRNOTAVAIL', 'ETIMEDOUT'];
const BAD_LENGTH = ['HPE_UNEXPECTED_CONTENT_LENGTH', 'HPE_INVALID_CONTENT_LENGTH'];

const isConnected = ({ socket }: ClientRequest) => Boolean(socket && !socket.connecting && socket.bytesWritten !== 0);

function networkFailure(error: NodeJS.ErrnoException, host: string): FetchError {
  if (error instanceof FetchError) return error;
  const { code = 'unknown error' } = error;
  if (NO_CONNECTION.includes(code))
    return new FetchError('PUBLISHER_UNREACHABLE', `could not connect to ${host} (${code})`);
  if (code === 'ECONNRESET')
    return new FetchError('PUBLISHER_FAILED', `${host} closed the connection before the response ended`);
  return new FetchError(
    'PUBLISHER_FAILED',
    `the exchange with ${host} failed: ${error.message.slice(0, 200).trim()} (${code})`,
  );
}

/** Single requests under the address policy. It follows no redirect and keeps no cookie. */
export function createTransport(clock: Clock, settings: NetworkSettings, lookup: Lookup) {
  const agents = createAgents(settings, lookup);
  const inFlight = new Set<(error: FetchError) => void>();
  let isClosed = false;

  function start({ url, headers, body }: OutgoingRequest, isSecondTry: boolean): ClientRequest {
    const pool = isSecondTry ? agents.secondTry : agents.pooled;
    const [client, agent] = url.protocol === 'https:' ? [https, pool.https] : [http, pool.http];
    const method = body === undefined ? 'GET' : 'POST';
    const allHeaders = { ...headers, 'accept-encoding': ACCEPT_ENCODING };
    return client.request(url, { ...PARSING, method, agent, headers: allHeaders }).end(body);
  }

  function exchange(outgoing: OutgoingRequest, options: ReadOptions, isSecondTry = false): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      if (isClosed) throw stopping();
      const isGet = outgoing.body === undefined;
      const request = start(outgoing, isSecondTry);
      let response: IncomingMessage | undefined;
      const cancelTimer = clock.after(outgoing.deadline - clock.now(), () => {
        const message = `${outgoing.url.hostname} timed out after ${formatDuration(options.timeout)}`;
        fail(new FetchError(isConnected(request) ? 'PUBLISHER_FAILED' : 'PUBLISHER_UNREACHABLE', message));
      });
      const end = () => {
        cancelTimer();
        // A response that has come whole leaves its connection for the next request.
        if (response?.complete) response.resume();
        else request.destroy();
        return inFlight.delete(fail);
      };
      const fail = (error: unknown) => {
        reject(error);
        end();
      };
      inFlight.add(fail);

      request.on('error', (error: NodeJS.ErrnoException) => {
        // Stray bytes after a whole response do not spoil it.
        if (response?.complete) return;
        const wasIdleSocketClosed = error.code === 'ECONNRESET' && request.reusedSocket;
        const mayRepeatLength = isGet && BAD_LENGTH.includes(error.code ?? '');
        if (response || isSecondTry || !(wasIdleSocketClosed || mayRepeatLength)) return fail(error);
        if (end()) resolve(exchange(outgoing, options, true));
      });
      request.on('response', async (incoming) => {
        response = incoming;
        const { statusCode: status = 0, headers } = incoming;
        const hasBody = isGet && status < 300;
        try {
          if (hasBody) options.checkHeaders?.(headers);
          resolve({ status, headers, body: await (hasBody ? readBody(incoming, options) : NO_BODY) });
          end();
        } catch (error) {
          fail(error);
        }
      });
    });
  }

  const send = (outgoing: OutgoingRequest, options: ReadOptions): Promise<HttpResponse> =>
    exchange(outgoing, options).catch((error) => {
      throw networkFailure(error, outgoing.url.hostname);
    });

  function close(): void {
    isClosed = true;
    for (const fail of inFlight) fail(stopping());
    agents.close();
  }

  return { send, close };
}
